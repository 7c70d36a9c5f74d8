#include "tool/server/Wire.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

namespace dcu {

bool Wire::fill() {
  std::array<char, 65536> buffer;
  const ssize_t count =
      llvm::sys::RetryAfterSignal(-1, read, STDIN_FILENO, buffer.data(), buffer.size());
  if (count > 0)
    received.append(buffer.data(), count);
  return count > 0;
}

std::optional<std::string> Wire::take() {
  constexpr llvm::StringLiteral Gap = "\r\n\r\n";
  const size_t end = received.find(Gap);
  if (end == std::string::npos)
    return std::nullopt;
  size_t length = 0;
  for (llvm::StringRef header : llvm::split(llvm::StringRef(received).take_front(end), "\r\n"))
    if (header.consume_front_insensitive("Content-Length:"))
      llvm::to_integer(header.trim(), length, 10);
  if (received.size() - end - Gap.size() < length)
    return std::nullopt;
  std::string message = received.substr(end + Gap.size(), length);
  received.erase(0, end + Gap.size() + length);
  return message;
}

void Wire::send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string text =
      message.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  (llvm::outs() << "Content-Length: " << text.size() << "\r\n\r\n" << text).flush();
}

std::string pathOf(llvm::StringRef uri) {
  if (!uri.consume_front("file://"))
    return "";
  std::string path;
  for (uri = uri.drop_until([](char letter) { return letter == '/'; }); !uri.empty();) {
    std::string byte;
    const bool isEscaped =
        uri.front() == '%' && uri.size() > 2 && llvm::tryGetFromHex(uri.substr(1, 2), byte);
    path += isEscaped ? byte.front() : uri.front();
    uri = uri.drop_front(isEscaped ? 3 : 1);
  }
  return path.empty() ? path : absolutePath(path);
}

std::string uriOf(llvm::StringRef path) {
  std::string uri = "file://";
  for (const char letter : path)
    uri += llvm::isAlnum(letter) || llvm::StringRef("/-._~").contains(letter)
               ? std::string(1, letter)
               : "%" + llvm::toHex(llvm::StringRef(&letter, 1));
  return uri;
}

} // namespace dcu
