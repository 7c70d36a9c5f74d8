#include "analysis/model/Interval.h"

#include "llvm/Support/MathExtras.h"
#include <bit>
#include <cstdlib>

namespace dcu {
namespace {

constexpr int64_t Infinity = Interval::Infinity;

int64_t saturatingProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? Infinity : -Infinity;
  return std::clamp(product, -Infinity, Infinity);
}

/// A bound that saturated on the far side still has to be a true bound.
Interval bounded(int64_t low, int64_t high) {
  return {std::clamp(low, -Infinity, Infinity - 1), std::clamp(high, -Infinity + 1, Infinity)};
}

int64_t quotientBound(int64_t a, int64_t b) {
  return std::abs(a) == Infinity ? ((a < 0) == (b < 0) ? Infinity : -Infinity) : a / b;
}

Interval divideByOneSign(Interval a, Interval b) {
  const auto [low, high] =
      std::minmax({quotientBound(a.low, b.low), quotientBound(a.low, b.high),
                   quotientBound(a.high, b.low), quotientBound(a.high, b.high)});
  return {low, high};
}

/// `lows` is the result of a bit operation for the lows of `a` and `b`. The other results have the
/// same bits above the highest that changes within either.
Interval withSameHighBits(Interval a, Interval b, int64_t lows) {
  if (a.isPoint() && b.isPoint())
    return Interval::point(lows);
  if (a.low < 0 || b.low < 0)
    return {};
  if (a.high == Infinity || b.high == Infinity)
    return {0, Infinity};
  const auto changing = static_cast<uint64_t>((a.low ^ a.high) | (b.low ^ b.high));
  const int64_t open = (int64_t{1} << std::bit_width(changing)) - 1;
  return bounded(lows & ~open, lows | open);
}

} // namespace

Interval operator+(Interval a, Interval b) {
  return bounded(a.low == -Infinity || b.low == -Infinity ? -Infinity : a.low + b.low,
                 a.high == Infinity || b.high == Infinity ? Infinity : a.high + b.high);
}

Interval operator*(Interval a, Interval b) {
  // Most factors are the coefficients of a sum.
  if (b.low == b.high) {
    const int64_t first = saturatingProduct(a.low, b.low);
    const int64_t last = saturatingProduct(a.high, b.low);
    return b.low < 0 ? bounded(last, first) : bounded(first, last);
  }
  const auto [low, high] =
      std::minmax({saturatingProduct(a.low, b.low), saturatingProduct(a.low, b.high),
                   saturatingProduct(a.high, b.low), saturatingProduct(a.high, b.high)});
  return bounded(low, high);
}

Interval operator/(Interval a, Interval b) {
  const Interval positive{std::max<int64_t>(b.low, 1), b.high};
  const Interval negative{b.low, std::min<int64_t>(b.high, -1)};
  if (b.high > 0 && b.low < 0)
    return hull(divideByOneSign(a, positive), divideByOneSign(a, negative));
  if (b.high > 0)
    return divideByOneSign(a, positive);
  return b.low < 0 ? divideByOneSign(a, negative) : Interval{};
}

Interval operator%(Interval a, Interval b) {
  if (b == Interval::point(0))
    return {};
  if (b.isPoint() && a.isBounded() && a.low / b.low == a.high / b.low)
    return {a.low % b.low, a.high % b.low};
  const int64_t divisor = std::max(std::abs(b.low), std::abs(b.high));
  const int64_t largest = divisor == Infinity ? Infinity : divisor - 1;
  return {std::max(std::min<int64_t>(a.low, 0), -largest),
          std::min(std::max<int64_t>(a.high, 0), largest)};
}

Interval operator&(Interval a, Interval b) {
  if (a.isPoint() && b.isPoint())
    return Interval::point(a.low & b.low);
  if (a.low < 0 && b.low < 0)
    return {};
  return {0, std::min(a.low < 0 ? Infinity : a.high, b.low < 0 ? Infinity : b.high)};
}

Interval operator|(Interval a, Interval b) { return withSameHighBits(a, b, a.low | b.low); }

Interval operator^(Interval a, Interval b) { return withSameHighBits(a, b, a.low ^ b.low); }

Interval logarithm(Interval value) {
  const auto bits = [](int64_t number) {
    return int64_t{llvm::Log2_64_Ceil(std::max<int64_t>(number, 1))};
  };
  return {bits(value.low), bits(value.high)};
}

Interval powerOfTwo(Interval exponent) {
  const auto power = [](int64_t bits) { return int64_t{1} << std::clamp<int64_t>(bits, 0, 62); };
  return bounded(power(exponent.low), power(exponent.high));
}

} // namespace dcu
