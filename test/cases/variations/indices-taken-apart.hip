// Faults behind indices that are split, scaled by unreadable strides, or used as coordinates.
#include <cassert>
#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (blockIdx.y * blockDim.y + threadIdx.y)
int strideFor(int width);

__global__ void planes(float *x, int w, int h) {
  const int i = GID;
  x[(i / (w * h) * h + i / w % h) * w + i % w] = 0; // expect: missing-bounds-check warning
}
__global__ void wraps(float *x, int w, int h) { x[GID / w % h * w + GID % w] = 0; }
void launchPlanes(float *x, int w, int h, int total) {
  planes<<<(total + 255) / 256, 256>>>(x, w, h);
  wraps<<<(w * h + 255) / 256, 256>>>(x, w, h);
}

__global__ void noRowGuard(float *x, int w, int stride) {
  if (GID < w) x[ROW * stride + GID] = 0; // expect: missing-bounds-check warning
}
__global__ void intoThePitch(float *x, int h, int stride) {
  if (ROW < h) x[ROW * stride + GID] = 0;
}
__global__ void noRoomForAPitch(float *x, int h, int stride) {
  if (ROW < h) x[ROW * stride + GID] = 0; // expect: missing-bounds-check warning
}
void launchRows(int w, int h) {
  const int stride = strideFor(w);
  float *x, *padded;
  hipMalloc(&padded, (w + 16) * h * sizeof(float));
  hipMalloc(&x, w * h * sizeof(float));
  const dim3 grid((w + 15) / 16, (h + 15) / 16), block(16, 16);
  noRowGuard<<<grid, block>>>(x, w, stride);
  intoThePitch<<<grid, block>>>(padded, h, stride);
  noRoomForAPitch<<<grid, block>>>(x, h, stride);
}

// The grid's x counts rows, so the block's x goes with the grid's y.
#define COLUMN (blockIdx.y * blockDim.x + threadIdx.x)
__global__ void crossed(float *x, int w) {
  x[blockIdx.x * w + COLUMN] = 0; // expect: missing-bounds-check warning
}
__global__ void crossedAndGuarded(float *x, int w) {
  if (COLUMN < w) x[blockIdx.x * w + COLUMN] = 0;
}
__global__ void rowsInALoop(float *x, int w, int h) {
  for (int row = blockIdx.y * 8; row < min(h, blockIdx.y * 8 + 8); ++row)
    if (GID < w) x[row * w + GID] = 0;
}
__global__ void transposed(float *x, int w, int h) {
  const int across = blockIdx.y * 16 + threadIdx.x, down = blockIdx.x * 16 + threadIdx.y;
  if (down < w) x[down * h + across] = 0; // expect: missing-bounds-check warning
}
__global__ void transposedAndGuarded(float *x, int w, int h) {
  const int across = blockIdx.y * 16 + threadIdx.x, down = blockIdx.x * 16 + threadIdx.y;
  if (down < w && across < h) x[down * h + across] = 0;
}
void launchCrossed(float *x, int w, int h) {
  transposed<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(x, w, h);
  transposedAndGuarded<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(x, w, h);
  crossed<<<dim3(h, (w + 255) / 256), 256>>>(x, w);
  crossedAndGuarded<<<dim3(h, (w + 255) / 256), 256>>>(x, w);
  crossedAndGuarded<<<dim3(h, w / 256), 256>>>(x, w); // expect: grid-floor-division warning
  rowsInALoop<<<dim3((w + 255) / 256, (h + 7) / 8), 256>>>(x, w, h);
}

struct View {
  int width, height;
};
__global__ void sizesOnDevice(float *x, const View *view) {
  if (GID < view->width) x[ROW * view->width + GID] = 0; // expect: missing-bounds-check warning
}
__global__ void bothOnDevice(float *x, const View *view) {
  if (GID < view->width && ROW < view->height) x[ROW * view->width + GID] = 0;
}
void launchViews(float *x, const View *view, int w, int h) {
  sizesOnDevice<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(x, view);
  bothOnDevice<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(x, view);
  bothOnDevice<<<dim3((w + 15) / 16, h / 16), dim3(16, 16)>>>(x, view); // expect: grid-floor-division warning
}

