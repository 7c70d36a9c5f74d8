#include "tool/lint/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <unicode/unistr.h>

namespace dcu {
namespace {

/// C0 and C1 controls, and the marks that reorder text.
bool isControl(llvm::UTF32 code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x202A && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::string validUtf8(llvm::StringRef text) {
  std::string valid;
  icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())})
      .toUTF8String(valid);
  return valid;
}

std::string printable(llvm::StringRef text) {
  const std::string valid = validUtf8(text);
  const llvm::StringRef bytes = valid;
  std::string result;
  for (const llvm::UTF8 *next = bytes.bytes_begin(); next != bytes.bytes_end();) {
    const llvm::UTF8 *start = next;
    llvm::UTF32 code = 0;
    llvm::convertUTF8Sequence(&next, bytes.bytes_end(), &code, llvm::lenientConversion);
    if (isControl(code))
      result += "<U+" + llvm::utohexstr(code, /*LowerCase=*/false, /*Width=*/4) + ">";
    else
      result.append(start, next);
  }
  return result;
}

std::string counted(size_t count, llvm::StringRef one, llvm::StringRef many) {
  const std::string plural = many.empty() ? one.str() + "s" : many.str();
  return std::to_string(count) + " " + (count == 1 ? one.str() : plural);
}

} // namespace dcu
