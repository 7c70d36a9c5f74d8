#include <vector>

#define FILL { x[blockIdx.x * blockDim.x + threadIdx.x] = n; }

__global__ void fromPushed(float *x, int n) FILL // expect: missing-bounds-check error
void pushesArguments(float *result) {
  float *x;
  int n = 1000;
  cudaMalloc(&x, n * sizeof(float));
  std::vector<void *> arguments;
  arguments.push_back(&x);
  arguments.push_back(&n);
  cudaLaunchKernel((void *)fromPushed, dim3(4), dim3(256), arguments.data(), 0, 0);
  cudaMemcpy(result, x, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(x);
}

__global__ void fromList(float *x, int n) FILL // bounds: proved
void listsArguments(float *result) {
  float *x;
  int n = 1024;
  cudaMalloc(&x, n * sizeof(float));
  std::vector<void *> arguments = {&x, &n};
  cudaLaunchKernel((void *)fromList, dim3(4), dim3(256), arguments.data(), 0, 0);
  cudaMemcpy(result, x, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(x);
}

__global__ void upTo(float *x, int n) {
  if (threadIdx.x < n)
    x[threadIdx.x] = 0; // expect: out-of-bounds error
}
void changesSizeThroughList() {
  float *x;
  int n = 100;
  cudaMalloc(&x, n * sizeof(float));
  std::vector<int *> sizes{&n};
  *sizes[0] = 200;
  upTo<<<1, 256>>>(x, n);
  cudaFree(x);
}

__global__ void fromPool(float *x, int n) FILL // expect: missing-bounds-check error
void keepsBuffers() {
  std::vector<float *> pool;
  float *x;
  cudaMalloc(&x, 1000 * sizeof(float));
  pool.push_back(x);
  fromPool<<<4, 256>>>(pool[0], 1000);
  for (float *one : pool)
    cudaFree(one);
}
