#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace dcu::sim {

struct FunctionName {
  /// The namespaces and classes around it, such as `std`.
  std::string scope;
  /// Without template arguments.
  std::string base;
  /// `(float*, int)`; empty for a function with C linkage.
  std::string parameters;
};

FunctionName demangleFunction(llvm::StringRef symbol);

/// The name as the source declares it, without the function or namespace around it.
std::string demangleVariable(llvm::StringRef symbol);

} // namespace dcu::sim