__global__ void paint(hipSurfaceObject_t image, int w) {
  if (GID < w) surf2Dwrite(1.0f, image, GID * 4, ROW); // expect: missing-bounds-check warning
}
__global__ void paintClamped(hipSurfaceObject_t image) {
  surf2Dwrite(1.0f, image, GID * 4, ROW, hipBoundaryModeClamp);
}
__global__ void paintWide(hipSurfaceObject_t image, size_t w) {
  const int x = GID;
  if (x < w) surf1Dwrite(1.0f, image, x * sizeof(float));
}
void launchPaint(hipSurfaceObject_t image, size_t w, int h) {
  paint<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(image, w);
  paintClamped<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(image);
  paintWide<<<(w + 255) / 256, 256>>>(image, w);
}

__global__ void shortIndex(float *x) {
  const short i = GID;
  x[i] = 0; // expect: missing-bounds-check warning
}
__global__ void byMode(float *x, int rounds, int mode) {
  float sum = 0;
  for (int r = 0; r < rounds; ++r) {
    if (mode == 1) sum += r;
    else if (mode == 2) sum -= r;
    else assert(false);
  }
  if (mode == 1 || mode == 2) x[GID] = sum; // expect: missing-bounds-check warning
}
__global__ void contiguous(float *x) { x[GID] = 0; } // expect: missing-bounds-check warning
void launchOthers(float *x, int n, int rounds, int mode, int rows, int depth, int batch, int bytes) {
  shortIndex<<<(n + 255) / 256, 256>>>(x);
  byMode<<<(n + 255) / 256, 256>>>(x, rounds, mode);
  assert(depth * batch == 1 && bytes == 4 * n * rows + 12);
  contiguous<<<(n * depth + 255) / 256, 256>>>(x);
}

__global__ void tiles(float *out, int w, int h, int tilesX) {
  const int x = blockIdx.x % tilesX * 16 + threadIdx.x, y = blockIdx.x / tilesX * 16 + threadIdx.y;
  if (x < w && y < h) out[y * w + x] = 0;
}
void launchTiles(float *out, int inW, int inH, int filter) {
  const int w = inW - filter + 1, h = inH - filter + 1;
  const int tilesX = (w + 15) / 16;
  const int tilesY = h / 16; // expect: grid-floor-division warning
  tiles<<<tilesX * tilesY, dim3(16, 16)>>>(out, w, h, tilesX);
  tiles<<<tilesX * ((h + 15) / 16), dim3(16, 16)>>>(out, w, h, tilesX);
}

__global__ void rowPerWave(float *sums, int rows) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows && threadIdx.x == 0) sums[row] = 0;
}
__global__ void groups(float *sums, int rows, int group) {
  if (GID / group < rows) sums[GID / group] = 0;
}
void launchGroups(float *sums, int rows, int perBlock, bool isWide) {
  rowPerWave<<<rows / perBlock, dim3(64, perBlock)>>>(sums, rows); // expect: grid-floor-division warning
  const int group = isWide ? 64 : 16;
  groups<<<rows / (256 / group), 256>>>(sums, rows, group); // expect: grid-floor-division warning
}

__global__ void pitched(char *image, int w, int h, int pitch) {
  if (GID < w && ROW < h) *(int *)(image + ROW * pitch + 4 * GID) = 0;
}
static int divideUp(int a, int b) { return a % b != 0 ? a / b + 1 : a / b; }
void launchPitched(char *image, int w, int h, int pitch) {
  pitched<<<dim3(divideUp(w, 16), divideUp(h, 16)), dim3(16, 16)>>>(image, w, h, pitch);
  pitched<<<dim3(divideUp(w, 16), h / 16), dim3(16, 16)>>>(image, w, h, pitch); // expect: grid-floor-division warning
}

// A size that the program asked the device for is the target's, not any number.
struct Device {
  int warp_size;
};
__global__ void perWave(float *out) {
  extern __shared__ float partial[];
  if (threadIdx.x % 64 == 0) partial[threadIdx.x / 64] = 0;
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}
void launchPerWave(float *out, const Device &device) {
  perWave<<<4, 4 * device.warp_size, 4 * sizeof(float)>>>(out);
}

#define AT(pointer, bytes) (*(float *)((uintptr_t)(pointer) + (bytes)))
__global__ void byAddress(float *x) { AT(x, GID * 4) = 0; } // expect: missing-bounds-check error
__global__ void byAddressGuarded(float *x, int n) {
  if (GID < n) AT(x, GID * 4) = 0;
}
void launchByAddress(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  byAddress<<<(n + 255) / 256, 256>>>(x);
  byAddressGuarded<<<(n + 255) / 256, 256>>>(x, n);
}
