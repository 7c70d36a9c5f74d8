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
  /// Shared memory's banks, of four bytes each.
  unsigned banks = 32;
  /// False for the default target, about which the user said nothing.
  bool chosenByUser = false;
};

/// False from `sm_70` on, where each thread of a warp may go at its own pace.
bool runsInLockstep(const Target &target);

/// What one compute unit can hold at a time.
struct ComputeUnit {
  unsigned waves = 32;
  /// Of more than one wave.
  unsigned blocks = 16;
  int64_t sharedBytes = 65536;
  /// A block's shared memory is given out in steps of this size.
  int64_t sharedBytesStep = 512;
};

/// Empty for the families whose figures differ from card to card.
std::optional<ComputeUnit> computeUnitOf(const Target &target);

/// The architectures of the DCU.
std::vector<Target> dcuTargets();

/// Looks up a gfx name (a `:feature` suffix is ignored), a DCU product name or `sm_XX`.
std::optional<Target> findTarget(llvm::StringRef name);

/// The names to offer in help and in "did you mean".
std::vector<std::string> targetNames();

} // namespace dcu
