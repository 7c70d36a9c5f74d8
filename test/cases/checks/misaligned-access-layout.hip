// Arrays that a kernel lays out itself in dynamic shared memory.
#include <hip/hip_runtime.h>

__global__ void wideAfterNarrow(const int *kinds, const double *masses, double *out, int count) {
  extern __shared__ int raw[];
  double *cached = reinterpret_cast<double *>(raw + count);
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    raw[i] = kinds[i];
    cached[i] = masses[i]; // expect: misaligned-access warning
  }
  __syncthreads();
  if (threadIdx.x == 0)
    out[blockIdx.x] = cached[0] * raw[0];
}

__global__ void wideFirst(const int *kinds, const double *masses, double *out, int count) {
  extern __shared__ double cached[];
  int *narrow = reinterpret_cast<int *>(cached + count);
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    narrow[i] = kinds[i];
    cached[i] = masses[i];
  }
  __syncthreads();
  if (threadIdx.x == 0)
    out[blockIdx.x] = cached[0] * narrow[0];
}
