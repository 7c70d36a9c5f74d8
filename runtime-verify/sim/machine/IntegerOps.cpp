#include "runtime-verify/sim/machine/Vectorize.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace dcu::sim {
namespace {

uint64_t wrap(uint64_t value, Operands x) { return value & (~0ULL >> (64 - x.detail)); }
int64_t signedA(Operands x) { return signExtend(x.a, x.detail); }
int64_t signedB(Operands x) { return signExtend(x.b, x.detail); }

// A GPU does not trap on a division by zero. Here the divisor then counts as 1.

/// Exact for 32 bits, and unlike integer division it has vector instructions.
int64_t narrowQuotient(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<double>(a) / static_cast<double>(b ? b : 1));
}

uint64_t wideQuotient(uint64_t a, uint64_t b) { return b ? a / b : a; }

uint64_t wideSignedQuotient(Operands x) {
  return signedB(x) == -1 ? -x.a : signedA(x) / (x.b ? signedB(x) : 1);
}

LaneOp division(IntegerOp op, bool isNarrow) {
  switch (op) {
  case IntegerOp::DivideUnsigned:
    return isNarrow ? wholeWave([](Operands x) { return narrowQuotient(x.a, x.b); })
                    : laneByLane([](Operands x) { return wideQuotient(x.a, x.b); });
  case IntegerOp::RemainderUnsigned:
    return isNarrow ? wholeWave([](Operands x) { return x.a - narrowQuotient(x.a, x.b) * x.b; })
                    : laneByLane([](Operands x) { return x.a - wideQuotient(x.a, x.b) * x.b; });
  case IntegerOp::DivideSigned:
    if (isNarrow)
      return wholeWave([](Operands x) { return wrap(narrowQuotient(signedA(x), signedB(x)), x); });
    return laneByLane([](Operands x) { return wrap(wideSignedQuotient(x), x); });
  default:
    if (isNarrow)
      return wholeWave(
          [](Operands x) { return wrap(x.a - narrowQuotient(signedA(x), signedB(x)) * x.b, x); });
    return laneByLane([](Operands x) { return wrap(x.a - wideSignedQuotient(x) * x.b, x); });
  }
}

/// The hardware looks only at the low bits of a shift's count.
uint64_t shiftCount(Operands x) { return x.b & (x.detail > 32 ? 63 : 31); }

uint64_t funnelLeft(Operands x) {
  const uint64_t count = x.c % x.detail;
  return count ? wrap(x.a << count | x.b >> (x.detail - count), x) : x.a;
}

uint64_t funnelRight(Operands x) {
  const uint64_t count = x.c % x.detail;
  return count ? wrap(x.b >> count | x.a << (x.detail - count), x) : x.b;
}

struct Within {
  LaneMask operator()(const uint64_t *values, uint64_t first, uint64_t span) const {
    LaneMask mask = 0;
    for (uint64_t lane = 0; lane < MaxLanes; ++lane)
      mask |= LaneMask{values[lane] - first <= span} << lane;
    return mask;
  }
};

struct MaskedCopy {
  void operator()(uint64_t *__restrict to, const uint64_t *from, LaneMask mask) const {
    for (uint64_t lane = 0; lane < MaxLanes; ++lane) {
      const uint64_t take = -(mask >> lane & 1);
      to[lane] = (from[lane] & take) | (to[lane] & ~take);
    }
  }
};

struct Broadcast {
  void operator()(uint64_t *values) const { std::fill_n(values, MaxLanes, uint64_t{values[0]}); }
};

} // namespace

void broadcast(uint64_t *values) {
  static const auto best = Vectorized<Broadcast, void, uint64_t *>::best();
  best(values);
}

