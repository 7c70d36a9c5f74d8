// status: partial
#include <cuda_runtime.h>

__global__ void reverse(float *x) {
  __shared__ float row[256];
  row[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = row[255 - threadIdx.x];
  logFromAMissingHeader(x);
}

// What did not compile may be the barrier.
__global__ void reverseAfterWaiting(float *x) {
  __shared__ float row[256];
  row[threadIdx.x] = x[threadIdx.x];
  WAIT_FROM_A_MISSING_HEADER();
  x[threadIdx.x] = row[255 - threadIdx.x];
}

void launch(float *x) {
  reverse<<<1, 256>>>(x);
  reverseAfterWaiting<<<1, 256>>>(x);
}
