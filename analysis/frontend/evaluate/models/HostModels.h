#pragma once

#include "analysis/frontend/evaluate/models/Containers.h"
#include "analysis/frontend/evaluate/models/HostLibrary.h"
#include "analysis/frontend/evaluate/models/Launches.h"
#include "analysis/frontend/evaluate/models/OtherFiles.h"
#include "analysis/frontend/evaluate/models/RuntimeCalls.h"
#include "analysis/frontend/evaluate/models/Tensors.h"

namespace dcu {

/// The families of models that host code uses.
class HostModels : public CallModels, private HostFamily {
public:
  HostModels(const Tools &tools, HostRecorder &recorder, HostMemory &memory, const Imports &imports)
      : HostFamily(tools, recorder), containers(tools), tensors(tools), library(tools, recorder),
        runtime(tools, recorder), launches(tools, recorder),
        otherFiles(tools, recorder, memory, *this, imports) {}

  std::optional<Value> call(const Call &call) override;
  std::optional<Value> construct(const Call &call, clang::QualType type) override;
  Value copyOf(const Value &value, clang::QualType type, const clang::Expr &at) override {
    return containers.vectors.copyOf(value, type, at);
  }
  std::optional<Value> builtinValue(const clang::Expr &expr) override;
  std::optional<Value> valueOfField(const clang::FieldDecl &field) override;
  void launch(const clang::CUDAKernelCallExpr &expr, const LaunchShape &shape,
              llvm::ArrayRef<Value> arguments) override {
    launches.launch(expr, shape, arguments);
  }
  void noteOpaque(const Call &call) override;
  std::optional<Value> anyObjectFrom(const clang::CXXConstructorDecl &constructor) {
    return otherFiles.anyObjectFrom(constructor);
  }
  bool asksForWaveSize() const { return runtime.asksForWaveSize(); }

private:
  /// Also follows which tensors nothing has written yet.
  Result callOnTensors(const Call &call);
  /// One of CUB's.
  Value callDeviceAlgorithm(const Call &call);
  Result callOnTorchStreams(const Call &call);
  Result callElsewhere(const Call &call);
  /// Code that is not followed may launch a kernel that it is given, as a graph does.
  void noteKernelsGivenTo(const Call &call);
  bool mayWait(const Call &call);

  Containers containers;
  Tensors tensors;
  HostLibrary library;
  RuntimeCalls runtime;
  Launches launches;
  OtherFiles otherFiles;
  const Buffer *torchStream = nullptr;
};

} // namespace dcu
