// One thread's view: the same C++ has to give the same values on the host and in the simulator.

#include "runtime-verify/sim/machine/LaneOps.h"
#include "test/sim/Simulate.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <numeric>

namespace dcu::sim {
namespace {

using Bits = unsigned long long;

/// Compiles the code here, and keeps its text as `Source`.
#define ON_BOTH_SIDES(...)                                                                         \
  __VA_ARGS__                                                                                      \
  constexpr const char *Source = #__VA_ARGS__;

/// Compares `compute(a, b)` over edge values and random ones, with each lane's own operands and
/// with one of them uniform.
void expectSameAsHost(const std::string &source, Bits (*compute)(Bits, Bits)) {
  const Bits edges[] = {0, 1, 2, 31, 255, 0x7fffffff, 0x80000000, 0xffffffff, 1ULL << 63, ~0ULL};
  std::vector<Bits> a, b;
  for (const Bits first : edges)
    for (const Bits second : edges) {
      a.push_back(first);
      b.push_back(second);
    }
  for (std::mt19937_64 random(a.size()); a.size() < 1000;) {
    a.push_back(random());
    b.push_back(random() >> a.size() % 64);
  }
  std::vector<Bits> out(a.size()), expected;
  for (size_t at = 0; at < a.size(); ++at)
    expected.push_back(compute(a[at], b[at]) + compute(a[at / 100], b[at / 100]));
  ASSERT_EQ(simulate("using Bits = unsigned long long;\n"
                     "#pragma clang force_cuda_host_device begin\n" +
                         source + R"(
    #pragma clang force_cuda_host_device end
    __global__ void k(const Bits *a, const Bits *b, Bits *out) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      out[i] = compute(a[i], b[i]) + compute(a[blockIdx.x], b[blockIdx.x]);
    })",
                     shape(10, 100), a, b, out),
            "");
  EXPECT_EQ(out, expected);
}

// clang-format off
namespace integers {
ON_BOTH_SIDES(
template <class T> Bits mix(Bits first, Bits second) {
  const T a = T(first), b = T(second), divisor = b == 0 || b == T(-1) ? 7 : b;
  const unsigned shift = second % (8 * sizeof(T));
  const T results[] = {T(first + second), T(first - second), T(first * second), T(a / divisor),
                       T(a % divisor), T(first << shift), T(a >> shift), T(a & b), T(a | b),
                       T(a ^ b), a < b, a <= b, a > b, a >= b, a == b, a != b};
  Bits hash = 0;
  for (const T result : results) hash = hash * 1000003 + Bits(result);
  return hash;
}
Bits compute(Bits a, Bits b) {
  return mix<signed char>(a, b) + 3 * mix<unsigned short>(a, b) + 5 * mix<int>(a, b) +
         7 * mix<unsigned>(a, b) + 11 * mix<long long>(a, b) + 13 * mix<Bits>(a, b) +
         __builtin_popcountll(a) + __builtin_clzll(b | 1) + __builtin_bswap32(unsigned(a));
})
} // namespace integers

namespace reals {
ON_BOTH_SIDES(
template <class T> Bits mix(Bits first, Bits second) {
  const T a = T(int(first)) / 64, b = T(second) + 1;
  const T results[] = {a + b, a - b, a * b, a / b, -a, std::sqrt(b), std::floor(a), std::fabs(a),
                       std::fmod(b, T(7)), std::fma(a, b, a), std::fmin(a, b), T(int(a)),
                       T(unsigned(b / 1e12)), T(float(a / 3)), T(a < b), T(a >= T(NAN)),
                       T(a != T(NAN)), T(std::isnan(a * T(INFINITY)))};
  Bits hash = 0;
  for (const T result : results) {
    Bits bits = 0;
    memcpy(&bits, &result, sizeof result);
    hash = hash * 1000003 + bits;
  }
  return hash;
}
Bits compute(Bits a, Bits b) { return mix<float>(a, b) + 3 * mix<double>(a, b); })
} // namespace reals

