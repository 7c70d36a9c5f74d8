#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

struct ParsedPass;

/// The kernel or device function that is defined with this `kernelKey`, or as `extern "C"` with
/// this name. A template's key gives an instantiation if there is one.
const clang::FunctionDecl *findKernel(const ParsedPass &pass, llvm::StringRef key);

struct MadeUpInstances {
  /// Such as `scale<float, 4>`, the likeliest to compile first.
  std::vector<std::string> names;
  /// The parameters that are given a value.
  std::vector<std::string> guesses;
};

/// For a kernel template that no file instantiates.
MadeUpInstances madeUpInstances(const clang::FunctionDecl &kernel);

} // namespace dcu
