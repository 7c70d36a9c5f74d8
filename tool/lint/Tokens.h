#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace dcu {

/// Calls `use` with each token and comment of `source`, and the part of `source` that it is.
/// Nothing is preprocessed.
void forEachToken(const std::string &source,
                  llvm::function_ref<void(const clang::Token &, llvm::StringRef text)> use);

} // namespace dcu
