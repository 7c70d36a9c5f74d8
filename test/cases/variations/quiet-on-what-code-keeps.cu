#include <cuda_runtime.h>

__global__ void fill(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

__global__ void walk(float *x, int levels) {
  int path[4];
  for (int level = 0; level < levels; ++level)
    path[level] = level;
  x[threadIdx.x] = path[0];
}

// The class decides how many levels there are.
class Tree {
public:
  void build(int leaves);
  void descend() { walk<<<1, 64>>>(nodes, levels); }

private:
  float *nodes;
  int levels;
};

// It ends long before the table does.
void colour(int *sizes, const int *found, int vertices) {
  int table[128];
  for (int round = 0, coloured = 0; coloured != vertices; ++round) {
    cudaMemcpy(&table[round], found, sizeof(int), cudaMemcpyDeviceToHost);
    coloured += table[round];
  }
}

struct Matrix {
  float *elements;
};

void download(Matrix result, int n) {
  Matrix onDevice;
  cudaMalloc(&onDevice.elements, n * sizeof(float));
  cudaMemset(onDevice.elements, 0, n * sizeof(float));
  cudaMemcpy(result.elements, onDevice.elements, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(onDevice.elements);
}

// Only the first lane's sum is wanted.
__global__ void sumByLaneNumbers(float *sums, const float *x) {
  if (threadIdx.x >= 32)
    return;
  float sum = x[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl(sum, threadIdx.x + distance);
  if (threadIdx.x == 0)
    sums[0] = sum;
}

int main() {
  float *x;
  cudaMalloc(&x, 64 * sizeof(float));
  cudaEvent_t events[4];
  for (int i = 0; i < 4; ++i)
    cudaEventCreate(&events[i]);
  fill<<<1, 64>>>(x, 64);
  sumByLaneNumbers<<<1, 64>>>(x, x);
  cudaFree(x);
}