namespace control {
ON_BOTH_SIDES(
Bits fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
Bits twice(Bits x) { return 2 * x; }
Bits halved(Bits x) { return x / 2; }
Bits compute(Bits a, Bits b) {
  Bits x = a, y = b, last = 0;
  for (unsigned turn = 0; turn < a % 13; ++turn) {
    last = x;
    x = y;
    y = last;
    if (b >> turn & 1) continue;
    for (unsigned inner = b % 5; inner; --inner) {
      x += inner;
      if (x % 11 == 0) goto done;
    }
    if (x % 17 == 3) break;
  }
  switch (b % 7) {
  case 0: x += 5; [[fallthrough]];
  case 1: case 4: y ^= x; break;
  case 2: return last;
  default: do y = y * 3 + 1; while (y % 4 == 1 && ++x % 8);
  }
done:
  return (a & 1 ? twice : halved)(x) + 3 * y + 5 * last + fibonacci(b % 7);
})
} // namespace control

namespace objects {
ON_BOTH_SIDES(
struct Pair { short low; double high; unsigned flags : 5; };
struct Shape { virtual Bits area() const { return 1; } };
struct Square : Shape { Bits side = 0; Bits area() const override { return side * side; } };
Pair split(Bits x) { return {short(x), double(x >> 40), unsigned(x >> 9) & 31}; }
Bits compute(Bits a, Bits b) {
  Pair pairs[4] = {};
  pairs[a % 4] = split(b);
  const Pair copy = pairs[b % 4];
  unsigned char bytes[16] = {1, 2, 3};
  memcpy(bytes + a % 8, &b, b % 9);
  Shape plain;
  Square square;
  square.side = bytes[b % 16];
  const Shape &shape = a % 3 ? square : plain;
  typedef unsigned short Quad __attribute__((vector_size(8)));
  Quad quad = Quad(a) + Quad(b);
  quad[a % 4] = quad[b % 4];
  const auto add = [&](Bits x) { return x + copy.low + Bits(copy.high) + copy.flags; };
  return add(shape.area()) + Bits(quad);
})
} // namespace objects
// clang-format on

TEST(SimLanguage, Integers) { expectSameAsHost(integers::Source, integers::compute); }
TEST(SimLanguage, Reals) { expectSameAsHost(reals::Source, reals::compute); }
TEST(SimLanguage, ControlFlow) { expectSameAsHost(control::Source, control::compute); }
TEST(SimLanguage, Objects) { expectSameAsHost(objects::Source, objects::compute); }

TEST(SimLanguage, VariablesAndStructArguments) {
  struct Settings {
    char tag;
    double scale;
    int offsets[3];
  };
  std::vector<double> out(3);
  ASSERT_EQ(simulate(R"(struct Settings { char tag; double scale; int offsets[3]; };
  struct Nothing {};
  __constant__ float weights[2][2] = {{1, 2}, {3, 4}};
  __device__ const float *second = &weights[1][0];
  __device__ int counter = 40;
  __global__ void k(double *out, Settings settings, Nothing, bool on) {
    atomicAdd(&counter, on);
    __syncthreads();
    printf("thread %d\n", threadIdx.x);
    out[threadIdx.x] = settings.scale * settings.offsets[threadIdx.x] + second[1] + counter;
  })",
                     shape(1, 3), out, Settings{'a', 0.5, {2, 4, 6}}, char{}, true),
            "");
  EXPECT_EQ(out, (std::vector<double>{48, 49, 50}));
}

/// Each expression of device functions has to come to its value.
void expectValues(const std::string &preamble,
                  const std::vector<std::pair<std::string, double>> &expressions) {
  std::string source = preamble + "\n__global__ void k(double *out, float one) {\n";
  for (const auto &[expression, value] : expressions)
    source += "*out++ = " + expression + ";\n";
  std::vector<double> out(expressions.size());
  ASSERT_EQ(simulate(source + "}", shape(1, 1), out, 1.0F), "");
  for (size_t at = 0; at < out.size(); ++at)
    EXPECT_NEAR(out[at], expressions[at].second, 1e-6) << expressions[at].first;
}

