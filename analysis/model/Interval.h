#pragma once

#include <algorithm>
#include <cstdint>

namespace dcu {

/// The integers from `low` to `high`. An end at `Infinity` or its negative is no bound.
/// Operations give every value that C could, and exactly C's value on single points.
struct Interval {
  static constexpr int64_t Infinity = int64_t{1} << 62;

  int64_t low = -Infinity;
  int64_t high = Infinity;

  static Interval point(int64_t value) { return {value, value}; }
  bool isPoint() const { return low == high && isBounded(); }
  bool isBounded() const { return low > -Infinity && high < Infinity; }
  bool contains(int64_t value) const { return low <= value && value <= high; }
  bool within(Interval other) const { return low >= other.low && high <= other.high; }
  bool operator==(const Interval &) const = default;
};

inline Interval hull(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval operator+(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
/// Truncating; unbounded when the divisor can only be zero.
Interval operator/(Interval a, Interval b);
Interval operator%(Interval a, Interval b);
Interval operator&(Interval a, Interval b);
Interval operator|(Interval a, Interval b);
Interval operator^(Interval a, Interval b);
Interval powerOfTwo(Interval exponent);
Interval logarithm(Interval value);

} // namespace dcu
