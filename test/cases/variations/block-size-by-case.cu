// A switch over the block size picks the form of a kernel, and fixes no size.
#include <cuda_runtime.h>

template <int Threads> __global__ void mark(int *x) { x[threadIdx.x] = Threads; }

void dispatches(int *x, int threads) {
  switch (threads) {
  case 64:
    return mark<64><<<1, threads>>>(x);
  case 32:
    return mark<32><<<1, threads>>>(x);
  }
}

void insists(int *x, int width) {
  if (width == 48)
    mark<48><<<1, width>>>(x); // expect: block-size-wavefront warning
}
