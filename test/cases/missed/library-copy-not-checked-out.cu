#include "../extern/cub/cub/cub.cuh"

__global__ void add(const int *x, int *total) {
  using Reduce = cub::BlockReduce<int, 256>;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(x[blockIdx.x * 256 + threadIdx.x]);
  if (threadIdx.x == 0)
    atomicAdd(total, sum); // expect: uninitialized-read warning
}

void sum(const int *x, int blocks, int *result) {
  int *total;
  cudaMalloc(&total, sizeof(int));
  add<<<blocks, 256>>>(x, total);
  cudaMemcpy(result, total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(total);
}
