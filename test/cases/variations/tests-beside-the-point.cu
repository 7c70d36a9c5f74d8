// Kernels that test some position, but not that of each access. No allocation is in view.
#include <cuda_runtime.h>

__global__ void testsColumnForRow(const float *b, float *c, int n, int k) {
  const int x = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int tile = 0; tile < (k + 15) / 16; ++tile)
    if (x < n && tile * 16 + threadIdx.x < k)
      sum += b[(tile * 16 + threadIdx.y) * n + x];  // expect: missing-bounds-check warning
  if (x < n)
    atomicAdd(&c[x], sum);
}

__global__ void peeksAtFirstRound(const float *in, float *out, int columns) {
  const float first = in[blockIdx.x * columns + threadIdx.x];  // expect: missing-bounds-check warning
  for (int c = threadIdx.x; c < columns; c += 256)
    out[blockIdx.x * columns + c] = in[blockIdx.x * columns + c] - first;
}

__global__ void fetchesRightBorder(const float *in, float *out, int n) {
  __shared__ float tile[257];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  if (threadIdx.x == 0)
    tile[256] = in[i + 256];  // expect: missing-bounds-check warning
  __syncthreads();
  if (i < n)
    out[i] = tile[threadIdx.x + 1];
}

__global__ void testsFirstOfItsRows(float *out, int w, int h) {
  const int x = blockIdx.x * 16 + threadIdx.x;
  const int y = (blockIdx.y * 16 + threadIdx.y) * 4;
  if (x < w && y < h)
    for (int row = 0; row < 4; ++row)
      out[(y + row) * w + x] = 0;  // expect: out-of-bounds warning
}

__global__ void takesWholeShares(float *out, int columns) {
  const int share = (columns + blockDim.x - 1) / blockDim.x;
  for (int c = 0; c < share; ++c)
    out[blockIdx.x * columns + threadIdx.x * share + c] = 0;  // expect: missing-bounds-check warning
}

void launch(const float *in, float *out, int w, int h) {
  testsColumnForRow<<<(w + 15) / 16, dim3(16, 16)>>>(in, out, w, h);
  peeksAtFirstRound<<<h, 256>>>(in, out, w);
  takesWholeShares<<<h, 256>>>(out, w);
  fetchesRightBorder<<<(w + 255) / 256, 256>>>(in, out, w);
  testsFirstOfItsRows<<<dim3((w + 15) / 16, (h + 63) / 64), dim3(16, 16)>>>(out, w, h);
}
