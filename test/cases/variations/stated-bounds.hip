// With no allocation in view, a kernel is held to the sizes that its own tests name.
#include <hip/hip_runtime.h>
#include <algorithm>
#define COLUMN (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (blockIdx.y * blockDim.y + threadIdx.y)
struct Shape { int rows, columns, pitch; };
__constant__ int count;

__global__ void countLetThrough(float *x, Shape shape) {
  int column = COLUMN, row = ROW;
  if (column > shape.columns || row >= shape.rows) return;
  x[row * shape.pitch + column] = 0; // expect: out-of-bounds warning
}
void clear(dim3 grid, dim3 block, float *x, Shape shape) { countLetThrough<<<grid, block>>>(x, shape); }
__global__ void constantLetThrough(float *x) {
  int i = COLUMN;
  if (i <= count) x[i] = 0; // expect: out-of-bounds warning
}
__global__ void loopToCount(float *x, int n) {
  for (int i = COLUMN; i <= n; i += gridDim.x * blockDim.x) x[i] = 0; // expect: out-of-bounds warning
}
__global__ void oneMoreOnPurpose(float *x, int n) {
  int i = COLUMN;
  if (i < n + 1) x[i] = 0;
}
__global__ void countsFromOne(float *x, int n) {
  int i = COLUMN;
  if (i >= 1 && i <= n) x[i] = 0;
}
__global__ void offsets(int *starts, int n, int length) {
  int i = COLUMN;
  if (i <= n) starts[i] = i * length;
}
__global__ void lastIsApart(float *faces, const float *cells, int n) {
  int i = COLUMN;
  if (i <= n) faces[i] = i < n ? cells[i] : 0;
}
__global__ void longerRows(float *faces, int width, int height) {
  int column = COLUMN, row = ROW;
  if (column <= width && row < height) faces[row * (width + 1) + column] = 0;
}

int blocksFor(int n);
__global__ void loadsFirst(float *out, const float *in, int n) {
  int i = COLUMN;
  float value = in[i]; // expect: missing-bounds-check warning
  if (i < n) out[i] = value;
}
__global__ void keepsAHead(float *head, float *all, const float *in, int n) {
  int i = COLUMN;
  float value = in[i];
  all[i] = value;
  if (i < n) head[i] = value;
}
void copy(float *a, float *b, float *c, int n, int blocks) {
  loadsFirst<<<blocksFor(n), 256>>>(a, b, n);
  keepsAHead<<<blocks, 256>>>(a, b, c, n);
}

__global__ void eitherTest(float *x, int width, int height) {
  int column = COLUMN, row = ROW;
  if (column >= width && row >= height) return;
  x[row * width + column] = 0; // expect: out-of-bounds warning
}
__global__ void wrongRowLength(float *out, const float *in, int width, int height) {
  int column = COLUMN, row = ROW;
  if (column < width && row < height)
    out[column * width + row] = in[row * width + column]; // expect: out-of-bounds warning
}
__global__ void rightRowLength(float *out, const float *in, int width, int height) {
  int column = COLUMN, row = ROW;
  if (column < width && row < height) out[column * height + row] = in[row * width + column];
}
__global__ void leftNeighbour(float *out, const float *in, int n) {
  int i = COLUMN;
  if (i < n) out[i] = in[i] - in[i - 1]; // expect: out-of-bounds warning
}
__global__ void leftNeighbourIfAny(float *out, const float *in, int n) {
  int i = COLUMN;
  if (i > 0 && i < n) out[i] = in[i] - in[i - 1];
}
__global__ void pointsOneIn(float *out, const float *in, int n) {
  int i = COLUMN;
  if (i < n) out[i] = in[i - 1];
}

__global__ void wholeWaves(float *x, int length) {
  x[size_t(blockIdx.x) * length + threadIdx.x] = 0; // expect: missing-bounds-check warning
}
__global__ void wholeTiles(float *sums, const float *x, int length) {
  for (int tile = 0; tile < (length + 63) / 64; ++tile)
    sums[threadIdx.x] += x[tile * 64 + threadIdx.x]; // expect: missing-bounds-check warning
}
__global__ void lastTileGuarded(float *sums, const float *x, int length) {
  for (int tile = 0; tile < (length + 63) / 64; ++tile)
    if (tile * 64 + threadIdx.x < length) sums[threadIdx.x] += x[tile * 64 + threadIdx.x];
}
__global__ void cappedBlock(float *x) {
  __shared__ float kept[256];
  kept[threadIdx.x] = x[threadIdx.x]; // expect: out-of-bounds error
  x[threadIdx.x] = 2 * kept[threadIdx.x];
}
void rounded(float *sums, float *x, int rows, int length) {
  wholeWaves<<<rows, (length + 63) / 64 * 64>>>(x, length); // expect: launch-limits warning
  wholeTiles<<<1, 64>>>(sums, x, length);
  lastTileGuarded<<<1, 64>>>(sums, x, length);
  cappedBlock<<<1, std::min(length, 1024)>>>(x);
}

struct Image { int side(int axis) const; };
__global__ void unguarded(float *x) { x[COLUMN] = 0; } // expect: missing-bounds-check warning
void toldSizes(const Image &image, float *x) {
  unguarded<<<(image.side(0) * image.side(1) + 255) / 256, 256>>>(x);
}
__global__ void noLoop(float *x, int n) {
  int i = COLUMN;
  if (i < n) x[i] = 0;
}
void cappedByDevice(float *x, int n) {
  int units;
  hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0);
  noLoop<<<std::min(8 * units, (n + 255) / 256), 256>>>(x, n); // expect: incomplete-grid warning
}

struct Settings { int width, height; float *field; };
__constant__ Settings settings;
__global__ void swappedConstants(float *x) {
  int column = COLUMN, row = ROW;
  if (column < settings.height && row < settings.width)
    x[row * settings.width + column] = 0; // expect: out-of-bounds warning
}
__global__ void throughSettings() { settings.field[COLUMN] = 0; } // expect: missing-bounds-check warning
void clearField(int n) { throughSettings<<<(n + 255) / 256, 256>>>(); }
__global__ void takenApart(float *x, int n, int length, int pitch) {
  int i = COLUMN;
  if (i > n) return;
  x[i / length * pitch + i % length] = 0; // expect: out-of-bounds warning
}
__global__ void belowDiagonal(float *x, Shape shape) {
  int row = COLUMN, column = ROW;
  if (row <= column || row > shape.rows) return;
  x[row * shape.pitch + column] = 0; // expect: out-of-bounds warning
}
