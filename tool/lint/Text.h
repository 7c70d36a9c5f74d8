#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace dcu {

/// `text` with U+FFFD for the bytes that are not UTF-8.
std::string validUtf8(llvm::StringRef text);

/// Valid UTF-8 on one line, with control characters spelled out so that they steer no terminal.
std::string printable(llvm::StringRef text);

/// "1 file", "2 files".
std::string counted(size_t count, llvm::StringRef one, llvm::StringRef many = {});

} // namespace dcu
