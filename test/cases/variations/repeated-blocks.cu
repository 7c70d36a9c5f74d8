// Grids whose blocks do not share the work out, where only more data than the usual shows it.
#include <cuda_runtime.h>
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void rowsWithoutBlock(float *x, int width) {
  if (threadIdx.x < width) x[blockIdx.y * width + threadIdx.x] = 0;
}
void manyRows(float *x, int width, int height) {
  rowsWithoutBlock<<<dim3((width + 511) / 512, height), 512>>>(x, width);  // expect: incomplete-grid warning
}

__global__ void columnsWithoutBlock(float *x, int width, int height, float limit) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (threadIdx.x < width && y < height && sqrtf(y + threadIdx.x) < limit) x[y * width + threadIdx.x] = 0;
}
void image(float *x, int width, int height, float limit) {
  const dim3 grid((width + 15) / 16, (height + 15) / 16);
  columnsWithoutBlock<<<grid, dim3(16, 16)>>>(x, width, height, limit);  // expect: incomplete-grid warning
}

template <int Grids, int Taken> __global__ void stride(float *x, int n) {
  const int all = gridDim.x * blockDim.x;
  for (int i = GLOBAL; i < n; i += Grids * all) {
    x[i] = 0;
    if (Taken == 2 && i + all < n) x[i + all] = 0;
  }
}
void oneGrid(float *x, int n) { stride<1, 1><<<60, 256>>>(x, n); }
void twoGrids(float *x, int n) { stride<2, 1><<<60, 256>>>(x, n); }  // expect: incomplete-grid warning
void twoGridsBothTaken(float *x, int n) { stride<2, 2><<<60, 256>>>(x, n); }

__global__ void rank(const float *scores, float *out, int count) {
  __shared__ float best[512];
  if (threadIdx.x < count) best[threadIdx.x] = scores[threadIdx.x];  // expect: out-of-bounds warning
  __syncthreads();
  out[threadIdx.x] = best[0];
}
void checkedForTwiceAsMany(const float *scores, float *out, int count) {
  if (count <= 1024) rank<<<1, 1024>>>(scores, out, count);
}
