// status: partial
// The project's types for sizes and elements are in a header that is not there.
#include "generated/types.h"

__global__ void clear(Element *x, Count n) {
  const Count i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    x[i] = x[0]; // expect: out-of-bounds warning
}
__global__ void reverse(Element *x) {
  __shared__ Element tile[256];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = tile[255 - threadIdx.x];
}
void run(Element *x, Count n) {
  clear<<<(n + 255) / 256, 256>>>(x, n);
  reverse<<<1, 256>>>(x);
}
