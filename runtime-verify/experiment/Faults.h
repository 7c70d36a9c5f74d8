#pragma once

#include "runtime-verify/experiment/Observation.h"

#include "llvm/ADT/StringRef.h"

namespace dcu {

/// A fault in a finding's words.
struct FaultText {
  llvm::StringRef check;
  std::string message;
  /// What the thread did, in one line.
  std::string summary;
  llvm::StringRef advice;
  /// For `Fault::other`.
  llvm::StringRef note;
  Evidence evidence;
};

/// Indices count `elementBytes`.
FaultText describe(const Fault &fault, int64_t elementBytes);

} // namespace dcu
