#pragma once

#include "analysis/frontend/parse/DroppedCode.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace dcu {

/// What a function does, with all that it calls.
struct FunctionSummary {
  bool launches = false;
  /// Calls the GPU runtime, or a library that queues work on the device.
  bool usesRuntime = false;
  bool readsClock = false;
  /// Converts a real number to an integer.
  bool roundsReals = false;
  /// Calls a function of the user's that has no body here.
  bool callsOtherFiles = false;
  /// Ends the program, writes a global, or calls code that is not in view.
  bool hasOtherEffects = false;
  /// Syntax nodes, up to a cap.
  unsigned size = 0;
};

/// One cheap walk over the user's functions in one pass, and answers about their source.
class SourceIndex {
public:
  explicit SourceIndex(const ParsedPass &pass);

  clang::ASTContext &context() const { return *pass.context; }

  /// Definitions in source order. A template stands as its instantiations, or else as its pattern.
  llvm::ArrayRef<const clang::FunctionDecl *> functions() const { return definitions; }
  bool isCalled(const clang::FunctionDecl &function) const;
  /// Whether it may also run where no evaluation of its callers here follows: before `main`, as a
  /// destructor, by a virtual call in another file, or as `runUnseenBy` says.
  bool mayRunUnseen(const clang::FunctionDecl &function) const;
  /// The kernels that the initializers of globals name, if one of those has a launch of its own.
  llvm::ArrayRef<const clang::FunctionDecl *> kernelsLaunchedEarly() const;
  /// The kernels that any code names, launched or not.
  llvm::ArrayRef<const clang::FunctionDecl *> namedKernels() const {
    return kernelsNamed.getArrayRef();
  }
  /// Those that some code names other than to launch them with `<<<>>>`.
  llvm::ArrayRef<const clang::FunctionDecl *> kernelsAddressed() const {
    return addressedKernels.getArrayRef();
  }
  /// The functions that do more with a global or a field than read it. Null stands for the
  /// initializer of a global.
  llvm::ArrayRef<const clang::FunctionDecl *> writersOf(const clang::ValueDecl &variable) const;
  bool mayChange(const clang::VarDecl &global) const { return !writersOf(global).empty(); }
  /// Whether `function`, or one that it calls, is among the writers of a field or a global.
  bool mayWrite(const clang::FunctionDecl &function, const clang::ValueDecl &variable);
  /// The globals and fields that other files can name, and that are written here other than by a
  /// constructor or a destructor of their own class.
  std::vector<const clang::ValueDecl *> sharedVariablesWritten() const;
  /// Whether it is declared in a header, or as `extern`.
  bool isShared(const clang::Decl &declaration) const;
  /// Whether it is a host function of the user's that another file must define.
  bool isExternal(const clang::FunctionDecl &function) const;
  /// Those that are named here, and how often.
  const llvm::MapVector<const clang::FunctionDecl *, unsigned> &externals() const {
    return externalMentions;
  }
  /// Those that `function`, or one that it calls, names.
  std::vector<const clang::FunctionDecl *> externalsNamedBy(const clang::FunctionDecl &function);
  /// What a virtual call of `method` reaches, if this file has just one candidate; else null.
  const clang::FunctionDecl *soleImplementation(const clang::CXXMethodDecl &method) const;
  /// The kernels that `function`, or one that it calls, names.
  std::vector<const clang::FunctionDecl *> kernelsNamedBy(const clang::FunctionDecl &function);
  /// Whether it, or one that it calls, names that `__constant__` variable.
  bool namesConstant(const clang::FunctionDecl &function, const clang::VarDecl &variable);
  FunctionSummary summaryOf(const clang::FunctionDecl &function);

  /// Whether to evaluate `function`. Of a template that launches, only the first few
  /// instantiations that are asked for are: dispatch over types and tile sizes makes hundreds.
  bool admits(const clang::FunctionDecl &function);

