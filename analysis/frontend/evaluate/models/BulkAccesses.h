#pragma once

#include "analysis/frontend/evaluate/device/KernelRecorder.h"
#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

/// The device's functions that read or write a run of bytes, or a tile of a matrix.
class BulkAccesses : private ModelFamily {
public:
  BulkAccesses(const Tools &tools, KernelRecorder &recorder)
      : ModelFamily(tools), recorder(recorder) {}

  /// `memcpy` and `memset`.
  Result call(const Call &call);
  /// Those that several threads make together, or that end later: only their bounds are modelled.
  /// Returns false if it is none.
  bool noteBounds(const Call &call);

private:
  bool noteAsyncCopy(const Call &call);
  bool noteMatrix(const Call &call, size_t fragmentAt, size_t pointerAt);
  void useBytes(const Call::Operand &operand, Expr count, bool isWrite);

  KernelRecorder &recorder;
};

} // namespace dcu
