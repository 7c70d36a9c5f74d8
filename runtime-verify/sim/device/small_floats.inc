// What the bundled headers leave undefined for the 16-bit floating-point types, whose names and
// layouts these mirror.

#define SMALL_CONVERSION(T, name, Number, number)                                                  \
  T __##number##2##name(Number value) { return {decltype(T::value)(value)}; }
#define SMALL_ATOMIC(T, ...)                                                                       \
  T atomicAdd(T *address, T more) {                                                                \
    return changeAtomically(address, [=](T old) { return T{__VA_ARGS__}; });                       \
  }                                                                                                \
  T unsafeAtomicAdd(T *address, T more) { return atomicAdd(address, more); }

#define SMALL_FLOAT(T, T2, name, Native)                                                           \
  struct T {                                                                                       \
    Native value;                                                                                  \
  };                                                                                               \
  struct alignas(4) T2 {                                                                           \
    T x, y;                                                                                        \
  };                                                                                               \
  namespace dcu_sim {                                                                              \
  SMALL_ATOMIC(T, old.value + more.value)                                                          \
  SMALL_ATOMIC(T2, {old.x.value + more.x.value}, {old.y.value + more.y.value})                     \
  SMALL_CONVERSION(T, name, float, float)                                                          \
  SMALL_CONVERSION(T, name, int, int)                                                              \
  SMALL_CONVERSION(T, name, Word, uint)                                                            \
  SMALL_CONVERSION(T, name, short, short)                                                          \
  SMALL_CONVERSION(T, name, unsigned short, ushort)                                                \
  SMALL_CONVERSION(T, name, long long, ll)                                                         \
  SMALL_CONVERSION(T, name, Wide, ull)                                                             \
  }

SMALL_FLOAT(__half, __half2, half, _Float16)
SMALL_FLOAT(__hip_bfloat16, __hip_bfloat162, bfloat16, __bf16)
