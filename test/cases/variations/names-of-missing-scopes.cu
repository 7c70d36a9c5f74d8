// Namespaces and templates of a missing header do not cost the statements that name them.
// status: partial
#include "library/all.h"

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void callsInScope(float *y, const float *x) {
  y[GID] = lib::math::sqrt(x[GID]); // expect: missing-bounds-check warning
}
__global__ void callsTemplate(float *y, const float *x) {
  y[GID] = lib::cast<float>(x[GID]); // expect: missing-bounds-check warning
}
__global__ void takesMode(float *y, int n, lib::Mode mode) {
  if (GID < n)
    y[GID] = mode == lib::Mode::Clear ? 0 : 1;
}
template <class T> __global__ void mirrors(T *y) {
  using Real = lib::real_type<T>;
  extern __shared__ char bytes[];
  Real *tile = (Real *)bytes;
  tile[threadIdx.x] = y[threadIdx.x]; // expect: shared-race warning
  y[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
  __syncthreads();
}
void run(const lib::Array<float> &x, float *y, int n) {
  callsInScope<<<lib::divUp(n, 256), 256>>>(y, x.data());
  callsTemplate<<<(x.size() + 255) / 256, 256>>>(y, x.data());
  takesMode<<<n / 256, 256>>>(y, n, lib::Mode::Clear); // expect: grid-floor-division warning
}

// Neither of these may stop the analysis.
struct Failure : lib::Exception {
  ~Other();
};
template <class T> struct Holder : lib::Base<T> {
  Holder(int n) : lib::Base<T>(n, n), count(n, 0) { cudaMalloc(&memory, n); }
  ~Holder() { cudaFree(memory); }
  T count;
  void *memory;
};
