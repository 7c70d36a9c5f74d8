// A thread or a block takes a run of elements, and the last run is short.
__global__ void eightEach(float *x, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  if (first >= n)
    return;
  for (int j = 0; j < 8; ++j)
    x[first + j] = 0; // expect: out-of-bounds warning
}

__global__ void upToEightEach(float *x, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  if (first >= n)
    return;
  for (int j = 0; j < 8 && first + j < n; ++j)
    x[first + j] = 0;
}

void byRuns(float *x, float *y, int n) {
  eightEach<<<(n + 2047) / 2048, 256>>>(x, n);
  upToEightEach<<<(n + 2047) / 2048, 256>>>(y, n);
}

__global__ void wholeShare(float *x, int n) {
  const int share = (n + gridDim.x - 1) / gridDim.x;
  const int first = blockIdx.x * share;
  for (int j = first + threadIdx.x; j < first + share; j += blockDim.x)
    x[j] = 0; // expect: missing-bounds-check warning
}

__global__ void smallShare(float *x, int n) {
  const int share = n / gridDim.x; // expect: grid-floor-division warning
  const int first = blockIdx.x * share;
  for (int j = first + threadIdx.x; j < min(first + share, n); j += blockDim.x)
    x[j] = 0;
}

__global__ void clampedShare(float *x, int n) {
  const int share = (n + gridDim.x - 1) / gridDim.x;
  const int first = blockIdx.x * share;
  for (int j = first + threadIdx.x; j < min(first + share, n); j += blockDim.x)
    x[j] = 0;
}

void byShares(float *x, float *y, float *z, int n) {
  wholeShare<<<64, 256>>>(x, n);
  smallShare<<<64, 256>>>(y, n);
  clampedShare<<<64, 256>>>(z, n);
}

__global__ void fromRowAbove(float *out, const float *in, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * w + x] = in[y * w + x] - in[(y - 1) * w + x]; // expect: out-of-bounds warning
}

__global__ void belowFirstRow(float *out, const float *in, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h && y > 0)
    out[y * w + x] = in[y * w + x] - in[(y - 1) * w + x];
}

void byRows(float *out, const float *in, int w, int h) {
  const dim3 grid((w + 15) / 16, (h + 15) / 16), block(16, 16);
  fromRowAbove<<<grid, block>>>(out, in, w, h);
  belowFirstRow<<<grid, block>>>(out, in, w, h);
}

// The larger of two blocks does not fit the tile.
__global__ void firstOfBlock(float *x, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? x[i] : 0; // expect: out-of-bounds error
  __syncthreads();
  if (i < n)
    x[i] = tile[0];
}

void byLargerBlock(float *x, int n) {
  const int threads = n > 10000 ? 512 : 256;
  firstOfBlock<<<(n + threads - 1) / threads, threads>>>(x, n);
}

__global__ void lookUp(float *out, const float *table, const int *ids, int rows, int width) {
  const int id = ids[blockIdx.x];
  if (id < 0 || id > rows)
    return;
  for (int j = threadIdx.x; j < width; j += blockDim.x)
    out[blockIdx.x * width + j] = table[id * width + j]; // expect: out-of-bounds error
}

void byLoadedRow(float *out, const int *ids, int rows, int width, int n) {
  float *table;
  cudaMalloc(&table, rows * width * sizeof(float));
  cudaMemset(table, 0, rows * width * sizeof(float));
  lookUp<<<n, 256>>>(out, table, ids, rows, width);
  cudaFree(table);
}

// `threadIdx.x` is unsigned, so a negative length would let every thread in.
__global__ void upToLength(float *x, const int *lengths) {
  __shared__ float tile[256];
  if (threadIdx.x >= lengths[blockIdx.x])
    return;
  tile[threadIdx.x] = x[blockIdx.x * 256 + threadIdx.x];
  __syncthreads(); // expect: barrier-divergence warning
  x[blockIdx.x * 256 + threadIdx.x] = tile[0];
}

void byLengths(float *x, const int *lengths, int n) { upToLength<<<n, 256>>>(x, lengths); }