  /// `std::vector::size`: with no template arguments, and no namespace that is inline.
  llvm::StringRef qualifiedNameOf(const clang::NamedDecl &declaration);
  /// That of a class; empty for other types.
  llvm::StringRef qualifiedNameOf(clang::QualType type);
  /// That of the library's function which an unresolved name may mean; else the name itself.
  llvm::StringRef qualifiedNameOf(const clang::OverloadExpr &name);
  bool isUser(const clang::Decl &declaration) const;
  bool isBundled(const clang::Decl &declaration) const;
  const Place *placeOf(clang::SourceRange range);
  /// The text of `range`; empty if a macro makes part of it.
  llvm::StringRef textOf(clang::SourceRange range) const;
  /// Whether only code that the preprocessor leaves out names it.
  bool isForOtherBuilds(const clang::ParmVarDecl &parameter) const;
  const DroppedCode &droppedCode() const { return *pass.dropped; }
  /// Whether a pragma in it has the compiler move some of it to the device.
  bool offloads(const clang::FunctionDecl &function) const;
  /// Whether the user's code calls the runtime by its CUDA names, or has no sign of HIP.
  bool usesCudaNames() const;
  bool setsKernelAttributes() const { return callsSetAttribute; }
  bool hasErrors() const { return !pass.errors.empty(); }

private:
  struct Body {
    FunctionSummary own;
    llvm::SmallSetVector<const clang::FunctionDecl *, 4> callees;
    llvm::SmallSetVector<const clang::FunctionDecl *, 2> kernels;
    llvm::SmallSetVector<const clang::FunctionDecl *, 2> externals;
    llvm::SmallSetVector<const clang::Decl *, 2> constants;
    std::optional<FunctionSummary> whole;
    /// Itself and all that it calls; empty until asked for.
    llvm::SetVector<const clang::FunctionDecl *> reached;
    const clang::FunctionDecl *function = nullptr;
  };

  void collect(const clang::Decl &declaration);
  void noteOverrides(const clang::CXXMethodDecl &overrider, const clang::CXXMethodDecl &method);
  Body &bodyOf(const clang::FunctionDecl &definition);
  const llvm::SetVector<const clang::FunctionDecl *> &
  reachedFrom(const clang::FunctionDecl &function);

  void scan(const clang::Stmt &node, Body &body,
            llvm::SmallVectorImpl<const clang::Stmt *> &pending);
  void noteRunUnseen(const clang::FunctionDecl *function);
  void noteUse(const clang::NamedDecl &used, Body &body);

  const ParsedPass &pass;
  std::vector<const clang::FunctionDecl *> definitions;
  std::deque<Body> bodyStorage;
  llvm::DenseMap<const clang::FunctionDecl *, Body *> bodies;
  llvm::DenseMap<const clang::Decl *, llvm::DenseSet<const clang::Decl *>> admitted;
  llvm::DenseSet<const clang::Decl *> called;
  llvm::SetVector<const clang::FunctionDecl *> runUnseen;
  llvm::MapVector<const clang::FunctionDecl *, unsigned> externalMentions;

  using Functions = llvm::SmallSetVector<const clang::FunctionDecl *, 2>;
  llvm::DenseMap<const clang::Decl *, Functions> writers;
  llvm::DenseMap<const clang::FunctionDecl *, Functions> overriders;
  llvm::SetVector<const clang::FunctionDecl *> kernelsNamed;
  llvm::SetVector<const clang::FunctionDecl *> addressedKernels;
  llvm::DenseSet<const clang::Expr *> launchedNames;
  llvm::DenseMap<clang::SourceRange, const Place *> places;
  llvm::DenseMap<const clang::Decl *, llvm::StringRef> qualifiedNames;

  bool callsHip = false;
  bool callsSetAttribute = false;
  bool callsCuda = false;
};

bool isKernel(const clang::FunctionDecl &function);
/// The one kernel that `name` can mean, among those with so many `parameters` if that is given.
const clang::FunctionDecl *onlyKernelNamedBy(const clang::Expr &name,
                                             std::optional<unsigned> parameters = {});
bool runsOnHost(const clang::FunctionDecl &function);

} // namespace dcu
