#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace dcu {
namespace {

constexpr size_t ChecksumDigits = 16;
/// The library quotes the token that it stumbled on, however long.
constexpr size_t LongestMessage = 200;

std::string checksumOf(llvm::StringRef bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(bytes), /*LowerCase=*/true, ChecksumDigits);
}

} // namespace

llvm::Error catchJsonFault(llvm::function_ref<void()> read) {
  try {
    read();
    return llvm::Error::success();
  } catch (const Json::exception &fault) {
    // It starts with the exception's name in brackets.
    return llvm::createStringError(
        llvm::StringRef(fault.what()).split("] ").second.take_front(LongestMessage));
  } catch (const std::range_error &fault) {
    return llvm::createStringError(llvm::Twine(fault.what()));
  }
}

llvm::Expected<Json> parseJson(llvm::StringRef text) {
  Json json;
  if (llvm::Error error = catchJsonFault([&] { json = Json::parse(text.begin(), text.end()); }))
    return error;
  return json;
}

std::string packJson(const Json &json) {
  std::string bytes;
  Json::to_msgpack(json, bytes);
  bytes += checksumOf(bytes);
  return bytes;
}

llvm::Expected<Json> unpackJson(llvm::StringRef bytes) {
  if (!bytes.consume_back(checksumOf(bytes.substr(0, bytes.size() - ChecksumDigits))))
    return llvm::createStringError("the checksum is wrong");
  Json json;
  if (llvm::Error error =
          catchJsonFault([&] { json = Json::from_msgpack(bytes.begin(), bytes.end()); }))
    return error;
  return json;
}

std::vector<std::string> keysOf(llvm::StringRef list) {
  std::vector<std::string> keys;
  for (const llvm::StringRef member : llvm::split(list, ','))
    keys.push_back(llvm::convertToSnakeFromCamelCase(member.trim()));
  return keys;
}

} // namespace dcu
