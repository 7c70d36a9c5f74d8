#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace dcu::agreement {

/// A program of one kernel and its launch, which may or may not overrun an array.
///
/// The kernel is `k(float *data, float *out, int w, int h, int d)`; `out` has one element. The
/// generator does not know whether the program is right: only a run tells.
struct Generated {
  std::string kernel;
  /// The function that allocates and launches. Its sizes are constants or parameters.
  std::string host;

  // What `host` does when its sizes are `sizes`.
  std::array<int, 3> sizes{1, 1, 1};
  std::array<int64_t, 3> grid{1, 1, 1};
  std::array<int64_t, 3> block{1, 1, 1};
  int64_t dynamicSharedBytes = 0;
  int64_t elements = 0;
  /// How far into its allocation `data` points.
  int64_t skipped = 0;

  /// The axes whose size is a parameter, while the grid's side is a constant.
  std::array<bool, 3> gridIgnoresInput{};
};

/// With `enlarged`, the same program is tried with sizes of over 1000 on those axes.
Generated generate(unsigned seed, std::array<bool, 3> enlarged = {});

} // namespace dcu::agreement
