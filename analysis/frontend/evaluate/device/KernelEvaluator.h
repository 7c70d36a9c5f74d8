#pragma once

#include "analysis/frontend/evaluate/device/DeviceMemory.h"
#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/models/DeviceBuiltins.h"

namespace dcu {

/// Evaluates a kernel for any one thread of a launch.
class KernelEvaluator : public Side {
public:
  KernelEvaluator(SourceIndex &index, const Target &target, const Launch &launch);

  /// May be called once.
  KernelRun evaluateKernel(const clang::FunctionDecl &kernel);
  unsigned stepsTaken() const { return machine.steps; }
  bool ranOutOfSteps() const { return isCutShort; }
  llvm::ArrayRef<Launch> launchesMade() const { return recorder.launches; }
  /// Null unless some code was passed over, which may hold other launches.
  const Origin *passedOver() const;

private:
  Value staticAddress(const clang::VarDecl &variable) override;
  Value openArray(const clang::VarDecl &variable, Expr bytes) override;
  void readLaunchBound(const clang::FunctionDecl &kernel);
  /// Adds the accesses of the functions that were not inlined, and nothing else that they do.
  void runAnyCalls();

  SourceIndex &index;
  clang::ASTContext &context = index.context();
  const Launch &launched;
  Machine machine;
  KernelRecorder recorder{machine};
  KernelRun &run = recorder.run;
  DeviceMemory memory{machine, recorder};
  Arithmetic arithmetic{machine, memory, recorder};
  const Tools tools{machine, memory, arithmetic, recorder};
  DeviceBuiltins builtins{tools, recorder, launched};
  Interpreter interpreter{tools, builtins, *this};
  llvm::DenseMap<std::pair<const clang::VarDecl *, Expr>, const Buffer *> openArrays;
  bool isCutShort = false;
  const Origin *firstSkipped = nullptr;
};

} // namespace dcu
