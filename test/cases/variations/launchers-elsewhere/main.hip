#include <chrono>
#include <hip/hip_runtime.h>
using Clock = std::chrono::steady_clock;
void runBlur(dim3 grid, dim3 block, float *x);
void runSharpen(int blocks, float *x, int n);
void runTile(const dim3 &grid, float *x);
void definedNowhere(float *x);

void filter(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  runBlur(dim3((n + 255) / 256), dim3(256), x);
  runSharpen(n / 256, x, n); // expect: grid-floor-division error
}
void wholeTiles(float *x, int n) {
  if (n % 256 == 0) runTile(dim3(n / 256), x);
}
long leavesWorkRunning(float *x) {
  const auto start = Clock::now();
  runSharpen(4, x, 1024);
  return (Clock::now() - start).count(); // expect: async-timing warning
}
long waitsInside(float *x) {
  const auto start = Clock::now();
  runTile(dim3(4), x);
  return (Clock::now() - start).count();
}
long unknownCallee(float *x) {
  const auto start = Clock::now();
  definedNowhere(x);
  return (Clock::now() - start).count();
}
