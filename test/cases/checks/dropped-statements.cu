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
  void allocate(int bytes);

  vision::Plane plane;
};

void Frame::allocate(int bytes) {
  void *memory;
  cudaMallocHost(&memory, bytes);
  plane.data = memory;
}

__global__ void keep(Frame frame, float *x) { frame.keep(x); } // bounds: undecided
__global__ void keepEnds(Frame frame, float *x) { frame.keepEnds(x); } // bounds: undecided

void run(Frame frame) {
  float *x;
  cudaMalloc(&x, 16 * sizeof(float));
  keep<<<1, 64>>>(frame, x);
  keepEnds<<<1, 64>>>(frame, x);
  cudaFree(x);
}
