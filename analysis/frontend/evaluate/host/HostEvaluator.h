#pragma once

#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/models/HostModels.h"

#include <memory>

namespace dcu {

/// Evaluates one host function, as called with any arguments, into a timeline.
class HostEvaluator : public Side {
public:
  /// `overrides` replaces the constants that the variables of those names are given.
  HostEvaluator(SourceIndex &index, const Target &target, const Witness &overrides)
      : index(index), overrides(overrides), machine(index, target, /*onDevice=*/false) {}

  /// May be called once. `caller` is another file's call of it; without one, its arguments are
  /// inputs.
  Timeline evaluateRoot(const clang::FunctionDecl &function, const Launch *caller = nullptr);
  llvm::ArrayRef<FoundLaunch> launches() const { return recorder.found; }
  llvm::ArrayRef<Launch *> callsWithGrids() const { return recorder.gridCalls; }
  llvm::ArrayRef<UnfollowedCall> unfollowedCalls() const { return recorder.unfollowed; }
  bool asksForWaveSize() const { return models.asksForWaveSize(); }
  bool ranOutOfSteps() const { return machine.ranOutOfSteps(); }
  bool hasEntered(const clang::FunctionDecl &function) const {
    return interpreter.hasEntered(function);
  }

private:
  // HostEvaluator.cpp
  Value staticAddress(const clang::VarDecl &variable) override;
  const Origin *objectionTo(const Call &call, const clang::FunctionDecl &definition) override;
  Expr settle(Expr condition) override;

  // Roots.cpp
  /// Parameters that are not `given` are inputs.
  Call callWith(const clang::FunctionDecl &function, llvm::ArrayRef<Argument> given);
  /// Its fields are inputs, but for those that only its constructor sets.
  Value anyObjectOf(const clang::CXXRecordDecl &record);
  /// What `global` holds, if one function that nothing here calls does all the writing to it.
  std::optional<Value> valueFromSetUp(const clang::VarDecl &global);
  /// Another evaluator that has run `function`, so that none of that is on this timeline. Null if
  /// that is not possible.
  HostEvaluator *afterSetUp(const clang::FunctionDecl &function);
  /// Whether `value` is worth keeping, and only what this evaluator ran can write `variable`.
  bool hasSetForGood(const clang::ValueDecl &variable, const Value &value) const;

  SourceIndex &index;
  clang::ASTContext &context = index.context();
  const Witness &overrides;
  Machine machine;
  HostRecorder recorder{machine, overrides};
  HostMemory memory{machine, recorder};
  Arithmetic arithmetic{machine, memory, recorder};
  const Tools tools{machine, memory, arithmetic, recorder};
  HostModels models{tools, recorder};
  Interpreter interpreter{tools, models, *this};

  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<HostEvaluator>> setUps;
  bool isSetUp = false;
  const Location *rootObject = nullptr;
  llvm::DenseMap<Expr, Expr> choices;
};

} // namespace dcu
