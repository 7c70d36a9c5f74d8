// Arrays of fixed length in kernels that another file launches.

__constant__ float weights[9];

__global__ void wideLoad(const float *x, float4 *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const float v[3] = {x[i], x[i], x[i]};
  y[i] = *(const float4 *)v; // expect: out-of-bounds warning
}

__global__ void cycle(float *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = weights[i % 10]; // expect: out-of-bounds warning
}

__global__ void halves(const float4 *x, float *y, int width) {
  for (int i = threadIdx.x; i < width / 16; i += blockDim.x) {
    const float4 packed = x[i];
    for (int j = 0; j < 16; ++j)
      y[i] += ((const short *)&packed)[j]; // expect: out-of-bounds warning
  }
}

__global__ void blur(const float *x, float *y, int n) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (c < 2 || r < 2 || c >= n - 2 || r >= n - 2)
    return;
  for (int k = 0; k < 25; ++k)
    y[r * n + c] += weights[k] * x[r * n + c]; // expect: out-of-bounds warning
}

__global__ void firstThreads(float *y) {
  if (threadIdx.x < 16)
    y[threadIdx.x] = weights[threadIdx.x]; // expect: out-of-bounds warning
}

__global__ void difference(const float *x, float *y, int n) {
  __shared__ float s[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    s[threadIdx.x] = x[i];
  __syncthreads();
  if (i < n - 1)
    y[i] = s[threadIdx.x + 1] - s[threadIdx.x]; // expect: out-of-bounds warning
}

// The caller knows how many weights there are.
__global__ void taps(float *y, int count) {
  for (int k = 0; k < count; ++k)
    y[threadIdx.x] += weights[k];
}

__global__ void onlyInLargeBlocks(float *y) {
  __shared__ float s[256];
  s[threadIdx.x] = y[threadIdx.x];
  __syncthreads();
  if (blockDim.x >= 512)
    y[threadIdx.x] = s[256];
}

__global__ void paddedTile(const float *x, float *y, int n) {
  __shared__ float tile[16][17];
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (c < n && r < n)
    tile[threadIdx.y][threadIdx.x] = x[r * n + c];
  __syncthreads();
  if (c < n && r < n)
    y[r * n + c] = tile[threadIdx.x][threadIdx.y];
}

__global__ void withinRows(const float *x, float *y, int n, int width) {
  __shared__ float s[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    s[threadIdx.x] = x[i];
  __syncthreads();
  if (i < n && i % width > 0)
    y[i] = s[threadIdx.x - 1];
}
