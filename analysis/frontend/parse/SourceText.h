#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>

namespace dcu {

/// The largest source file or header that is read.
constexpr uint64_t MaxSourceBytes = uint64_t{64} << 20;

enum class Encoding { Utf8, Utf16Little, Utf16Big, Gb18030, Latin1 };

/// A source file as UTF-8, with its line ends as they were. A `Place` counts bytes of `text`.
struct SourceText {
  std::string text;
  Encoding encoding = Encoding::Utf8;
  bool hasByteOrderMark = false;
};

/// ICU tells the encoding of `bytes`, and converts them.
SourceText decodeText(llvm::StringRef bytes);

/// The same, but fails if they are not text.
llvm::Expected<SourceText> decodeSource(llvm::StringRef bytes);

/// The inverse of `decodeSource`. Fails if the encoding lacks a character of the text.
llvm::Expected<std::string> encodeSource(const SourceText &source);

/// Fails, in one line without the path, if the file is missing, unreadable, binary or too large.
llvm::Expected<SourceText> readSource(llvm::StringRef path);

/// For finding ASCII words in many files: only UTF-16 is decoded, and a damaged file is not
/// refused. Empty if the file cannot be read.
std::string searchableText(llvm::StringRef path);

} // namespace dcu
