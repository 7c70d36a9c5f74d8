#pragma once

// What a kernel's threads do for their own element, and what they do for others. This is read
// from the syntax, because the model holds only the arms that the launches in view take.
//
//     x[i] *= 2;                                  // its own element: a spare thread can skip it
//     if (threadIdx.x == 255) atomicAdd(done, 1); // a duty that a spare thread may have
//     __syncthreads();                            // every thread is needed
//
// Values are followed through variables and calls without regard to order, so the answers err
// toward "for others".

#include "fixes/ThreadIndex.h"

#include "llvm/ADT/SetVector.h"

namespace dcu {

/// What a piece of a kernel does, with all that it calls.
struct Work {
  /// A barrier, an operation across lanes, or code out of view that may hold one.
  bool cooperates = false;
  /// Another configuration or instantiation may compile something else here.
  bool varies = false;
  /// It uses shared memory, or knows where the thread is by more than the index.
  bool usesPosition = false;
  /// It tells threads apart by comparing the index with a limit.
  bool limitsIndex = false;
  bool accessesElement = false;
  /// It uses a value that a spare thread lacks: see `ThreadWork::skip`.
  bool usesMissing = false;
  /// It writes what is not the thread's element, where other threads or the host may look.
  bool writesForOthers = false;
  /// It adds to a total in every thread, whatever the thread's element is.
  bool countsThreads = false;
  /// It writes a place that is the same for all threads, such as a total.
  bool writesCommon = false;

  bool isDuty() const { return writesForOthers || countsThreads; }

  void add(const Work &other);
};

class ThreadWork {
public:
  /// `indices` are the variables for `axes`. The writes at `padding` fit even in spare threads.
  ThreadWork(const Syntax &syntax, const clang::FunctionDecl &kernel,
             llvm::ArrayRef<ThreadIndex> indices, Traits axes, std::set<Place> padding);

  Work of(const clang::Stmt *root);
  /// Notes that spare threads skip `statement`, and so lack what it assigns.
  void skip(const clang::Stmt &statement);
  /// Whether a variable of this name holds a value that they lack.
  bool isMissing(llvm::StringRef name) const;

private:
  /// What a value comes from.
  using Sources = unsigned;
  enum : Sources { Index = 1, Element = 2, Position = 4, Counter = 8, Missing = 16, Limit = 32 };

  bool isIndex(const clang::ValueDecl *variable) const;
  void settle();
  void propagate(const clang::Stmt &node);
  void assign(const clang::ValueDecl *variable, Sources sources);
  Sources sourcesOf(const clang::Stmt *node) const;
  Sources sourcesOfParts(const clang::Stmt &node) const;
  Sources addressOf(const clang::Expr &lvalue) const;
  bool isLimit(const clang::Expr &tested, const clang::Expr *other) const;
  bool keepsSpareThreadsOut(const clang::IfStmt &choice) const;
  void scan(const clang::Stmt &node, Work &work);
  void scanWrite(const clang::Stmt &node, const clang::Expr &target, Work &work) const;
  void scanCall(const clang::Expr &call, Work &work);
  std::vector<const clang::FunctionDecl *> bodiesRunBy(const clang::Stmt &node) const;

  const Syntax &syntax;
  const clang::FunctionDecl &kernel;
  std::vector<ThreadIndex> indices;
  Traits axes;
  std::set<Place> padding;
  llvm::SetVector<const clang::FunctionDecl *> reached;
  /// For a function, what its result comes from besides its arguments.
  llvm::DenseMap<const clang::ValueDecl *, Sources> held;
  llvm::DenseSet<const clang::FunctionDecl *> beingScanned;
  std::map<const clang::FunctionDecl *, Work> scanned;
  bool hasChanged = false;
};

} // namespace dcu
