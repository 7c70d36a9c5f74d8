// Barriers, votes, shuffles and atomics.

namespace dcu_sim {

void __syncthreads() { __sim_barrier(); }
int __syncthreads_count(int predicate) {
  __sim_vote(predicate);
  __sim_barrier();
  return __sim_special(Votes);
}
int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
void __syncwarp(Wide) {}
void __threadfence_block() {}
void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __threadfence_system() { __threadfence(); }
void __nanosleep(Word) {}
long clock() { return __sim_special(Clock); }
long long clock64() { return clock(); }
long long wall_clock64() { return clock(); }
void __trap() { __builtin_trap(); }
void __brkpt() { __builtin_trap(); }
void abort() { __builtin_trap(); }
void __assert_fail(const char *, const char *, Word, const char *) { __sim_assertion_failed(); }

Word __lane_id() { return __sim_special(Lane); }
Word __smid() { return 0; }
Wide __lanemask_eq() { return 1ULL << __lane_id(); }
Wide __lanemask_lt() { return __lanemask_eq() - 1; }
Wide __lanemask_gt() {
  return ~(__lanemask_eq() | __lanemask_lt()) & ~0ULL >> (64 - __sim_special(WaveSize));
}
Wide __activemask() { return __sim_ballot(true); }
Wide __ballot(int predicate) { return __sim_ballot(predicate); }
Wide __ballot64(int predicate) { return __sim_ballot(predicate); }
Wide __ballot_sync(Wide mask, int predicate) { return __sim_ballot(predicate) & mask; }
int __any(int predicate) { return __sim_ballot(predicate) != 0; }
int __all(int predicate) { return __sim_ballot(!predicate) == 0; }
int __any_sync(Wide mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
int __all_sync(Wide mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

static Wide lanesHolding(Wide bits) {
  Wide alike = 0;
  for (Wide left = __activemask(); left; left &= left - 1)
    alike |= (left & -left) * (readLane(bits, __builtin_ctzll(left)) == bits);
  return alike;
}

template <class T, class Join> static T reduce(Wide mask, T value, Join join) {
  T total{};
  bool started = false;
  for (Wide left = __activemask(); left; left &= left - 1) {
    const T other = readLane(value, __builtin_ctzll(left));
    if (mask & left & -left) {
      total = started ? join(total, other) : other;
      started = true;
    }
  }
  return total;
}

#define REDUCTION(T, name, joined)                                                                 \
  T __reduce_##name##_sync(Wide mask, T value) {                                                   \
    return reduce(mask, value, [](T a, T b) { return joined; });                                   \
  }
#define REDUCTIONS(T)                                                                              \
  REDUCTION(T, add, a + b)                                                                         \
  REDUCTION(T, min, b < a ? b : a)                                                                 \
  REDUCTION(T, max, a < b ? b : a)                                                                 \
  REDUCTION(T, and, a & b)                                                                         \
  REDUCTION(T, or, a | b)                                                                          \
  REDUCTION(T, xor, a ^ b)
REDUCTIONS(int)
REDUCTIONS(Word)

#define MATCHES(T)                                                                                 \
  Wide __match_any(T value) { return lanesHolding(bitsAs<Wide>(value)); }                          \
  Wide __match_any_sync(Wide mask, T value) { return __match_any(value) & mask; }                  \
  Wide __match_all_sync(Wide mask, T value, int *agreed) {                                         \
    *agreed = __match_any_sync(mask, value) == (__activemask() & mask);                            \
    return *agreed ? mask : 0;                                                                     \
  }                                                                                                \
  Wide __match_all(T value, int *agreed) { return __match_all_sync(__activemask(), value, agreed); }

// Where the sign does not matter, one definition serves every integer of its width.
MATCHES(int)
MATCHES(long long)
MATCHES(float)
MATCHES(double)
SHUFFLES(int)
SHUFFLES(long long)
SHUFFLES(float)
SHUFFLES(double)

#define ATOMIC(T, name, operation)                                                                 \
  T name(T *address, T value) { return __atomic_fetch_##operation(address, value, 0); }
#define EXCHANGES(T)                                                                               \
  T atomicExch(T *address, T value) {                                                              \
    T old;                                                                                         \
    __atomic_exchange(address, &value, &old, 0);                                                   \
    return old;                                                                                    \
  }                                                                                                \
  T atomicCAS(T *address, T expected, T value) {                                                   \
    __atomic_compare_exchange(address, &expected, &value, false, 0, 0);                            \
    return expected;                                                                               \
  }
#define EXTREMES(T) ATOMIC(T, atomicMin, min) ATOMIC(T, atomicMax, max)
#define ATOMICS(T) ATOMIC(T, atomicAdd, add) ATOMIC(T, atomicSub, sub) EXTREMES(T) EXCHANGES(T)
#define BIT_ATOMICS(T) ATOMIC(T, atomicAnd, and) ATOMIC(T, atomicOr, or) ATOMIC(T, atomicXor, xor)
ATOMICS(int)
ATOMICS(long long)
ATOMICS(float)
ATOMICS(double)
BIT_ATOMICS(int)
BIT_ATOMICS(long long)
EXTREMES(Word)
EXTREMES(Wide)
EXCHANGES(unsigned short)
ATOMIC(float, unsafeAtomicAdd, add)
ATOMIC(double, unsafeAtomicAdd, add)
ATOMIC(float, safeAtomicAdd, add)
ATOMIC(double, safeAtomicAdd, add)
void atomicAddNoRet(float *address, float value) { atomicAdd(address, value); }
Word atomicInc(Word *address, Word limit) {
  return changeAtomically(address, [=](Word old) { return old >= limit ? 0 : old + 1; });
}
Word atomicDec(Word *address, Word limit) {
  return changeAtomically(address, [=](Word old) { return !old || old > limit ? limit : old - 1; });
}

} // namespace dcu_sim
