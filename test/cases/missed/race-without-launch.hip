// The launch is in another language.
#include <hip/hip_runtime.h>
extern "C" __global__ void __launch_bounds__(256) rescale(float *x) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = x[t];
  __syncthreads();
  float first = s[0];
  s[t] = first * x[t];  // expect: shared-race warning
  __syncthreads();
  x[t] = s[255 - t];
}
