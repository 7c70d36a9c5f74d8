// Sizes and grids that come from a framework whose header is missing.
// status: partial
#include "framework/op.h"

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void guarded(int n, const float *x, float *y) {
  if (GID < n)
    y[GID] = x[GID];
}
__global__ void oneTooMany(int n, float *y) {
  if (GID <= n)
    y[GID] = 0; // expect: out-of-bounds warning
}
void withHelpers(const Tensor &x, Tensor *y) {
  guarded<<<GET_BLOCKS(x.size()), THREADS>>>(x.size(), x.data<float>(), y->data<float>());
  oneTooMany<<<GET_BLOCKS(x.size()), THREADS>>>(x.size(), y->data<float>());
}
void roundsDown(const Tensor &x, Tensor *y) {
  guarded<<<x.size() / 256, 256>>>(x.size(), x.data<float>(), y->data<float>()); // expect: grid-floor-division warning
}
void swapsGridAndBlock(const Tensor &x, Tensor *y) {
  const int n = x.size();
  guarded<<<256, (n + 255) / 256>>>(n, x.data<float>(), y->data<float>()); // expect: launch-limits warning
}
void capsGrid(const Tensor &x, Tensor *y) {
  const int n = x.size();
  guarded<<<min(divUp(n, 256), 4096), 256>>>(n, x.data<float>(), y->data<float>()); // expect: incomplete-grid warning
}
void dividesByAnotherBlock(const Tensor &x, Tensor *y) {
  const int n = x.size();
  guarded<<<divUp(n, 512), 256>>>(n, x.data<float>(), y->data<float>()); // expect: incomplete-grid warning
}
void dividesByItsBlock(const Tensor &x, Tensor *y) {
  const int n = x.size();
  guarded<<<divUp(n, 256), 256>>>(n, x.data<float>(), y->data<float>());
}

template <class T> __global__ void unguarded(const T *x, T *y) {
  y[GID] = x[GID]; // expect: missing-bounds-check warning
}
template <class T> void neverInstantiated(const Blob<T> &x, Blob<T> *y) {
  unguarded<T><<<(x.count() + 255) / 256, 256>>>(x.data(), y->data());
}

__global__ void inBracedBlock(float *y) { y[GID] = 0; } // expect: missing-bounds-check warning
void withBraces(int n, float *y) { inBracedBlock<<<(n + 63) / 64, {64, 1, 1}>>>(y); }
