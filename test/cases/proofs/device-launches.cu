// A proof has to hold for the launches that kernels make too.
#include <cuda_runtime.h>

__global__ void leaf(int *x, int n) {  // bounds: proved
  if (threadIdx.x < n) x[threadIdx.x] = 0;
}
__global__ void overrun(int *x, int n) {  // bounds: undecided
  if (threadIdx.x < n) x[threadIdx.x] = 0;
}
__global__ void perThread(int *x, int n) {  // bounds: undecided
  if (threadIdx.x < n) x[threadIdx.x] = 0;
}
__global__ void parent(int *x, int n) {  // bounds: proved
  leaf<<<1, 256>>>(x, n);
  overrun<<<1, 256>>>(x, n + 1);
  perThread<<<1, 256>>>(x + threadIdx.x, n);
}

__global__ void sameBlock(int depth) {  // bounds: proved
  extern __shared__ int tile[];
  tile[threadIdx.x] = depth;
  if (threadIdx.x == 0 && depth < 5) sameBlock<<<4, 64, 64 * sizeof(int)>>>(depth + 1);
}
__global__ void widerEachTime(int depth) {  // bounds: undecided
  __shared__ int tile[128];
  tile[threadIdx.x] = depth;
  if (threadIdx.x == 0 && depth < 3) widerEachTime<<<1, blockDim.x * 2>>>(depth + 1);
}
__global__ void deeper(int *x, int depth) {  // bounds: undecided
  x[depth] = 0;
  if (threadIdx.x == 0) deeper<<<1, 64>>>(x, depth + 1);
}

__global__ void byHelper(int *x) { x[threadIdx.x] = 0; }  // bounds: conditional
__device__ void forOtherFiles(int *x) { byHelper<<<1, 1024>>>(x); }

int main() {
  int *x;
  cudaMalloc(&x, 100 * sizeof(int));
  leaf<<<1, 256>>>(x, 100);
  overrun<<<1, 256>>>(x, 100);
  perThread<<<1, 256>>>(x, 100);
  parent<<<1, 64>>>(x, 100);
  sameBlock<<<1, 64, 64 * sizeof(int)>>>(0);
  widerEachTime<<<1, 64>>>(0);
  deeper<<<1, 64>>>(x, 0);
  byHelper<<<1, 64>>>(x);
  return cudaGetLastError();
}
