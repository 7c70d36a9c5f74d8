// Indices that are mirrored, wrapped or clamped, with no allocation in view.
#include <cuda_runtime.h>

#define MAP(name, index)                                                        \
  __global__ void name(const float *in, float *out, int w, int h) {             \
    const int x = blockIdx.x * blockDim.x + threadIdx.x;                        \
    const int y = blockIdx.y * blockDim.y + threadIdx.y;                        \
    if (x < w && y < h)                                                         \
      out[y * w + x] = in[index];                                               \
  }

MAP(mirrors, (h - 1 - y) * w + w - 1 - x)
MAP(mirrorsColumnsPastEnd, y * w + w - x)  // expect: out-of-bounds warning
MAP(mirrorsRowsPastEnd, (h - y) * w + x)  // expect: out-of-bounds warning
MAP(mirrorsLongerRows, y * (w + 1) + w - x)
MAP(wraps, y * w + (x + w - 1) % w)
MAP(wrapsBelowZero, y * w + (x - 1) % w)  // expect: out-of-bounds warning
MAP(wrapsByTest, x == 0 ? w - 1 : x - 1)
MAP(wrapsToSize, x == 0 ? w : x - 1)  // expect: out-of-bounds warning
MAP(reflects, y * w + (x + 2 >= w ? 2 * w - x - 4 : x + 2))
MAP(reflectsToSize, y * w + (x + 2 >= w ? 2 * w - x - 2 : x + 2))  // expect: out-of-bounds warning
MAP(clamps, min(y + 1, h - 1) * w + x)
MAP(clampsToOtherSide, min(y + 1, w - 1) * w + x)  // expect: out-of-bounds warning
MAP(readsRunningSums, min(x + 8, w))
MAP(shiftsIntoSecondHalf, x < w / 2 ? x : x + w)
