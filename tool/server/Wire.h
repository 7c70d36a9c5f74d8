#pragma once

// The protocol's framing, and its names for files.

#include "support/Json.h"

namespace dcu {

class Wire {
public:
  /// Reads what standard input has. False at its end.
  bool fill();
  /// The next whole message, which may not be JSON.
  std::optional<std::string> take();
  static void send(Json message);

private:
  std::string received;
};

/// Empty unless `uri` names a file.
std::string pathOf(llvm::StringRef uri);
std::string uriOf(llvm::StringRef path);

} // namespace dcu
