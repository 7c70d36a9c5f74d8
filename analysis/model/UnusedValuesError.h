#pragma once

#include "llvm/Support/Error.h"

namespace dcu {

/// An experiment was asked for with values that its launch does not depend on.
struct UnusedValuesError : llvm::ErrorInfo<UnusedValuesError, llvm::StringError> {
  explicit UnusedValuesError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}

  static inline char ID; // NOLINT(readability-identifier-naming): LLVM's name for it.
};

} // namespace dcu
