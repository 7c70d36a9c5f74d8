// None of these calls waits for the device.
#include <hip/hip_runtime.h>
#include <chrono>
using Clock = std::chrono::steady_clock;
__global__ void bump(float *x) { x[threadIdx.x] += 1; }
long clear() {
  float *d, *other;
  hipMalloc(&d, 1024);
  hipMalloc(&other, 1024);
  auto start = Clock::now();
  hipMemset(other, 0, 1024);
  return (Clock::now() - start).count();  // expect: async-timing warning
}
long copyRows() {
  float *d, *other;
  hipMalloc(&d, 1024);
  hipMalloc(&other, 1024);
  auto start = Clock::now();
  bump<<<1, 256>>>(d);
  hipMemcpy2D(other, 64, d, 64, 64, 16, hipMemcpyDeviceToDevice);
  return (Clock::now() - start).count();  // expect: async-timing warning
}
