// Loops over a window round the thread's own position, with no allocation in view.
#include <cuda_runtime.h>

#define BLUR(name, radius, isInside)                                          \
  __global__ void name(const float *in, float *out, int w, int h, int r) {    \
    const int x = blockIdx.x * blockDim.x + threadIdx.x;                      \
    const int y = blockIdx.y * blockDim.y + threadIdx.y;                      \
    if (x >= w || y >= h)                                                     \
      return;                                                                 \
    float sum = 0;                                                            \
    for (int v = y - radius; v <= y + radius; ++v)                            \
      for (int u = x - radius; u <= x + radius; ++u)                          \
        if (isInside)                                                         \
          sum += in[v * w + u];                                               \
    out[y * w + x] = sum;                                                     \
  }

BLUR(staysInside, r, u >= 0 && u < w && v >= 0 && v < h)
BLUR(staysInsideUnsigned, r, (unsigned)u < w && (unsigned)v < h)
BLUR(admitsWidth, r, u >= 0 && u <= w && v >= 0 && v < h)  // expect: out-of-bounds warning
BLUR(admitsHeight, 1, u >= 0 && u < w && v >= 0 && v <= h)  // expect: out-of-bounds warning
BLUR(testsEndsOnly, r, u < w && v < h)  // expect: out-of-bounds warning
BLUR(testsStartsOnly, r, u >= 0 && v >= 0)  // expect: out-of-bounds warning
BLUR(testsNothing, r, true)  // expect: out-of-bounds warning
BLUR(takesWidthForHeight, r, u >= 0 && u < w && v >= 0 && v < w)  // expect: out-of-bounds warning

__global__ void convolves(const float *in, float *out, int count, int h, int w, int outH, int outW,
                          int side, int stride, int pad) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count * outH * outW)
    return;
  const int x = i % outW, y = i / outW % outH, image = i / (outW * outH);
  float sum = 0;
  for (int dy = 0; dy < side; ++dy)
    for (int dx = 0; dx < side; ++dx)
      if (const int u = x * stride - pad + dx, v = y * stride - pad + dy; u < w && v < h)
        sum += in[(image * h + v) * w + u];  // expect: out-of-bounds warning
  out[i] = sum;
}

__global__ void clampsToSize(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[min(i + 1, n)];  // expect: out-of-bounds warning
}

__global__ void subtractsPrefixes(const float *sums, float *out, int n, int r) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i - r >= 0 && i + r <= n)
    out[i] = sums[i + r] - sums[i - r];
}

__global__ void hasLongerRows(const float *faces, float *out, int w, int r) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= w)
    return;
  for (int u = x - r; u <= x + r; ++u)
    if (u >= 0 && u <= w)
      out[blockIdx.y * w + x] += faces[blockIdx.y * (w + 1) + u];
}

__global__ void overlapsLaterBlocks(const float *in, float *out, int n, int step, int overlap) {
  const int from = blockIdx.x * step - overlap + threadIdx.x;
  if (blockIdx.x > 0 && from < n)
    out[blockIdx.x * blockDim.x + threadIdx.x] = in[from];
}

__global__ void setsLastCells(float *cells, int n, int ghosts) {
  const int i = n - ghosts + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    cells[i] = 0;
}
