// Patterns of shared memory that take turns at the banks, and patterns that do not.
#include <hip/hip_runtime.h>

__global__ void readsAColumn(float *x) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  x[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // expect: bank-conflict warning
}
void transpose(float *x) { readsAColumn<<<1, dim3(32, 32)>>>(x); }

__global__ void writesAColumnOfDoubles(double *x) {
  __shared__ double tile[16][16];
  tile[threadIdx.x][threadIdx.y] = x[threadIdx.y * 16 + threadIdx.x]; // expect: bank-conflict warning
  __syncthreads();
  x[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.y][threadIdx.x];
}
void transposeDoubles(double *x) { writesAColumnOfDoubles<<<1, dim3(16, 16)>>>(x); }

__global__ void givesEachThreadARun(const float *x, float *y) {
  extern __shared__ float runs[];
  for (int i = threadIdx.x; i < 256 * 16; i += blockDim.x)
    runs[i] = x[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k)
    sum += runs[threadIdx.x * 16 + k]; // expect: bank-conflict warning
  y[threadIdx.x] = sum;
}
void sumRuns(const float *x, float *y) { givesEachThreadARun<<<1, 256, 256 * 16 * 4>>>(x, y); }

__global__ void readsColumnsOfAnyMatrix(const float *x, float *y, int n) {
  __shared__ float tile[32][32];
  int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 32 + threadIdx.y;
  if (column < n && row < n)
    tile[threadIdx.y][threadIdx.x] = x[row * n + column];
  __syncthreads();
  column = blockIdx.y * 32 + threadIdx.x, row = blockIdx.x * 32 + threadIdx.y;
  if (column < n && row < n)
    y[row * n + column] = tile[threadIdx.x][threadIdx.y]; // expect: bank-conflict warning
}
void transposeAny(const float *x, float *y, int n) {
  readsColumnsOfAnyMatrix<<<dim3((n + 31) / 32, (n + 31) / 32), dim3(32, 32)>>>(x, y, n);
}

__global__ void reducesInterleaved(float *x) {
  __shared__ float part[256];
  part[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  for (int step = 1; step < 256; step *= 2) {
    int i = 2 * step * threadIdx.x;
    if (i < 256)
      part[i] += part[i + step]; // expect: bank-conflict note
    __syncthreads();
  }
  x[threadIdx.x] = part[0];
}
void reduce(float *x) { reducesInterleaved<<<1, 256>>>(x); }

__global__ void takesEveryOtherWord(float *x) {
  __shared__ float pairs[512];
  pairs[threadIdx.x] = x[threadIdx.x];
  pairs[threadIdx.x + 256] = x[threadIdx.x + 256];
  __syncthreads();
  x[threadIdx.x] = pairs[2 * threadIdx.x]; // expect: bank-conflict note
}
void small(float *x) { takesEveryOtherWord<<<1, 256>>>(x); }

__global__ void readsAColumnWithOneWave(float *x) {
  __shared__ float tile[32][32];
  tile[threadIdx.x / 32][threadIdx.x % 32] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    x[threadIdx.x] = tile[threadIdx.x][0]; // expect: bank-conflict note
}
void cold(float *x) { readsAColumnWithOneWave<<<1, 1024>>>(x); }

__global__ void padsItsRows(float *x) {
  __shared__ float tile[32][33];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  x[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
void padded(float *x) { padsItsRows<<<1, dim3(32, 32)>>>(x); }

__global__ void swizzles(float *x) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x ^ threadIdx.y] = x[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  x[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y ^ threadIdx.x];
}
void swizzled(float *x) { swizzles<<<1, dim3(32, 32)>>>(x); }

__global__ void broadcastsARow(const float *a, const float *b, float *c) {
  __shared__ float left[16][16], right[16][16];
  int i = threadIdx.y * 16 + threadIdx.x;
  left[threadIdx.y][threadIdx.x] = a[i];
  right[threadIdx.y][threadIdx.x] = b[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k)
    sum += left[threadIdx.y][k] * right[k][threadIdx.x];
  c[i] = sum;
}
void multiply(const float *a, const float *b, float *c) {
  broadcastsARow<<<1, dim3(16, 16)>>>(a, b, c);
}

__global__ void movesNeighbouringVectors(float4 *x) {
  __shared__ float4 tile[256];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[(threadIdx.x + 64) % 256];
}
void rotate(float4 *x) { movesNeighbouringVectors<<<1, 256>>>(x); }
