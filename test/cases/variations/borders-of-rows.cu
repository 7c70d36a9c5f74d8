// Threads and loops at the ends of rows.

__global__ void flatGuard(float *image, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y * w + x < w * h)
    image[y * w + x] += 1; // expect: global-race warning
}

__global__ void guardOfSides(float *image, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y * w + x < w * h)
    image[y * w + x] += 1;
}

void brighten(float *image, int w, int h) {
  const dim3 grid((w + 15) / 16, (h + 15) / 16), block(16, 16);
  flatGuard<<<grid, block>>>(image, w, h);
  guardOfSides<<<grid, block>>>(image, w, h);
}

__global__ void steps(const float *x, float *y, int rows, int w) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r < rows)
    for (int c = 0; c < w; ++c)
      y[r * w + c] = x[r * w + c] - x[r * w + c - 1]; // expect: out-of-bounds warning
}

__global__ void stepsFromSecond(const float *x, float *y, int rows, int w) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r < rows)
    for (int c = 1; c < w; ++c)
      y[r * w + c] = x[r * w + c] - x[r * w + c - 1];
}

__global__ void interior(float *x, int n) {
  extern __shared__ float s[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 1) {
    s[threadIdx.x] = x[i];
    __syncthreads(); // expect: barrier-divergence warning
    x[i] = s[0];
  }
}

__global__ void turnCube(float *cubes) {
  __shared__ float s[8][8][8];
  float *own = cubes + ((blockIdx.x * 8 + threadIdx.z) * 8 + threadIdx.y) * 8 + threadIdx.x;
  s[threadIdx.z][threadIdx.y][threadIdx.x] = *own; // expect: shared-race warning
  *own = s[threadIdx.x][threadIdx.y][threadIdx.z];
}

__global__ void addChunk(float *x, float *y, int n, int chunk) {
  for (int first = 0; first < n && first < chunk; first += blockDim.x) {
    const int i = first + threadIdx.x;
    if (i < n && i < chunk)
      x[i] += 1;
    y[i] = 0; // expect: missing-bounds-check warning
  }
}
