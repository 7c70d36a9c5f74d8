#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace dcu::sim {

constexpr unsigned MaxLanes = 64;

/// One bit for each lane of a wave; lane 0 is the lowest.
using LaneMask = uint64_t;

constexpr uint64_t lowBits(uint64_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

inline unsigned firstLane(LaneMask mask) { return std::countr_zero(mask); }
inline unsigned laneCount(LaneMask mask) { return std::popcount(mask); }

template <typename Visit> void forEachLane(LaneMask mask, Visit visit) {
  if (mask == lowBits(MaxLanes)) {
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < MaxLanes; ++lane)
      visit(lane);
    return;
  }
  for (; mask; mask &= mask - 1)
    visit(firstLane(mask));
}

/// Copies the first of a wave's values to the others.
void broadcast(uint64_t *values);

/// One scalar in every lane, as its bits, zero-extended. A value that is the same in all lanes is
/// stored and computed once.
class Register {
public:
  bool isUniform() const { return state != State::Varying; }
  uint64_t at(unsigned lane) const { return values[isUniform() ? 0 : lane]; }

  void setUniform(uint64_t value) {
    values[0] = value;
    state = State::FirstLaneOnly;
  }

  /// All lanes, to read.
  const uint64_t *lanes() {
    if (state == State::FirstLaneOnly) {
      broadcast(values);
      state = State::Broadcast;
    }
    return values;
  }

  /// All lanes, to write. Those that are not written hold nothing of use.
  uint64_t *overwrite() {
    state = State::Varying;
    return values;
  }

  /// All lanes, to write. Those that are not written keep their values.
  uint64_t *update() {
    lanes();
    return overwrite();
  }

private:
  enum class State { FirstLaneOnly, Broadcast, Varying };

  alignas(64) uint64_t values[MaxLanes] = {};
  State state = State::Broadcast;
};

} // namespace dcu::sim
