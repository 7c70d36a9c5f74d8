#pragma once

// What must be known of a library's function before any code is evaluated, by its qualified name.

#include "llvm/ADT/StringRef.h"

namespace dcu {

/// What follows `hip` or `cuda` in the name of a function of the SDK's runtime, or the same for the
/// one that a function of CUDA's driver matches; else empty.
llvm::StringRef runtimeName(llvm::StringRef function);

bool isArrayClass(llvm::StringRef name);

bool isLaunchFunction(llvm::StringRef function);
bool isClockFunction(llvm::StringRef function);

/// Whether `function` of a BLAS, FFT, sparse, random, DNN or collective library only queues its
/// work on a stream. Those that may hand a result to the host, such as a dot product, are left out.
bool queuesDeviceWork(llvm::StringRef function);

} // namespace dcu
