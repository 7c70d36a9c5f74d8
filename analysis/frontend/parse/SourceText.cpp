#include "analysis/frontend/parse/SourceText.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

namespace dcu {
namespace {

constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t SampleBytes = 4096;
constexpr uint64_t MostBytesSearched = 8 * MaxSourceBytes;

/// In the order of `Encoding`.
constexpr const char *Charsets[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "GB18030", "ISO-8859-1"};
/// ICU takes a millisecond for each of these.
constexpr size_t DetectedBytes = 1024;
/// It gives UTF-16 some confidence for any bytes at all.
constexpr int LeastWideConfidence = 30;

bool isWide(Encoding encoding) {
  return encoding == Encoding::Utf16Little || encoding == Encoding::Utf16Big;
}

/// UTF-8 stays as it is, stray bytes and all, as it does in Clang.
std::string convert(llvm::StringRef bytes, Encoding from, Encoding to) {
  if (from == to)
    return bytes.str();
  const char *target = Charsets[static_cast<size_t>(to)];
  const icu::UnicodeString text(bytes.data(), bytes.size(), Charsets[static_cast<size_t>(from)]);
  std::string converted(text.extract(0, text.length(), nullptr, 0, target), '\0');
  text.extract(0, text.length(), converted.data(), converted.size(), target);
  return converted;
}

/// The first of ICU's answers that loses no byte. Latin-1 loses none of any file.
Encoding encodingOf(llvm::StringRef bytes) {
  const llvm::StringRef rest =
      bytes.contains('\0') ? bytes : bytes.drop_while([](char c) { return llvm::isASCII(c); });
  if (rest.empty())
    return Encoding::Utf8;
  const llvm::StringRef sample = rest.take_front(rest.find('\n', DetectedBytes));
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), sample.size(), &status);
  int32_t count = 0;
  const UCharsetMatch **matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch *match : llvm::ArrayRef(matches, count)) {
    const auto encoding = static_cast<Encoding>(
        llvm::find(Charsets, llvm::StringRef(ucsdet_getName(match, &status))) - Charsets);
    if (encoding < Encoding::Latin1 &&
        (!isWide(encoding) || ucsdet_getConfidence(match, &status) >= LeastWideConfidence) &&
        convert(convert(bytes, encoding, Encoding::Utf8), Encoding::Utf8, encoding) == bytes)
      return encoding;
  }
  return Encoding::Latin1;
}

bool hasManyControls(llvm::StringRef text) {
  const llvm::StringRef sample = text.take_front(SampleBytes);
  const size_t controls = llvm::count_if(sample.bytes(), [](unsigned char c) {
    return c < ' ' && !llvm::isSpace(static_cast<char>(c)) && c != '\x1A' && c != '\x1B';
  });
  return controls > sample.size() / 32;
}

} // namespace

SourceText decodeText(llvm::StringRef bytes) {
  // An editor that adds the mark may leave the rest in another encoding.
  const bool marked = bytes.consume_front(ByteOrderMark);
  const Encoding encoding = encodingOf(bytes);
  SourceText source{convert(bytes, encoding, Encoding::Utf8), encoding, marked};
  if (!marked && source.text.starts_with(ByteOrderMark)) {
    source.text.erase(0, ByteOrderMark.size());
    source.hasByteOrderMark = true;
  }
  return source;
}

std::string searchableText(llvm::StringRef path) {
  std::string bytes = llvm::expectedToOptional(readBytes(path, MostBytesSearched)).value_or("");
  return bytes.size() <= MaxSourceBytes && bytes.find('\0') != std::string::npos
             ? decodeText(bytes).text
             : bytes;
}

llvm::Expected<SourceText> decodeSource(llvm::StringRef bytes) {
  SourceText source = decodeText(bytes);
  const llvm::StringRef text = source.text;
  if (hasManyControls(text))
    return llvm::createStringError("this is a binary file, not source code");
  if (const size_t null = text.find('\0'); null != llvm::StringRef::npos)
    return llvm::createStringError("line " + llvm::Twine(text.take_front(null).count('\n') + 1) +
                                   " has a NUL byte, as a binary or damaged file has");
  return source;
}

llvm::Expected<std::string> encodeSource(const SourceText &source) {
  const std::string bytes = convert(source.text, Encoding::Utf8, source.encoding);
  if (convert(bytes, source.encoding, Encoding::Utf8) != source.text)
    return llvm::createStringError("the text has a character that the file's encoding lacks");
  if (!source.hasByteOrderMark)
    return bytes;
  const Encoding ofMark = isWide(source.encoding) ? source.encoding : Encoding::Utf8;
  return convert(ByteOrderMark, Encoding::Utf8, ofMark) + bytes;
}

llvm::Expected<SourceText> readSource(llvm::StringRef path) {
  llvm::Expected<std::string> bytes = readBytes(path, MaxSourceBytes);
  if (!bytes)
    return llvm::createStringError("cannot read the file: " + toString(bytes.takeError()));
  return decodeSource(*bytes);
}

} // namespace dcu
