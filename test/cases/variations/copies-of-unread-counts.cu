// Sizes and directions that are wrong whatever the count or the mode is.
#include <cuda_runtime.h>
#include <vector>

// The count is a quotient.
namespace count_has_division {
void upload(float* host, int n) {
  float* dev;
  cudaMalloc(&dev, n / 2 * sizeof(float));
  cudaMemcpy(dev, host, n / 2, cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
}
}

// Another method counts the same field in elements.
namespace sibling_in_other_method {
struct Layer { float* dev; int n; void put(float*); void get(float*); };
void Layer::put(float* host) {
  cudaMemcpy(dev, host, n, cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
}
void Layer::get(float* host) {
  cudaMemcpy(host, dev, n * sizeof(float), cudaMemcpyDeviceToHost);
}
}

// The count cannot be read.
namespace count_from_table {
void upload(float* host, Options& opt) {
  const size_t sizes[2] = {64, 128};
  size_t n = sizes[opt.pick];
  float* dev;
  cudaMalloc(&dev, n);
  cudaMemcpy(dev, host, n * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
}
}

// The kernel has a size of its own.
namespace kernel_use_hides_sibling_rule {
__global__ void diagonal(float* p, int w) { p[threadIdx.x * w] = 1; }
void setup(int cells, int w) {
  float *a, *b;
  cudaMalloc(&a, cells * sizeof(float));
  cudaMalloc(&b, cells); // expect: out-of-bounds warning
  diagonal<<<1, w>>>(b, w);
}
}

// A symbol is on the device.
namespace symbol_kind {
__constant__ float table[8];
void upload(float* src) {
  cudaMemcpyToSymbol(table, src, 8 * sizeof(float), 0, cudaMemcpyDeviceToHost); // expect: memcpy-misuse error
}
}

// No mode puts a local variable on the device.
namespace under_flag {
static float fetch(float* dev) {
  float v = 0;
  cudaMemcpy(&v, dev, sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse error
  return v;
}
float total(float* dev, int gpu) {
  if (gpu) return fetch(dev);
  return 0;
}
}
