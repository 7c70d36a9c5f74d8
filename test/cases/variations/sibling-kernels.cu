// What a file's other kernels and launches show of the sizes that it expects.
#include <torch/extension.h>

__global__ void wide(float *x, int length) { x[size_t(blockIdx.x) * length + threadIdx.x] = 0; }
__global__ void wideToo(float *x, int length) { x[size_t(blockIdx.x) * length + threadIdx.x] = 2; }
__global__ void narrow(float *x, int length) {
  x[blockIdx.x * length + threadIdx.x] = 1; // expect: index-overflow warning
}
void fill(float *x, int rows, int length) {
  wide<<<rows, 64>>>(x, length);
  wideToo<<<rows, 64>>>(x, length);
  narrow<<<rows, 64>>>(x, length);
}

__global__ void exact(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void notInUse(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // expect: missing-bounds-check note
void clear(float *x, int n) {
  TORCH_CHECK(n % 64 == 0);
  exact<<<n / 64, 64>>>(x);
}

__global__ void signs(float *x, int n) {
  for (int i = blockIdx.x * 64 + threadIdx.x; i < n && i < 64 * gridDim.x; i += 64 * gridDim.x) x[i] = 0;
}
void madeOrGiven(at::Tensor x, at::Tensor given, bool makes) {
  at::Tensor kept = given;
  if (makes) kept = torch::empty({x.size(0)}, x.options());
  const int n = makes ? kept.size(0) : x.size(0);
  signs<<<std::min((n + 63) / 64, 1 << 30), 64>>>(x.data_ptr<float>(), x.size(0));
}