LaneOp integerOp(IntegerOp op, unsigned bits) {
  switch (op) {
  case IntegerOp::Add:
    return wholeWave([](Operands x) { return wrap(x.a + x.b, x); });
  case IntegerOp::Subtract:
    return wholeWave([](Operands x) { return wrap(x.a - x.b, x); });
  case IntegerOp::Multiply:
    return wholeWave([](Operands x) { return wrap(x.a * x.b, x); });
  case IntegerOp::DivideUnsigned:
  case IntegerOp::DivideSigned:
  case IntegerOp::RemainderUnsigned:
  case IntegerOp::RemainderSigned:
    return division(op, bits <= 32);
  case IntegerOp::ShiftLeft:
    return wholeWave([](Operands x) { return wrap(x.a << shiftCount(x), x); });
  case IntegerOp::ShiftRightUnsigned:
    return wholeWave([](Operands x) { return x.a >> shiftCount(x); });
  case IntegerOp::ShiftRightSigned:
    return wholeWave([](Operands x) { return wrap(signedA(x) >> shiftCount(x), x); });
  case IntegerOp::And:
    return wholeWave([](Operands x) { return x.a & x.b; });
  case IntegerOp::Or:
    return wholeWave([](Operands x) { return x.a | x.b; });
  case IntegerOp::Xor:
    return wholeWave([](Operands x) { return x.a ^ x.b; });
  case IntegerOp::Equal:
    return wholeWave([](Operands x) { return x.a == x.b; });
  case IntegerOp::NotEqual:
    return wholeWave([](Operands x) { return x.a != x.b; });
  case IntegerOp::LessUnsigned:
    return wholeWave([](Operands x) { return x.a < x.b; });
  case IntegerOp::LessSigned:
    return wholeWave([](Operands x) { return signedA(x) < signedB(x); });
  case IntegerOp::AtMostUnsigned:
    return wholeWave([](Operands x) { return x.a <= x.b; });
  case IntegerOp::AtMostSigned:
    return wholeWave([](Operands x) { return signedA(x) <= signedB(x); });
  case IntegerOp::MinUnsigned:
    return laneByLane([](Operands x) { return std::min(x.a, x.b); });
  case IntegerOp::MinSigned:
    return laneByLane([](Operands x) { return signedA(x) < signedB(x) ? x.a : x.b; });
  case IntegerOp::MaxUnsigned:
    return laneByLane([](Operands x) { return std::max(x.a, x.b); });
  case IntegerOp::MaxSigned:
    return laneByLane([](Operands x) { return signedA(x) > signedB(x) ? x.a : x.b; });
  case IntegerOp::Select:
    return wholeWave([](Operands x) { return x.a ? x.b : x.c; });
  case IntegerOp::SignExtend:
    return wholeWave([](Operands x) { return signedA(x); });
  case IntegerOp::Index:
    return wholeWave([](Operands x) { return x.a + x.b * x.detail; });
  case IntegerOp::Absolute:
    return laneByLane([](Operands x) { return signedA(x) < 0 ? wrap(-x.a, x) : x.a; });
  case IntegerOp::CountOnes:
    return laneByLane([](Operands x) { return std::popcount(x.a); });
  case IntegerOp::LeadingZeros:
    return laneByLane([](Operands x) { return std::countl_zero(x.a) - (64 - x.detail); });
  case IntegerOp::TrailingZeros:
    return laneByLane([](Operands x) { return x.a ? std::countr_zero(x.a) : x.detail; });
  case IntegerOp::ReverseBits:
    return laneByLane([](Operands x) { return llvm::reverseBits(x.a) >> (64 - x.detail); });
  case IntegerOp::ReverseBytes:
    return laneByLane([](Operands x) { return llvm::byteswap(x.a) >> (64 - x.detail); });
  case IntegerOp::FunnelLeft:
    return laneByLane([](Operands x) { return funnelLeft(x); });
  case IntegerOp::FunnelRight:
    return laneByLane([](Operands x) { return funnelRight(x); });
  case IntegerOp::IncrementWrapping:
    return laneByLane([](Operands x) { return x.a >= x.b ? 0 : x.a + 1; });
  case IntegerOp::DecrementWrapping:
    return laneByLane([](Operands x) { return x.a == 0 || x.a > x.b ? x.b : x.a - 1; });
  }
  llvm_unreachable("an integer operation with no implementation");
}

MaskOps maskOps() {
  return {Vectorized<Within, LaneMask, const uint64_t *, uint64_t, uint64_t>::best(),
          Vectorized<MaskedCopy, void, uint64_t *, const uint64_t *, LaneMask>::best()};
}

} // namespace dcu::sim
