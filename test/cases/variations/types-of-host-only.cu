// A type that only the host lacks costs no proof.
#include "generated/types.h"

__global__ void clear(float *x, int n) { // bounds: conditional
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
void run(float *x, int n) { clear<<<(n + 255) / 256, 256>>>(x, n); }
int code(Status status) { return status; }
