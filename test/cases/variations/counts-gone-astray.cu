// Sizes that a kernel ignores, that the grid takes from elsewhere, or that a wrapper hands on.
#include <cmath>
#include <cuda_runtime.h>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void ignoresSize(float *x, int n) { x[GID] = 0; } // expect: missing-bounds-check warning
__global__ void onePerThread(unsigned *seeds, int seed) { seeds[GID] = seed; }
void inFixedGrids(float *x, unsigned *seeds, int n) {
  ignoresSize<<<16, 256>>>(x, n);
  onePerThread<<<16, 256>>>(seeds, n);
}
__global__ void ignoresHeight(float *x, int width, int height) {
  if (GID < width)
    x[ROW * width + GID] = 0; // expect: missing-bounds-check warning
}
__global__ void ignoresColumns(float *x, int rows, int columns, int pitch) {
  x[GID % rows + GID / rows * pitch] = 0; // expect: missing-bounds-check warning
}

__global__ void clearImage(float *x, int rows, int columns) {
  if (GID < columns && ROW < rows)
    x[ROW * columns + GID] = 0;
}
void countsColumnsTwice(float *x, int rows, int columns) {
  const dim3 grid((columns + 15) / 16, (columns + 15) / 16);
  clearImage<<<grid, dim3(16, 16)>>>(x, rows, columns); // expect: incomplete-grid warning
}
__global__ void warpPerRow(float *x, int rows) {
  if (GID / 32 < rows)
    x[GID / 32 * 32 + threadIdx.x % 32] = 0;
}
void countsThreadPerRow(float *x, int rows) {
  warpPerRow<<<(rows + 255) / 256, 256>>>(x, rows); // expect: incomplete-grid warning
}

__global__ void inFoldedGrid(float *x, int n) {
  const int i = blockIdx.y * gridDim.x * blockDim.x + GID;
  if (i < n)
    x[i] = 0;
}
void foldsGrid(float *x, int n) {
  const int blocks = (n + 255) / 256;
  dim3 grid(blocks);
  if (blocks > 65535) {
    grid.x = ceil(sqrt(blocks));
    grid.y = ceil(blocks / grid.x); // expect: grid-floor-division warning
  }
  inFoldedGrid<<<grid, 256>>>(x, n);
}

void enqueue(void *kernel, dim3 grid, dim3 block, size_t sharedBytes, void **arguments);
template <class Kernel, class... Arguments> void start(Kernel, dim3, dim3, Arguments...);
__global__ void clear(float *x, int n) {
  if (GID < n)
    x[GID] = 0;
}
void throughWrappers(float *x, int n) {
  void *arguments[] = {&x, &n};
  start(clear, (n + 255) / 256, 256, x, n);
  start(clear, n / 256, 256, x, n); // expect: grid-floor-division warning
  enqueue((void *)clear, (n + 511) / 512, 256, 0, arguments); // expect: incomplete-grid warning
}

__global__ void clearsWhole(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
void roundsUpForWiderBlocks(float *x) {
  clearsWhole<<<(1000 - 1) / 256 + 1, 192>>>(x, 1000); // expect: incomplete-grid warning
}
