#pragma once

#include "runtime-verify/sim/machine/LaneOps.h"

namespace dcu::sim {

/// Compiles `Loop` once for each generation of vector instructions, and picks the best that this
/// processor has, so that one binary is quick everywhere.
template <typename Loop, typename Result, typename... Arguments> class Vectorized {
public:
  static auto best() {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
      return &withAvx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      return &withAvx2;
#endif
    return &portable;
  }

private:
  [[gnu::flatten]] static Result portable(Arguments... arguments) { return Loop{}(arguments...); }
#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,fma")]] static Result withAvx2(Arguments... arguments) {
    return Loop{}(arguments...);
  }
  [[gnu::flatten, gnu::target("avx512f,avx512dq,avx512vl,fma")]] static Result
  withAvx512(Arguments... arguments) {
    return Loop{}(arguments...);
  }
#endif
};

/// The operands of one lane.
struct Operands {
  uint64_t a, b, c, detail;
};

/// A `LaneOp` that runs `Function`, a lambda from `Operands`, on one lane at a time.
template <typename Function> LaneOp laneByLane(Function) {
  return {[](uint64_t a, uint64_t b, uint64_t c, uint64_t detail) -> uint64_t {
    return Function{}(Operands{a, b, c, detail});
  }};
}

template <typename Function> struct OverWave {
  void operator()(uint64_t *__restrict result, const uint64_t *a, const uint64_t *b,
                  const uint64_t *c, uint64_t detail) const {
    for (unsigned lane = 0; lane < MaxLanes; ++lane)
      result[lane] = Function{}(Operands{a[lane], b[lane], c[lane], detail});
  }
};

/// A `LaneOp` that also runs `Function` on a whole wave with vector instructions.
template <typename Function> LaneOp wholeWave(Function function) {
  using Input = const uint64_t *;
  return {laneByLane(function).one,
          Vectorized<OverWave<Function>, void, uint64_t *, Input, Input, Input, uint64_t>::best()};
}

inline int64_t signExtend(uint64_t value, uint64_t bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

} // namespace dcu::sim
