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

__global__ void addToLast(float *rows, const float *extra, int width, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    rows[i * (width + 1) + width] += extra[i];
}

// Each factor is a count in the launch, so none holds the size of an element.
void copyAndAdd(float *to, const float *from, const float *extra, int width, int count) {
  cudaMemcpy(to, from, (width + 1) * count, cudaMemcpyDeviceToDevice); // expect: memcpy-misuse warning
  addToLast<<<(count + 255) / 256, 256>>>(to, extra, width, count);
}

void copyByPitch(float *to, const float *from, const float *extra, int width, int count, int pitch) {
  cudaMemcpy(to, from, pitch * count, cudaMemcpyDeviceToDevice);
  addToLast<<<(count + 255) / 256, 256>>>(to, extra, width, count);
}
