// status: partial
#include <hip/hip_runtime.h>
__global__ void clear(float *x) { x[threadIdx.x] = 0; }  // bounds: undecided
void fitting(float *&x) {
  hipMalloc(&x, 64 * sizeof(float));
  clear<<<1, 64>>>(x);
}
#ifdef VERBOSE
void tooWide(float *x) { clear<<<1, 128>>>(x); }
