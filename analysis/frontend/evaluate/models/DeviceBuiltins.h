#pragma once

#include "analysis/frontend/evaluate/device/KernelRecorder.h"
#include "analysis/frontend/evaluate/models/BulkAccesses.h"
#include "analysis/frontend/evaluate/models/CallModels.h"
#include "analysis/model/Launch.h"

namespace dcu {

/// The built-in variables and functions of device code.
class DeviceBuiltins : public CallModels, private ModelFamily {
public:
  DeviceBuiltins(const Tools &tools, KernelRecorder &recorder, const Launch &launched)
      : ModelFamily(tools), recorder(recorder), run(recorder.run), launched(launched), tools(tools),
        bulk(tools, recorder) {}

  std::optional<Value> call(const Call &call) override;
  std::optional<Value> construct(const Call &call, clang::QualType type) override;
  std::optional<Value> builtinValue(const clang::Expr &expr) override;
  void launch(const clang::CUDAKernelCallExpr &expr, const LaunchShape &shape,
              llvm::ArrayRef<Value> arguments) override;
  void runAssembly(const clang::GCCAsmStmt &assembly,
                   llvm::MutableArrayRef<Value> operands) override;
  const Buffer *elementsOf(llvm::StringRef container, const Origin *origin) override;
  void noteOpaque(const Call &call) override;

private:
  std::optional<Expr> position(llvm::StringRef variable, unsigned axis);
  Result callPosition(const Call &call);
  Result callAcrossLanes(const Call &call);
  bool mayHoldBarrier(const Call &call);
  bool hasFormOfWait(const Call &call);
  void noteCollective(const Call &call);
  void noteMatrixLoad(const Call &call);
  /// Returns whether it is one, and is modelled.
  bool noteBlockCollective(const Call &call);
  Result sharedAddress(const Call &call);
  Result waveSize(const Call &call);
  Result laneId(const Call &call);
  bool isAlikeInWave(Expr number) const;
  Result firstLane(const Call &call);
  Result countBits(const Call &call);
  Result allocate(const Call &call);
  Result release(const Call &call);
  Result barrier(const Call &call);
  Result print(const Call &call);
  Result trap(const Call &call);
  Result loadThrough(const Call &call);
  Result fetch(const Call &call);
  Result storeThrough(const Call &call);
  Result atomic(const Call &call);
  Result storeThroughLast(const Call &call);

  template <size_t Axes> Result writeSurface(const Call &call);

  KernelRecorder &recorder;
  KernelRun &run;
  const Launch &launched;
  const Tools tools;
  BulkAccesses bulk;
  llvm::StringMap<const Buffer *> surfaces;
  llvm::DenseSet<const clang::Expr *> warpSizeReads;
};

} // namespace dcu
