// Each size changes between the allocation and the launch, so none of these kernels is proved.
#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#define CLEAR(name)                                      \
  __global__ void name(float *x, int n) {                \
    const int i = blockIdx.x * blockDim.x + threadIdx.x; \
    if (i < n)                                           \
      x[i] = 0;                                          \
  }
#define LAUNCH(kernel, x, n) kernel<<<((n) + 255) / 256, 256>>>(x, n), cudaFree(x)

static float *floats(size_t count) {
  float *x;
  cudaMalloc(&x, count * sizeof(float));
  return x;
}

CLEAR(ofTied) // expect: out-of-bounds error
void throughTie() {
  int n, other;
  auto both = std::tie(n, other);
  n = 3;
  float *x = floats(n);
  std::get<0>(both) = 900;
  LAUNCH(ofTied, x, n);
}

CLEAR(ofPair) // expect: out-of-bounds error
void throughPair() {
  int n;
  std::pair<int &, int> both(n, 1);
  n = 3;
  float *x = floats(n);
  both.first = 900;
  LAUNCH(ofPair, x, n);
}

CLEAR(ofSwapped)
void throughSwap() {
  int n, m;
  auto one = std::tie(n), other = std::tie(m);
  n = 3;
  m = 900;
  float *x = floats(n);
  one.swap(other);
  LAUNCH(ofSwapped, x, n);
}

CLEAR(ofFilled)
void throughIterators() {
  std::vector<int> sizes(4);
  const auto first = sizes.begin(), last = sizes.end();
  sizes[0] = 3;
  float *x = floats(sizes[0]);
  std::fill(first, last, 900);
  LAUNCH(ofFilled, x, sizes[0]);
}

// 300 is 44 in a byte.
CLEAR(ofNarrowPart) // expect: out-of-bounds error
void throughNarrowPart() {
  const std::tuple<unsigned char, int> sizes(300, 300);
  float *x = floats(std::get<0>(sizes));
  LAUNCH(ofNarrowPart, x, std::get<1>(sizes));
}

CLEAR(ofNarrowOption) // expect: out-of-bounds error
void throughNarrowOption() {
  int n = 300;
  const std::optional<unsigned char> size = n;
  float *x = floats(*size);
  LAUNCH(ofNarrowOption, x, n);
}

// An unsigned -1 stands for no limit, and is the larger of the two.
CLEAR(ofUnlimited) // expect: out-of-bounds error
void throughNoLimit(unsigned n) {
  const unsigned limit = -1;
  float *x = floats(n / 2);
  LAUNCH(ofUnlimited, x, std::min(n, limit));
}

// A number that is parsed can be below zero.
CLEAR(ofShifted)
void throughParsedShift(const char *text) {
  const int shift = atoi(text);
  float *x = floats(1000);
  if (shift <= 500)
    ofShifted<<<2, 256>>>(x + shift, 500);
  cudaFree(x);
}
