// Allocations and copies whose bytes are counted in the wrong unit, and twins that are right.
#include <torch/extension.h>
#include <vector>

struct Three { short x, y, z; };
struct Four { short x, y, z, w; };
struct Sizes { int count() const; };

void doubles(double **x, int n) { cudaMalloc((void **)x, n * sizeof(float)); } // expect: out-of-bounds warning
void table(float ***x, int n) { cudaMalloc((void **)x, n * sizeof(float)); }   // expect: out-of-bounds warning
void fours(Four **x, int n) { cudaMalloc((void **)x, n * sizeof(Three)); }     // expect: out-of-bounds warning
void byParts(float4 **x, int floats) { cudaMalloc((void **)x, floats * sizeof(float)); }
void byHalves(double **x, int n) { cudaMalloc((void **)x, 2 * n * sizeof(float)); }

void ofPointer(float *x) { cudaMemset(x, 0, sizeof(x)); } // expect: memcpy-misuse warning
void ofTensor(at::Tensor x, cudaStream_t stream) {
  cudaMemsetAsync(x.data_ptr<float>(), 0, x.numel(), stream); // expect: memcpy-misuse warning
}
void oneUnscaled(float *a, float *b, int n) {
  cudaMemset(a, 0, n); // expect: memcpy-misuse warning
  cudaMemset(b, 0, n * sizeof(float));
}
void inBytes(float *a, size_t bytes) { cudaMemset(a, 0, bytes); }

int intoNarrower(const size_t *device) {
  int count;
  cudaMemcpy(&count, device, sizeof(size_t), cudaMemcpyDeviceToHost); // expect: memcpy-misuse error
  return count;
}
void advanced(float *device, const float *host, int at, int n) {
  cudaMemcpy(device + at * sizeof(float), host, n * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaMemcpy((char *)device + at * sizeof(float), host, n * sizeof(float), cudaMemcpyHostToDevice);
}
void unreadCount(const Sizes &sizes, const float *host) {
  const int n = sizes.count();
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemcpy(x, host, (n + 1) * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaFree(x);
}
void inChunks(const float *host, int n) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  for (int at = 0; at < n; at += 1024)
    cudaMemcpy(x + at, host + at, 1024 * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse error
  cudaFree(x);
}

__global__ void clear(float *x) { x[threadIdx.x] = 0; }
void backwards(float *device, float *host) {
  clear<<<1, 64>>>(device);
  cudaMemcpy(device, host, 64 * sizeof(float), cudaMemcpyDeviceToHost); // expect: memcpy-misuse warning
  cudaMemcpy(host, device, 64 * sizeof(float), cudaMemcpyDeviceToHost);
}
