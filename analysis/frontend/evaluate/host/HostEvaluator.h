#pragma once

#include "analysis/frontend/evaluate/host/HostFile.h"
#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/models/HostModels.h"

namespace dcu {

/// Evaluates one host function, once: into a timeline, or into what it gives its callers.
class HostEvaluator : public Side {
public:
  explicit HostEvaluator(HostFile &file) : file(file) {}

  /// `caller` is another file's call of it; without one, its arguments are inputs.
  void evaluateRoot(const clang::FunctionDecl &function, const Launch *caller = nullptr);
  /// For any arguments and any object. Empty if it never returns, or is too long.
  std::optional<Outcome> evaluateOutcome(const clang::FunctionDecl &function);

  HostRecorder &recorded() { return recorder; }
  bool asksForWaveSize() const { return models.asksForWaveSize(); }
  const llvm::DenseSet<const clang::Stmt *> &ruledOut() const { return machine.ruledOut; }
  /// See `Side::noteLent`.
  llvm::ArrayRef<const clang::FunctionDecl *> lentFunctions() const { return lent.getArrayRef(); }
  unsigned stepsTaken() const { return machine.steps; }
  void startLate() { machine.startsLate = true; }
  bool ranOutOfSteps() const { return machine.ranOutOfSteps(); }
  bool hasEntered(const clang::FunctionDecl &function) const {
    return interpreter.hasEntered(function);
  }

private:
  // HostEvaluator.cpp
  const Origin *objectionTo(const Call &call, const clang::FunctionDecl &definition) override;
  Expr settle(Expr condition) override { return recorder.settle(condition); }

  // Roots.cpp
  /// Makes it so that `originHere` says where evaluation is.
  OriginScope locateIn(const clang::FunctionDecl &function);
  /// Values for `parametersOf(function)`: what is `given`, or else inputs.
  std::vector<Value> argumentsFor(const clang::FunctionDecl &function, const Launch *caller);
  /// See `HostRecorder::addAllocation`.
  void noteHandedOver(const clang::FunctionDecl &function, llvm::ArrayRef<Value> arguments,
                      const Launch *caller);
  Value run(const clang::FunctionDecl &function, llvm::ArrayRef<Value> arguments, const Site *site);
  void noteWrites(Outcome &outcome, Outcome::Write where, const Value &before, const Value &after,
                  clang::QualType type);

  // SetUp.cpp: what globals and objects hold before a root begins, and who may change that.
  Value staticAddress(const clang::VarDecl &variable) override;
  Value initialValueOf(const clang::VarDecl &global);
  void noteSkipped(const Call &call) override;
  void noteLent(const clang::FunctionDecl &function) override;
  /// Whether code that is not in view may write `global`.
  bool isExposed(const clang::VarDecl &global);
  /// What `global` holds, if one function that nothing here calls does all the writing to it.
  std::optional<Value> valueFromSetUp(const clang::VarDecl &global);
  /// Its fields are inputs, but for those that only its constructor or one other method sets.
  Value anyObjectFor(const clang::CXXMethodDecl &method);
  /// Whether all the code that can write `field` is in view, in this file or another.
  bool hasAllWritersInView(const clang::FieldDecl &field);
  /// Another evaluator that has run `function`, so that none of that is on this timeline. Null if
  /// that is not possible.
  HostEvaluator *afterSetUp(const clang::FunctionDecl &function);
  void relyOn(const HostEvaluator &setUp);

  HostFile &file;
  SourceIndex &index = file.index;
  clang::ASTContext &context = index.context();
  Machine machine{index, file.target, /*onDevice=*/false};
  HostRecorder recorder{machine, file.overrides, file.releases};
  HostMemory memory{machine, recorder};
  Arithmetic arithmetic{machine, memory, recorder};
  const Tools tools{machine, memory, arithmetic, recorder};
  HostModels models{tools, recorder, memory, file.imports};
  Interpreter interpreter{tools, models, *this};
  Crossing crossing{machine, memory};

  bool isSetUp = false;
  const Location *rootObject = nullptr;
  std::vector<std::pair<const clang::VarDecl *, Value>> globals;
  /// The functions in view that were called and not followed.
  llvm::SetVector<const clang::FunctionDecl *> skippedFunctions;
  llvm::SetVector<const clang::FunctionDecl *> lent;
};

} // namespace dcu
