// A column of a tile with rows of 32 floats lies in one bank.
#include <hip/hip_runtime.h>

__global__ void transpose(const float *in, float *out, int n) {
  __shared__ float tile[32][32];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8)
    tile[y][threadIdx.x] = in[(top + y) * n + left + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[(left + y) * n + top + threadIdx.x] = tile[threadIdx.x][y]; // expect: bank-conflict warning
}

int main() {
  const int n = 1024;
  float *in, *out;
  hipMalloc(&in, n * n * sizeof(float));
  hipMemset(in, 0, n * n * sizeof(float));
  hipMalloc(&out, n * n * sizeof(float));
  transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(in, out, n);
  return hipDeviceSynchronize() != hipSuccess;
}
