// Allocations whose rows the runtime pads.
#include <cuda_runtime.h>

#define FILL(name, isInside, element)                                                  \
  __global__ void name(float *image, int w, int h, size_t pitch) {                     \
    const int x = blockIdx.x * blockDim.x + threadIdx.x;                               \
    const int y = blockIdx.y * blockDim.y + threadIdx.y;                               \
    if (isInside)                                                                      \
      element = 0;                                                                     \
  }                                                                                    \
  void name##Launcher(int w, int h) {                                                  \
    float *image;                                                                      \
    size_t pitch;                                                                      \
    cudaMallocPitch(&image, &pitch, w * sizeof(float), h);                             \
    name<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(image, w, h, pitch);    \
  }
#define ROW(y) ((float *)((char *)image + (y) * pitch))

FILL(staysInside, x < w && y < h, ROW(y)[x])  // bounds: proved
FILL(usesThePadding, y < h, image[y * (pitch / sizeof(float)) + x])  // bounds: proved
FILL(takesPitchForElements, x < w && y < h, image[y * pitch + x])  // expect: out-of-bounds error
FILL(admitsHeight, x < w && y <= h, ROW(y)[x])  // expect: out-of-bounds error
FILL(readsNextRow, x < w && y < h, ROW(y + 1)[x])  // expect: out-of-bounds error

#define FILL_VOLUME(name, row)                                                         \
  __global__ void name(cudaPitchedPtr volume, int w, int h) {                          \
    const int x = blockIdx.x * blockDim.x + threadIdx.x;                               \
    if (x < w)                                                                         \
      ((float *)((char *)volume.ptr + (row) * volume.pitch))[x] = 0;                   \
  }                                                                                    \
  void name##Launcher(int w, int h, int d) {                                           \
    cudaPitchedPtr volume;                                                             \
    cudaMalloc3D(&volume, make_cudaExtent(w * sizeof(float), h, d));                   \
    name<<<dim3((w + 63) / 64, h, d), 64>>>(volume, w, h);                             \
  }

FILL_VOLUME(staysInVolume, blockIdx.z * volume.ysize + blockIdx.y)  // bounds: proved
FILL_VOLUME(takesBytesForRows, blockIdx.z * volume.xsize + blockIdx.y)  // expect: out-of-bounds error
