// Reads that come before the test of their index, or that a loop's test no longer covers.
#include <cuda_runtime.h>

__global__ void endOfRun(const int *key, int *end, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int j = i;
  while (key[j] == key[i] && j < n) // expect: out-of-bounds warning
    ++j;
  end[i] = j;
}

__global__ void endOfRunInOrder(const int *key, int *end, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int j = i;
  while (j < n && key[j] == key[i])
    ++j;
  end[i] = j;
}

__global__ void markChanges(const int *key, int *mark, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && key[i + 1] != key[i] && i + 1 < n) // expect: out-of-bounds warning
    mark[i] = 1;
}

// The test does not wait for the value: the table has an entry for the end.
__global__ void lengths(const int *offset, int *length, int *next, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  length[i] = offset[i + 1] - offset[i];
  if (i + 1 < n)
    next[i] = i + 1;
}

__global__ void countColumns(const int *start, const int *column, int *count) {
  for (int first = start[blockIdx.x]; first < start[blockIdx.x + 1]; first += 64) {
    const int at = first + threadIdx.x;
    const int own = column[at]; // expect: out-of-bounds warning
    if (at < start[blockIdx.x + 1])
      atomicAdd(count + own, 1);
  }
}

// Rows of one length are padded, whatever part of each is used.
__global__ void maskPadding(const int *used, const float *in, float *out) {
  const float value = in[blockIdx.x * 64 + threadIdx.x];
  if (static_cast<int>(threadIdx.x) < used[blockIdx.x] - 1)
    out[blockIdx.x * 64 + threadIdx.x] = value;
}

__global__ void largestOfRow(const float *in, float *out, int width) {
  float largest = in[blockIdx.x * width + threadIdx.x]; // expect: missing-bounds-check warning
  for (int x = threadIdx.x + blockDim.x; x < width; x += blockDim.x)
    largest = fmaxf(largest, in[blockIdx.x * width + x]);
  out[blockIdx.x * blockDim.x + threadIdx.x] = largest;
}

__global__ void largestOfLongRow(const float *in, float *out, int width) {
  float largest = in[blockIdx.x * width + threadIdx.x];
  for (int x = threadIdx.x + blockDim.x; x < width; x += blockDim.x)
    largest = fmaxf(largest, in[blockIdx.x * width + x]);
  out[blockIdx.x * blockDim.x + threadIdx.x] = largest;
}

void byRows(const int *start, const int *column, int *count, float *in, float *out, int rows,
            int width) {
  countColumns<<<rows, 64>>>(start, column, count);
  maskPadding<<<rows, 64>>>(start, in, out);
  largestOfRow<<<rows, 256>>>(in, out, width);
  if (width >= 256)
    largestOfLongRow<<<rows, 256>>>(in, out, width);
}

__global__ void sumTiles(const float *in, float *out, int n) {
  __shared__ float tile[256];
  float sum = 0;
  for (int first = 0; first < n; first += 256) {
    tile[threadIdx.x] = in[first + threadIdx.x]; // expect: missing-bounds-check warning
    __syncthreads();
    for (int j = 0; j < min(256, n - first); ++j)
      sum += tile[j];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

template <int Form> __device__ void multiply(const float *a, float *c, int rows, int columns, int depth) {
  __shared__ float tile[16][16];
  const int y = blockIdx.y * 16 + threadIdx.y, x = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < depth; first += 16) {
    if (Form == 0)
      tile[threadIdx.y][threadIdx.x] = y < rows ? a[y * depth + first + threadIdx.x] : 0; // expect: missing-bounds-check warning
    else
      tile[threadIdx.y][threadIdx.x] = y < rows ? a[y * depth + first + threadIdx.x] : 0;
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += tile[threadIdx.y][k];
    __syncthreads();
  }
  if (y < rows && x < columns)
    c[y * columns + x] = sum;
}
__global__ void anyDepth(const float *a, float *c, int rows, int columns, int depth) {
  multiply<0>(a, c, rows, columns, depth);
}
__global__ void wholeTiles(const float *a, float *c, int rows, int columns, int depth) {
  multiply<1>(a, c, rows, columns, depth);
}

void byTiles(const float *a, float *c, int rows, int columns, int depth) {
  const dim3 block(16, 16), grid((columns + 15) / 16, (rows + 15) / 16);
  sumTiles<<<1, 256>>>(a, c, depth);
  anyDepth<<<grid, block>>>(a, c, rows, columns, depth);
  if (depth % 16 == 0)
    wholeTiles<<<grid, block>>>(a, c, rows, columns, depth);
}

// The blocks are counted from the warps, and those from the size.
__global__ void scaleByWarps(float *x, int n) {
  const int i = (blockIdx.x * 4 + threadIdx.y) * 32 + threadIdx.x;
  if (i <= n)
    x[i] *= 2; // expect: out-of-bounds warning
}

void byWarps(float *x, int n) {
  const int warps = (n + 31) / 32;
  scaleByWarps<<<(warps + 3) / 4, dim3(32, 4)>>>(x, n);
}
