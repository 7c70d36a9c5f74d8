#pragma once

// What the parts of one evaluation share. An evaluation runs a function once over all of its paths:
//
//   Interpreter   statements, expressions and inlined calls       interpreter/
//   Memory        objects and pointers                            memory/
//   CallModels    what library calls do                           models/
//   Effects       the one sink for what happened                  Effects.h
//
// `host/` and `device/` each supply a memory and a sink, and put the parts together.

#include "analysis/frontend/evaluate/Call.h"
#include "analysis/frontend/evaluate/memory/State.h"
#include "analysis/frontend/evaluate/source/SourceIndex.h"
#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"
#include "analysis/model/Target.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/FoldingSet.h"
#include <map>

namespace dcu {

struct Exit {
  State state;
  Value result;
};

/// One inlined call.
struct Frame {
  const clang::FunctionDecl *function = nullptr;
  Frame *caller = nullptr;
  unsigned depth = 0;
  const Site *callSite = nullptr;
  bool isUserCode = true;
  Value self;
  /// The address of each variable; for a reference, of what it refers to.
  llvm::SmallDenseMap<const clang::ValueDecl *, Value, 16> variables{};
  /// The values of `Tile<T>::rows` and the like in a template.
  std::map<llvm::FoldingSetNodeID, Value> dependentConstants{};
  /// The variables in scope, in order.
  std::vector<const clang::VarDecl *> declared;
  std::vector<Exit> returns;
  llvm::SmallDenseMap<const clang::LabelDecl *, std::vector<State>, 1> gotos{};
  std::vector<State> *breaks = nullptr;
  std::vector<State> *continues = nullptr;
  /// The statement of the innermost block that is being run.
  const clang::Stmt *statement = nullptr;
  /// The innermost statement or expression that is being run.
  const clang::Stmt *node = nullptr;
  /// Jumps that stay inside this function or return from it.
  unsigned ownJumps = 0;
};

/// Where an evaluation is, and how much it has spent.
class Machine {
public:
  Machine(SourceIndex &index, const Target &target, bool onDevice)
      : index(index), target(target), onDevice(onDevice) {}

  /// For an `OriginScope`.
  const Site *here();
  const Site *siteOf(clang::SourceRange range, llvm::StringRef callee = {});
  /// On the device, it may differ from thread to thread.
  Value unknownOf(clang::QualType type, const Origin *origin, Expr dependency = {}) const;

  /// Ends the current path, for the rest of the function or else for good.
  void leave(bool forGood = false);
  /// Notes that some threads or paths have left.
  void countJump(bool forGood);

  void reach(const clang::Stmt *node) {
    if (onDevice && !state.isDead())
      reached.insert(node);
  }
  void ruleOut(const clang::Stmt *statement) {
    if (!onDevice && statement)
      ruledOut.insert(statement);
  }
  /// Counts an expression. Null unless there is no budget left for it.
  const Origin *step();
  bool ranOutOfSteps() const { return outOfSteps != nullptr; }
  /// Whether so many steps are spent that the rest are kept for what matters most.
  bool isLate() const {
    return startsLate || steps >= Budget::of(Limit::Steps) / (openLoops > 0 || onDevice ? 12 : 3);
  }
  /// Notes code that is not evaluated, and returns `origin`.
  const Origin *skip(const Origin *origin);

  SourceIndex &index;
  const Target &target;
  const bool onDevice;
  /// Reals have their `Value::rounded`.
  bool roundsReals = false;
  std::deque<Value> initialStatics;
  /// The buffer whose contents a cell holds, if it does.
  llvm::DenseMap<int, const Buffer *> bufferInCell;
  State state{initialStatics};
  Frame outermost;
  Frame *frame = &outermost;
  /// On the device, an unknown that may differ from thread to thread.
  Expr anyThread;
  /// The same, but alike in the threads of a block.
  Expr anyBlock;
  /// Calls a closure or a function pointer that was handed to a library. Empty if it cannot.
  std::function<std::optional<Value>(const Value &callable, Call call)> callBack;

  /// The cells below it are static, or are the objects of the code that evaluation is called by.
  int firstOwnCell = 0;

  unsigned steps = 0;
  /// Other evaluations have spent what the file may.
  bool startsLate = false;
  /// Running counts, from which a branch's arms get theirs.
  unsigned work = 0;
  unsigned constantStores = 0;
  /// Tests of a pointer that is known to be null on some path.
  unsigned nullTests = 0;
  /// The loops around here that are run in rounds, and so multiply the steps.
  unsigned openLoops = 0;
  /// Counts jumps, so that a statement without any can restore the path that it began with.
  unsigned jumps = 0;
  /// In the order met, once for each reason and place.
  std::vector<const Origin *> skipped;
  /// On the device, the statements and expressions that some path reached.
  llvm::DenseSet<const clang::Stmt *> reached;
  /// On the host, the statements that some call or round could not get to.
  llvm::DenseSet<const clang::Stmt *> ruledOut;

private:
  const Origin *outOfSteps = nullptr;
};

/// A part of an evaluation, with short names for what all parts use.
class Part {
protected:
  explicit Part(Machine &machine)
      : machine(machine), index(machine.index), context(machine.index.context()),
        state(machine.state), frame(machine.frame) {}

  Machine &machine;
  SourceIndex &index;
  clang::ASTContext &context;
  State &state;
  Frame *&frame;
};

} // namespace dcu
