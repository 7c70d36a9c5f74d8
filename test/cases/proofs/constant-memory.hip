// What the host copies to `__constant__` memory is known to the launches that follow.
#include <hip/hip_runtime.h>

struct Sizes {
  int count;
  float *values;
};
__constant__ int Count;
__constant__ int Stale;
__constant__ int Lent;
__constant__ Sizes All;

__device__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0; // expect: out-of-bounds error
}
__global__ void byNumber(float *x) { clear(x, Count); }     // bounds: proved
__global__ void byRecord() { clear(All.values, All.count); } // bounds: proved
__global__ void byStaleNumber(float *x) { clear(x, Stale); } // bounds: faulty
__global__ void byLentNumber(float *x) { clear(x, Lent); }   // bounds: conditional

void run(int n) {
  const int blocks = (n + 255) / 256;
  const int more = n + 1;
  Sizes sizes{n};
  hipMalloc(&sizes.values, n * sizeof(float));
  hipMemcpyToSymbol(HIP_SYMBOL(Count), &n, sizeof n);
  hipMemcpyToSymbol(HIP_SYMBOL(All), &sizes, sizeof sizes);
  hipMemcpyToSymbol(HIP_SYMBOL(Stale), &more, sizeof more);
  byNumber<<<blocks, 256>>>(sizes.values);
  byRecord<<<blocks, 256>>>();
  byStaleNumber<<<blocks, 256>>>(sizes.values);
  hipMemcpyToSymbol(HIP_SYMBOL(Stale), &n, sizeof n);

  void *address;
  hipGetSymbolAddress(&address, HIP_SYMBOL(Lent));
  hipMemcpyToSymbol(HIP_SYMBOL(Lent), &n, sizeof n);
  hipMemcpy(address, &more, sizeof more, hipMemcpyHostToDevice);
  byLentNumber<<<blocks, 256>>>(sizes.values);
  hipFree(sizes.values);
}

// Where the host's value is not in view, a condition on a caller's buffer names the variable.
struct Image {
  int width, height;
};
__constant__ Image Shape;

__global__ void byName(float *x) { // bounds: conditional
  for (int row = blockIdx.x; row < Shape.height; row += gridDim.x)
    for (int column = threadIdx.x; column < Shape.width; column += blockDim.x)
      x[row * Shape.width + column] = 0;
}

__global__ void guardOfNoMatter() { // bounds: proved
  __shared__ float pair[2];
  if (blockIdx.x < Shape.height && threadIdx.x < 2)
    pair[threadIdx.x] = 0;
}

__global__ void intoAFixedArray() { // bounds: undecided
  __shared__ float row[64];
  if (threadIdx.x < Shape.width)
    row[threadIdx.x] = 0;
}
