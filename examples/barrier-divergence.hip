// The last block's spare threads return, and the others wait for them.
#include <hip/hip_runtime.h>

__global__ void smooth(float *x, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  tile[threadIdx.x] = x[i];
  __syncthreads(); // expect: barrier-divergence warning
  x[i] = (tile[threadIdx.x] + tile[threadIdx.x ^ 1]) / 2;
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  smooth<<<(n + 255) / 256, 256>>>(x, n);
  return hipDeviceSynchronize() != hipSuccess;
}
