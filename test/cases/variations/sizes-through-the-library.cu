// Sizes and pointers that pass through the standard library or the runtime on their way to a launch.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <thrust/device_vector.h>
#include <tuple>
#include <utility>
#include <vector>

// Each launcher has a kernel of its own, so that each has its own finding and verdict.
#define CLEAR(name)                                      \
  __global__ void name(float *x, int n) {                \
    const int i = blockIdx.x * blockDim.x + threadIdx.x; \
    if (i < n)                                           \
      x[i] = 0;                                          \
  }
#define BLOCKS(n) (((n) + 255) / 256)

static float *floats(size_t count) {
  float *x;
  cudaMalloc(&x, count * sizeof(float));
  return x;
}

CLEAR(tied)
static std::tuple<int, int> sides(int a, int b) { return {a, b}; }
void byTie(int a, int b) {
  int w, h;
  std::tie(w, h) = sides(a, b);
  float *x = floats(a * b);
  tied<<<BLOCKS(w * h), 256>>>(x, w * h);
  cudaFree(x);
}

CLEAR(turned) // expect: out-of-bounds error
void byTieThatSwaps() {
  int small = 300, large = 1000;
  std::tie(small, large) = std::make_pair(large, small);
  float *x = floats(large);
  turned<<<BLOCKS(small), 256>>>(x, small);
  cudaFree(x);
}

CLEAR(exchanged)
void byExchange(int n) {
  int left = n;
  const int taken = std::exchange(left, 0);
  float *x = floats(n);
  exchanged<<<BLOCKS(taken), 256>>>(x, taken + left);
  cudaFree(x);
}

CLEAR(invoked)
void byInvoke(int n) {
  const int count = std::invoke([](int half) { return 2 * half; }, n);
  float *x = floats(2 * n);
  invoked<<<BLOCKS(count), 256>>>(x, count);
  cudaFree(x);
}

CLEAR(ofArray)
void byArraySize() {
  static float table[700];
  float *x = floats(700);
  ofArray<<<BLOCKS(std::size(table)), 256>>>(x, std::end(table) - std::begin(table));
  cudaFree(x);
}

CLEAR(least)
void byLeastOfThree(int a, int b, int c) {
  const int n = std::min({a, b, c});
  float *x = floats(b);
  least<<<BLOCKS(n), 256>>>(x, n);
  cudaFree(x);
}

CLEAR(ofRange)
void byIterators(const std::vector<float> &all) {
  const std::vector<float> copy(all.begin(), all.end());
  const int n = std::distance(copy.begin(), copy.end());
  float *x = floats(all.end() - all.begin());
  ofRange<<<BLOCKS(n), 256>>>(x, n);
  cudaFree(x);
}

CLEAR(ofThrust)
void byDeviceVector(const std::vector<float> &all) {
  thrust::device_vector<float> x(all);
  ofThrust<<<BLOCKS(all.size()), 256>>>(thrust::raw_pointer_cast(x.data()), all.size());
}

CLEAR(ofSetting)
void bySetting(const std::map<std::string, int> &settings) {
  float *x = floats(settings.at("count"));
  ofSetting<<<BLOCKS(settings.at("count")), 256>>>(x, settings.at("count"));
  cudaFree(x);
}

__device__ float weights[1000];
CLEAR(ofSymbol) // expect: missing-bounds-check error
void bySymbolAddress() {
  float *x;
  cudaGetSymbolAddress((void **)&x, weights);
  ofSymbol<<<4, 256>>>(x, 1024);
}

CLEAR(mapped)
void byMappedMemory(int n) {
  float *host, *x;
  cudaHostAlloc(&host, n * sizeof(float), cudaHostAllocMapped);
  cudaHostGetDevicePointer(&x, host, 0);
  mapped<<<BLOCKS(n), 256>>>(x, n);
  cudaDeviceSynchronize();
  cudaFreeHost(host);
}

CLEAR(scanned)
void byScannedReal(const char *text) {
  double count;
  sscanf(text, "%lf", &count);
  const int n = count;
  float *x = floats(n);
  scanned<<<n / 256, 256>>>(x, n); // expect: grid-floor-division error
  cudaFree(x);
}

CLEAR(ofFixedField)
struct Fixed {
  Fixed() {}
  const int count = 1000;
};
void byFixedField(const Fixed &fixed) {
  float *x = floats(1000);
  ofFixedField<<<4, 256>>>(x, fixed.count);
  cudaFree(x);
}

// A constructor can set this one, so nothing is proved.
CLEAR(ofOpenField)
struct Open {
  Open() {}
  explicit Open(int given) : count(given) {}
  const int count = 1000;
};
void byOpenField(const Open &open) {
  float *x = floats(1000);
  ofOpenField<<<BLOCKS(open.count), 256>>>(x, open.count);
  cudaFree(x);
}

// The witness has the value that the symbol is declared with.
__constant__ int blockSize = 192;
__global__ void ofReadBack(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 0; // expect: missing-bounds-check error
}
void byReadBack() {
  int threads;
  cudaMemcpyFromSymbol(&threads, blockSize, sizeof threads);
  float *x = floats(1000);
  ofReadBack<<<(1000 + threads - 1) / threads, threads>>>(x);
  cudaFree(x);
}
