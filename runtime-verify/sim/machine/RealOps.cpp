#include "runtime-verify/sim/machine/Vectorize.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/ErrorHandling.h"

#include <cmath>
#include <type_traits>

namespace dcu::sim {
namespace {

constexpr uint64_t HalfFractionBits = 10;

const llvm::fltSemantics &narrowFormat(uint64_t fractionBits) {
  return fractionBits == HalfFractionBits ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat();
}

uint32_t halfToFloat(uint32_t half) {
  const uint32_t magnitude = (half & 0x7fff) << 13;
  // Scaling moves the exponent's bias, and normalises a subnormal number.
  const auto finite = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
  return (half & 0x8000) << 16 | ((half & 0x7c00) == 0x7c00 ? magnitude | 0x7f800000 : finite);
}

/// Drops the low `count` bits, rounding to nearest and ties to even.
uint32_t roundOff(uint32_t bits, unsigned count) {
  return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

uint32_t floatToHalf(uint32_t bits) {
  const uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
  const auto size = std::bit_cast<float>(magnitude);
  if (!(size < 65520))
    return sign | (std::isnan(size) ? 0x7e00 : 0x7c00);
  // The last place of 0.5 is worth the smallest subnormal half, so the sum does the rounding.
  if (size < 0x1p-14F)
    return sign | (std::bit_cast<uint32_t>(size + 0.5F) & 0x7ff);
  return sign | roundOff(magnitude - (112U << 23), 13);
}

uint32_t floatToBfloat(uint32_t bits) {
  return std::isnan(std::bit_cast<float>(bits)) ? bits >> 16 | 0x40 : roundOff(bits, 16);
}

template <typename Real> struct Ops {
  using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
  using Other = std::conditional_t<sizeof(Real) == 4, double, float>;

  static Real value(uint64_t bits) { return std::bit_cast<Real>(static_cast<Bits>(bits)); }
  static uint64_t bits(Real real) { return std::bit_cast<Bits>(real); }

  static bool compare(Operands x) {
    const Real a = value(x.a), b = value(x.b);
    const uint64_t ordered = uint64_t{a == b} | uint64_t{a > b} << 1 | uint64_t{a < b} << 2;
    return ((ordered ? ordered : 8) & x.detail) != 0;
  }

  static uint64_t toSigned(Operands x) {
    const Real real = value(x.a);
    const uint64_t limit = 1ULL << (x.detail - 1);
    if (std::isnan(real))
      return 0;
    if (real >= static_cast<Real>(limit))
      return limit - 1;
    if (real <= -static_cast<Real>(limit))
      return limit;
    return static_cast<int64_t>(real) & lowBits(x.detail);
  }

  static uint64_t toUnsigned(Operands x) {
    const Real real = value(x.a);
    if (real >= static_cast<Real>(lowBits(x.detail)))
      return lowBits(x.detail);
    return real > 0 ? static_cast<uint64_t>(real) : 0;
  }

  static uint64_t toNarrow(Operands x) {
    llvm::APFloat real(value(x.a));
    bool inexact = false;
    real.convert(narrowFormat(x.detail), llvm::APFloat::rmNearestTiesToEven, &inexact);
    return real.bitcastToAPInt().getZExtValue();
  }

  static LaneOp find(RealOp op) {
    switch (op) {
    case RealOp::Add:
      return wholeWave([](Operands x) { return bits(value(x.a) + value(x.b)); });
    case RealOp::Subtract:
      return wholeWave([](Operands x) { return bits(value(x.a) - value(x.b)); });
    case RealOp::Multiply:
      return wholeWave([](Operands x) { return bits(value(x.a) * value(x.b)); });
    case RealOp::Divide:
      return wholeWave([](Operands x) { return bits(value(x.a) / value(x.b)); });
    case RealOp::MultiplyAdd:
      return wholeWave(
          [](Operands x) { return bits(std::fma(value(x.a), value(x.b), value(x.c))); });
    case RealOp::Min:
      return laneByLane([](Operands x) { return bits(std::fmin(value(x.a), value(x.b))); });
    case RealOp::Max:
      return laneByLane([](Operands x) { return bits(std::fmax(value(x.a), value(x.b))); });
    case RealOp::Compare:
      return wholeWave([](Operands x) { return compare(x); });
    case RealOp::IsInClass:
      return laneByLane([](Operands x) {
        return (static_cast<uint64_t>(llvm::APFloat(value(x.a)).classify()) & x.detail) != 0;
      });
    case RealOp::ToOtherPrecision:
      return wholeWave([](Operands x) { return Ops<Other>::bits(value(x.a)); });
    case RealOp::FromSigned:
      return wholeWave([](Operands x) { return bits(signExtend(x.a, x.detail)); });
    case RealOp::FromUnsigned:
      return laneByLane([](Operands x) { return bits(x.a); });
    case RealOp::ToSigned:
      return laneByLane([](Operands x) { return toSigned(x); });
    case RealOp::ToUnsigned:
      return laneByLane([](Operands x) { return toUnsigned(x); });
    case RealOp::FromNarrow:
      return wholeWave(
          [](Operands x) { return x.detail == HalfFractionBits ? halfToFloat(x.a) : x.a << 16; });
    case RealOp::ToNarrow:
      if constexpr (std::is_same_v<Real, float>)
        return wholeWave([](Operands x) {
          return x.detail == HalfFractionBits ? floatToHalf(x.a) : floatToBfloat(x.a);
        });
      else
        return laneByLane([](Operands x) { return toNarrow(x); });
    }
    llvm_unreachable("a real operation with no implementation");
  }
};

} // namespace

LaneOp realOp(RealOp op, bool isDouble) {
  return isDouble ? Ops<double>::find(op) : Ops<float>::find(op);
}

} // namespace dcu::sim
