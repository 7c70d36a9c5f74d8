// A count of elements where bytes are meant, in allocations whose use shows nothing.
#include <cuda_runtime.h>

void solve(float *values, int *columns, void *workspace);

void besideScaled(int entries, size_t workBytes) {
  float *values, *workspace;
  int *columns;
  cudaMalloc(&values, entries * sizeof(float));
  cudaMalloc(&columns, entries);  // expect: out-of-bounds warning
  cudaMalloc(&workspace, workBytes);
  solve(values, columns, workspace);
}

__global__ void count(int *bins, const float *x) { atomicAdd(bins + int(x[threadIdx.x]), 1); }
void endsInsideAnElement(const float *x) {
  int *bins, *whole;
  cudaMalloc(&bins, 10);  // expect: out-of-bounds warning
  cudaMalloc(&whole, 40);
  count<<<1, 64>>>(bins, x);
  count<<<1, 64>>>(whole, x);
}

void countOfBlocks(float *host, int n) {
  const int blocks = (n + 255) / 256;
  float *sums;
  cudaMalloc(&sums, blocks * sizeof(float));
  cudaMemcpy(host, sums, blocks, cudaMemcpyDeviceToHost);  // expect: memcpy-misuse warning
}
