#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dcu {

/// The device that the code is checked for.
struct Target {
  enum class Vendor { Hygon, Amd, Nvidia };

  /// The architecture (`gfx928`), also when the user gave a product name.
  std::string name = "gfx906";
  Vendor vendor = Vendor::Hygon;
  unsigned wavefront = 64;
  unsigned maxThreadsPerBlock = 1024;
  int64_t sharedBytesPerBlock = 65536;
  /// False for the default target, about which the user said nothing.
  bool chosenByUser = false;
};

/// Looks up a gfx name (a `:feature` suffix is ignored), a DCU product name or `sm_XX`.
std::optional<Target> findTarget(llvm::StringRef name);

/// The names to offer in help and in "did you mean".
std::vector<std::string> targetNames();

} // namespace dcu
