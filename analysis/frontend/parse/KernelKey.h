#pragma once

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

/// A kernel's qualified name, template arguments and parameter types. Unlike a mangled name, it
/// is the same in every pass and file.
std::string kernelKey(const clang::FunctionDecl &kernel);

} // namespace dcu