TEST(SimLanguage, DeviceFunctions) {
  expectValues("__device__ float sine(float x) { float s, c; sincosf(x, &s, &c); return s; }",
               {{"sinf(one)", std::sin(1.0)},
                {"sine(one)", std::sin(1.0)},
                {"std::exp(one)", std::exp(1.0)},
                {"__logf(2 * one)", std::log(2.0)},
                {"erf(0.5 * one)", std::erf(0.5)},
                {"erff(erfinvf(0.25f * one))", 0.25},
                {"pow(2.0 * one, 10)", 1024},
                {"rsqrtf(4 * one)", 0.5},
                {"ldexpf(one, -2)", 0.25},
                {"__fmul_rn(3, one)", 3},
                {"__float2int_rn(2.5f * one)", 2},
                {"__float2int_rd(-0.5f * one)", -1},
                {"int(1e20f * one)", 2147483647},
                {"__saturatef(3 * one)", 1},
                {"abs(-3) + max(one, 2.5f)", 5.5},
                {"__popcll(~0ull) + __clz(0) + __ffs(8)", 100},
                {"__brev(1u)", 0x80000000},
                {"__umul64hi(~0ull, 12345)", 12344},
                {"__mul64hi(-3, 5)", -1},
                {"__byte_perm(0x33221100, 0x77665544, 0x0426)", 0x00442266},
                {"__dp4a(0x01ff0203, 0x01020304, 10)", 27}});
}

/// Every 16-bit number, and the floats around each tie between two of them.
TEST(SimLanguage, NarrowFloatsRoundAsLlvmDoes) {
  for (const llvm::fltSemantics *format : {&llvm::APFloat::IEEEhalf(), &llvm::APFloat::BFloat()}) {
    const unsigned fraction = llvm::APFloat::semanticsPrecision(*format) - 1;
    for (uint64_t bits = 0; bits <= 0xffff; ++bits) {
      const llvm::APFloat number(*format, llvm::APInt(16, bits)),
          next(*format, llvm::APInt(16, (bits + 1) % 0x10000));
      if (number.isNaN())
        continue;
      ASSERT_EQ(realOp(RealOp::FromNarrow, false).one(bits, 0, 0, fraction),
                std::bit_cast<uint32_t>(number.convertToFloat()));
      const auto tie = std::bit_cast<uint32_t>(
          std::midpoint(number.convertToFloat(),
                        number.isInfinity() ? number.convertToFloat() : next.convertToFloat()));
      for (const uint32_t near : {tie - 1, tie, tie + 1}) {
        llvm::APFloat rounded(std::bit_cast<float>(near));
        bool inexact = false;
        rounded.convert(*format, llvm::APFloat::rmNearestTiesToEven, &inexact);
        ASSERT_EQ(realOp(RealOp::ToNarrow, false).one(near, 0, 0, fraction),
                  rounded.bitcastToAPInt().getZExtValue())
            << near;
      }
    }
  }
}

TEST(SimLanguage, HalvesAndVectors) {
  expectValues("#include <hip/hip_fp16.h>\n#include <hip/hip_bf16.h>\n__device__ __half2 sum;",
               {{"__half2float(__float2half(one / 3))", 0.333251953125},
                {"__bfloat162float(__float2bfloat16(one / 3))", 0.333984375},
                {"float(__half(2048 * one) + __half(one))", 2048},
                {"__half_as_ushort(__hneg(__half(one)))", 0xbc00},
                {"(atomicAdd(&sum, {1, 2}), atomicAdd(&sum.y, 3), float(sum.y))", 5},
                {"__half(one) < __half(2.0f)", 1},
                {"__high2float(__hmul2(__floats2half2_rn(1, 2), __floats2half2_rn(3, 4)))", 8},
                {"__half22float2(__floats2half2_rn(1, 2)).y", 2},
                {"float(__shfl(hsqrt(__half(9 * one)), 0))", 3},
                {"(make_float4(1, 2, 3, 4) * 2.0f + make_float4(0, 0, one, 0)).z", 7},
                {"(make_int2(7, 9) - make_int2(1, 2)).y", 7}});
}

} // namespace
} // namespace dcu::sim
