#pragma once

// NumPy's file format for one array.

#include "runtime-verify/experiment/Numbers.h"

#include "llvm/Support/Error.h"

namespace dcu {

struct NpyArray {
  NumberType numbers;
  /// In C order, whatever the shape.
  std::string bytes;
};

llvm::Expected<NpyArray> readNpy(const std::string &path);

/// An array of one dimension. NumPy has no bfloat16, so that becomes float32.
std::string printNpy(NpyArray array);

} // namespace dcu
