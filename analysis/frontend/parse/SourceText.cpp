#include "analysis/frontend/parse/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <iconv.h>
#include <optional>

namespace dcu {
namespace {

constexpr llvm::StringLiteral Utf8Mark = "\xEF\xBB\xBF";
constexpr llvm::StringLiteral Utf16LittleMark = "\xFF\xFE";
constexpr llvm::StringLiteral Utf16BigMark = "\xFE\xFF";
constexpr size_t SampleBytes = 4096;

std::optional<std::string> convert(llvm::StringRef input, const char *from, const char *to) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(converter) == -1)
    return std::nullopt;
  std::string output(2 * input.size() + 4, '\0');
  char *in = const_cast<char *>(input.data());
  char *out = output.data();
  size_t inLeft = input.size();
  size_t outLeft = output.size();
  const size_t inexact = iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  if (inexact != 0)
    return std::nullopt;
  output.resize(output.size() - outLeft);
  return output;
}

/// Source code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
std::optional<Encoding> guessUtf16(llvm::StringRef bytes) {
  const llvm::StringRef sample = bytes.take_front(SampleBytes);
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < sample.size(); ++i)
    zeros[i % 2] += sample[i] == '\0';
  if (zeros[1] > sample.size() / 4 && zeros[0] <= zeros[1] / 8)
    return Encoding::Utf16Little;
  if (zeros[0] > sample.size() / 4 && zeros[1] <= zeros[0] / 8)
    return Encoding::Utf16Big;
  return std::nullopt;
}

std::optional<SourceText> decodeUtf16(llvm::StringRef bytes, Encoding encoding, bool marked) {
  // LLVM takes the byte order from a mark, and drops the mark.
  const std::string input =
      ((encoding == Encoding::Utf16Little ? Utf16LittleMark : Utf16BigMark) + bytes).str();
  SourceText source{.encoding = encoding, .hasByteOrderMark = marked};
  if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef(input.data(), input.size()), source.text))
    return std::nullopt;
  return source;
}

/// Accented Latin-1 words can be valid GBK too, but there each accent is beside an ASCII letter.
bool readsAsChinese(llvm::StringRef bytes) {
  size_t runs = 0;
  size_t insideWords = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (llvm::isASCII(bytes[i]))
      continue;
    const llvm::StringRef run = bytes.substr(i).take_until([](char c) { return llvm::isASCII(c); });
    const bool letterBefore = i > 0 && llvm::isAlpha(bytes[i - 1]);
    i += run.size();
    const bool letterAfter = i < bytes.size() && llvm::isAlpha(bytes[i]);
    ++runs;
    insideWords += letterAfter && (run.size() == 1 || (run.size() == 2 && letterBefore));
  }
  return insideWords < runs;
}

std::string decodeLatin1(llvm::StringRef bytes) {
  std::string text;
  for (const unsigned char byte : bytes.bytes()) {
    if (byte >= 0x80)
      text += static_cast<char>(0xC0 | (byte >> 6));
    text += static_cast<char>(byte >= 0x80 ? byte & 0xBF : byte);
  }
  return text;
}

SourceText decodeBytes(llvm::StringRef bytes) {
  const bool marked = bytes.consume_front(Utf8Mark);
  if (llvm::json::isUTF8(bytes))
    return {bytes.str(), Encoding::Utf8, marked};
  if (readsAsChinese(bytes))
    if (std::optional<std::string> text = convert(bytes, "GB18030", "UTF-8"))
      return {std::move(*text), Encoding::Gb18030, marked};
  // Every byte sequence is Latin-1, so a file of mixed or unknown encoding loses nothing.
  return {decodeLatin1(bytes), Encoding::Latin1, marked};
}

std::optional<SourceText> decode(llvm::StringRef bytes) {
  if (bytes.consume_front(Utf16LittleMark))
    return decodeUtf16(bytes, Encoding::Utf16Little, true);
  if (bytes.consume_front(Utf16BigMark))
    return decodeUtf16(bytes, Encoding::Utf16Big, true);
  if (const std::optional<Encoding> encoding = guessUtf16(bytes))
    return decodeUtf16(bytes, *encoding, false);
  return decodeBytes(bytes);
}

bool isBinary(llvm::StringRef text) {
  const llvm::StringRef sample = text.take_front(SampleBytes);
  const size_t controls = llvm::count_if(sample.bytes(), [](unsigned char c) {
    return c < ' ' && !llvm::isSpace(static_cast<char>(c)) && c != '\x1A' && c != '\x1B';
  });
  return text.contains('\0') || controls > sample.size() / 32;
}

std::optional<std::string> encodeUtf16(const SourceText &source) {
  llvm::SmallVector<llvm::UTF16> units;
  if (!llvm::convertUTF8ToUTF16String(source.text, units))
    return std::nullopt;
  if (source.hasByteOrderMark)
    units.insert(units.begin(), 0xFEFF);
  const int firstShift = source.encoding == Encoding::Utf16Little ? 0 : 8;
  std::string bytes;
  for (const llvm::UTF16 unit : units) {
    bytes += static_cast<char>(unit >> firstShift);
    bytes += static_cast<char>(unit >> (8 - firstShift));
  }
  return bytes;
}

std::optional<std::string> encodeLatin1(llvm::StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  if (!llvm::convertUTF8ToUTF16String(text, units) ||
      llvm::any_of(units, [](llvm::UTF16 unit) { return unit > 0xFF; }))
    return std::nullopt;
  return std::string(units.begin(), units.end());
}

std::optional<std::string> encode(const SourceText &source) {
  if (source.encoding == Encoding::Utf16Little || source.encoding == Encoding::Utf16Big)
    return encodeUtf16(source);
  std::optional<std::string> bytes = source.text;
  if (source.encoding == Encoding::Gb18030)
    bytes = convert(source.text, "UTF-8", "GB18030");
  else if (source.encoding == Encoding::Latin1)
    bytes = encodeLatin1(source.text);
  if (bytes && source.hasByteOrderMark)
    bytes->insert(0, Utf8Mark.str());
  return bytes;
}

llvm::Error cannotRead(std::error_code code) {
  return llvm::createStringError(code, "cannot read the file: " + code.message());
}

} // namespace

llvm::Expected<SourceText> decodeSource(llvm::StringRef bytes) {
  std::optional<SourceText> source = decode(bytes);
  if (!source || isBinary(source->text))
    return llvm::createStringError("this is a binary file, not source code");
  return std::move(*source);
}

llvm::Expected<std::string> encodeSource(const SourceText &source) {
  if (std::optional<std::string> bytes = encode(source))
    return std::move(*bytes);
  return llvm::createStringError("the text has a character that the file's encoding lacks");
}

llvm::Expected<SourceText> readSource(llvm::StringRef path) {
  llvm::sys::fs::file_status status;
  if (const std::error_code code = llvm::sys::fs::status(path, status))
    return cannotRead(code);
  if (!llvm::sys::fs::is_regular_file(status))
    return llvm::createStringError("this is not a regular file");
  if (status.getSize() > MaxSourceBytes)
    return llvm::createStringError("the file is larger than the limit of " +
                                   llvm::Twine(MaxSourceBytes >> 20) + " MiB");
  const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                                  /*RequiresNullTerminator=*/false,
                                                  /*IsVolatile=*/true);
  if (!buffer)
    return cannotRead(buffer.getError());
  return decodeSource((*buffer)->getBuffer());
}

} // namespace dcu
