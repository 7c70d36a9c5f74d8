#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

struct ParsedPass;

/// The definition with this `kernelKey`. A template's key gives an instantiation if there is one.
const clang::FunctionDecl *findKernel(const ParsedPass &pass, llvm::StringRef key);

/// A name for the kernel template with four-byte types, which is what the analysis assumed.
/// Empty if it takes values, since they may decide the finding.
std::string madeUpInstance(const clang::FunctionDecl &kernel);

} // namespace dcu
