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
  bool ranOutOfSteps() const { return machine.ranOutOfSteps(); }

private:
  Value staticAddress(const clang::VarDecl &variable) override;
  void readLaunchBound(const clang::FunctionDecl &kernel);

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
};

} // namespace dcu
