// Clang drops a statement that uses a field of an unknown type, and reports no error there.
// status: partial
// silent: resource-leak
#include "planes.h"

#define COPY_LAST(to, from, n) to.first = from[0]; to.last = from[n];

struct Frame {
  __device__ void keep(float *x) {
    x[0] = 1;
    plane.value = x[1000];
    x[1] = 2;
  }
  __device__ void keepEnds(float *x) {
    x[0] = 1;
    COPY_LAST(plane, x, 16)
  }
  __device__ void add(float *x) {
    float sum = plane.value + x[1000];
    x[0] = sum;
  }
  void allocate(int bytes);
  void grow(int n);

  vision::Plane<(2)> plane;
};

void Frame::allocate(int bytes) {
  void *memory;
  cudaMallocHost(&memory, bytes);
  plane.data = memory;
}

__global__ void keep(Frame frame, float *x) { frame.keep(x); } // bounds: undecided
__global__ void keepEnds(Frame frame, float *x) { frame.keepEnds(x); } // bounds: undecided
__global__ void add(Frame frame, float *x) { frame.add(x); } // bounds: undecided

void run(Frame frame) {
  float *x;
  cudaMalloc(&x, 16 * sizeof(float));
  keep<<<1, 64>>>(frame, x);
  keepEnds<<<1, 64>>>(frame, x);
  add<<<1, 64>>>(frame, x);
  cudaFree(x);
}

__global__ void fill(float *x, int n) { // bounds: conditional
  if (threadIdx.x < n)
    x[threadIdx.x] = 1;
}

void Frame::grow(int n) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  int added = plane.grow(n);
  fill<<<1, 256>>>(x, n);
  cudaFree(x);
}

// A type is not the broken field that has its name.
typedef int count;
struct Tally {
  vision::Count count;
};

__global__ void clear(float *x) { x[count(threadIdx.x)] = 0; } // bounds: conditional
