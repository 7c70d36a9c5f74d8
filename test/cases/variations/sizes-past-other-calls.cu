#include <cuda_runtime.h>

struct Image {
  void create(int rows, int columns);
  float *data;
};
void split(int &first, int &length, int part, int parts, int all);

__global__ void clear(float *x, int n) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 0; // expect: missing-bounds-check warning
}

// A method that is given sizes is no check of them.
void clearNew(Image &image, float *x, int rows, int columns) {
  image.create(rows, columns);
  clear<<<(rows * columns + 255) / 256, 256>>>(x, rows * columns);
}

__global__ void scale(float *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] *= 2;
}

void scalePart(float *x, int part, int parts, int all) {
  int first, length;
  split(first, length, part, parts, all);
  scale<<<256, length / 256 + 1>>>(x, length); // expect: launch-limits warning
}

__global__ void firstRowWaits(float *x) {
  __shared__ float tile[64];
  if (threadIdx.y == 0) {
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads(); // expect: barrier-divergence warning
    x[threadIdx.x] = tile[63 - threadIdx.x];
  }
}

void inRows(float *x, int rows) { firstRowWaits<<<1, dim3(64, rows)>>>(x); }
