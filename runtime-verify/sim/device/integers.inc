// Integer functions, and those that work on bits or bytes.

namespace dcu_sim {

void *memcpy(void *to, const void *from, Size bytes) { return __builtin_memcpy(to, from, bytes); }
void *memset(void *to, int byte, Size bytes) { return __builtin_memset(to, byte, bytes); }

int abs(int x) { return __builtin_elementwise_abs(x); }
long long abs(long long x) { return __builtin_elementwise_abs(x); }
long labs(long x) { return __builtin_elementwise_abs(x); }
long long llabs(long long x) { return __builtin_elementwise_abs(x); }

int __mulhi(int a, int b) { return static_cast<long long>(a) * b >> 32; }
Word __umulhi(Word a, Word b) { return Wide(a) * b >> 32; }
Wide __umul64hi(Wide a, Wide b) {
  const Wide aLow = Word(a), aHigh = a >> 32, bLow = Word(b), bHigh = b >> 32;
  const Wide middle = aHigh * bLow + (aLow * bLow >> 32);
  return aHigh * bHigh + (middle >> 32) + ((aLow * bHigh + Word(middle)) >> 32);
}
long long __mul64hi(long long a, long long b) {
  return __umul64hi(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}
int __hadd(int a, int b) { return (static_cast<long long>(a) + b) >> 1; }
int __rhadd(int a, int b) { return (static_cast<long long>(a) + b + 1) >> 1; }
Word __uhadd(Word a, Word b) { return (Wide(a) + b) >> 1; }
Word __urhadd(Word a, Word b) { return (Wide(a) + b + 1) >> 1; }
Word __sad(int a, int b, Word sum) { return sum + (a < b ? Word(b) - a : Word(a) - b); }
Word __usad(Word a, Word b, Word sum) { return sum + (a < b ? b - a : a - b); }

int __popc(Word x) { return __builtin_popcount(x); }
int __popcll(Wide x) { return __builtin_popcountll(x); }
int __clz(int x) { return __builtin_clzg(Word(x), 32); }
int __clzll(long long x) { return __builtin_clzg(Wide(x), 64); }
int __ffs(int x) { return __builtin_ffs(x); }
int __ffsll(long long x) { return __builtin_ffsll(x); }
Word __brev(Word x) { return __builtin_bitreverse32(x); }
Wide __brevll(Wide x) { return __builtin_bitreverse64(x); }

static Wide joined(Word low, Word high) { return Wide(high) << 32 | low; }
static Word clamped(Word shift) { return shift < 32 ? shift : 32; }
Word __funnelshift_l(Word low, Word high, Word by) { return joined(low, high) << (by & 31) >> 32; }
Word __funnelshift_lc(Word low, Word high, Word by) { return joined(low, high) << clamped(by) >> 32; }
Word __funnelshift_r(Word low, Word high, Word by) { return joined(low, high) >> (by & 31); }
Word __funnelshift_rc(Word low, Word high, Word by) { return joined(low, high) >> clamped(by); }
Word __byte_perm(Word low, Word high, Word selector) {
  Word result = 0;
  for (int byte = 0; byte < 4; ++byte)
    result |= Word(Byte(joined(low, high) >> 8 * (selector >> 4 * byte & 7))) << 8 * byte;
  return result;
}
Word __bitextract_u32(Word value, Word offset, Word width) {
  return value >> (offset & 31) & ((1U << (width & 31)) - 1);
}
Word __bitinsert_u32(Word into, Word bits, Word offset, Word width) {
  const Word field = ((1U << (width & 31)) - 1) << (offset & 31);
  return (into & ~field) | (bits << (offset & 31) & field);
}

template <class Part> static int dotOfBytes(Word a, Word b) {
  int sum = 0;
  for (int shift = 0; shift < 32; shift += 8)
    sum += Part(a >> shift) * Part(b >> shift);
  return sum;
}
int __dp4a(int a, int b, int sum) { return sum + dotOfBytes<signed char>(a, b); }
Word __dp4a(Word a, Word b, Word sum) { return sum + dotOfBytes<Byte>(a, b); }

int __float_as_int(float x) { return bitsAs<int>(x); }
Word __float_as_uint(float x) { return bitsAs<Word>(x); }
float __int_as_float(int x) { return bitsAs<float>(x); }
float __uint_as_float(Word x) { return bitsAs<float>(x); }
long long __double_as_longlong(double x) { return bitsAs<long long>(x); }
double __longlong_as_double(long long x) { return bitsAs<double>(x); }
int __double2hiint(double x) { return bitsAs<Wide>(x) >> 32; }
int __double2loint(double x) { return bitsAs<Wide>(x); }
double __hiloint2double(int high, int low) { return bitsAs<double>(joined(low, high)); }

} // namespace dcu_sim
