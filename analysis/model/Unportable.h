#pragma once

#include "analysis/model/Place.h"

namespace dcu {

/// Code that is compiled for the target, and is written for NVIDIA's.
struct Unportable {
  enum class Kind {
    Assembly,
    Name,
    Header,
    NarrowMask,
    DeviceLaunch,
    DroppedArm, ///< A test of `__CUDA_ARCH__` leaves out work, and nothing takes its place.
    HostArm,    ///< Such a test gives the device the code that is meant for the host.
  };

  Kind kind = Kind::Name;
  Place place;
  /// The instruction, name or header.
  std::string name;
  std::string replacement;
  /// The first that reaches it; empty for a header.
  std::string kernel;
  Place cause;
  /// The macro of the user's that would leave it out, if there is one.
  std::string leftOutBy;
};

} // namespace dcu
