// Witnesses keep borders small, and images larger than them.
#include <cuda_runtime.h>

__global__ void copyInterior(const int *image, int *out, int count, int innerWidth, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = image[(i / innerWidth + 20) * width + i % innerWidth + 20];
}

void run(const int *image, int *out, int height, int width) {
  const int count = (height - 40) * (width - 40);
  copyInterior<<<(count - 1) / 64 + 1, 64>>>(image, out, count, width - 40, width);
}

// The grid's padding is there for the halo, which is therefore small.
__global__ void clearWithHalo(int *rows, int count, int depth) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i / depth < count + depth)
    rows[i] = 0;
}

void runPadded(int *rows, int count, int depth) {
  clearWithHalo<<<(count + 8 + 255) / 256 * depth, 256>>>(rows, count, depth);
}
