#pragma once

#include "llvm/ADT/StringRef.h"

namespace dcu {

/// Whether `function` of a BLAS, FFT, sparse, random, DNN or collective library only queues its
/// work on a stream. Those that may hand a result to the host, such as a dot product, are left out.
bool queuesDeviceWork(llvm::StringRef function);

} // namespace dcu
