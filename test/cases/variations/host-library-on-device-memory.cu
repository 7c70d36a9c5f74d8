#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thrust/device_ptr.h>

template <typename Use> void onDevice(int n, Use use) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  use(x);
  cudaFree(x);
}

void wrong(int n, float *host, FILE *file) {
  const size_t bytes = n * sizeof(float);
  onDevice(n, [&](float *x) { memset(x, 0, bytes); });            // expect: host-device-pointer error
  onDevice(n, [&](float *x) { std::memcpy(x, host, bytes); });    // expect: host-device-pointer error
  onDevice(n, [&](float *x) { memcpy(host, x, bytes); });         // expect: host-device-pointer error
  onDevice(n, [&](float *x) { fread(x, 1, bytes, file); });       // expect: host-device-pointer error
  onDevice(n, [&](float *x) { fwrite(x, 1, bytes, file); });      // expect: host-device-pointer error
  onDevice(n, [&](float *x) { std::copy(host, host + n, x); });   // expect: host-device-pointer error
}

void right(int n, float *host, char *packed) {
  onDevice(n, [&](float *x) { memcpy(packed, &x, sizeof x); });
  onDevice(n, [&](float *x) { std::copy(host, host + n, thrust::device_pointer_cast(x)); });
  float *managed;
  cudaMallocManaged(&managed, n * sizeof(float));
  memset(managed, 0, n * sizeof(float));
  cudaFree(managed);
}
