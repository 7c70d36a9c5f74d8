#pragma once

#include "llvm/Support/Error.h"

namespace dcu::sim {

/// A run passed a limit of time, steps or memory, which a smaller launch might keep to.
class TooLargeError : public llvm::ErrorInfo<TooLargeError, llvm::StringError> {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)

  explicit TooLargeError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
};

} // namespace dcu::sim
