// What a loop carries is unknown in its later rounds, and still known in the first.

__global__ void walk(float *x, const int *next) {
  int i = blockIdx.x * 256 + threadIdx.x;
  while (x[i] > 0) // expect: missing-bounds-check error
    i = next[i];
}
__global__ void walkGuarded(float *x, const int *next, int n) { // bounds: undecided
  int i = blockIdx.x * 256 + threadIdx.x;
  while (i < n && x[i] > 0)
    i = next[i];
}
__global__ void descend(float *x, int n, int steps) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n)
    return;
  int at = i + 1;
  for (int step = 0; step < steps && at >= 0; ++step)
    at = x[at] > 0 ? at / 2 : at - 1; // expect: out-of-bounds error
}
// Its first round leaves the index alone, and what comes after the loop is not of that round.
__global__ void wrapFirst(float *x, int n, int steps) { // bounds: undecided
  int i = blockIdx.x * 256 + threadIdx.x;
  for (int step = 0; step <= steps; ++step) {
    if (step > 0)
      x[i] = 0;
    i = i * i % n;
  }
  x[i] = 1;
}
void launchAll(const int *next, int n, int steps) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  walk<<<(n + 255) / 256, 256>>>(x, next);
  walkGuarded<<<(n + 255) / 256, 256>>>(x, next, n);
  descend<<<(n + 255) / 256, 256>>>(x, n, steps);
  wrapFirst<<<(n + 255) / 256, 256>>>(x, n, steps);
  cudaFree(x);
}

#define SUM(name)                                                 \
  __global__ void name(const float *in, float *sums, int n) {     \
    __shared__ float part[256];                                   \
    const int t = threadIdx.x, i = blockIdx.x * 256 + t;          \
    part[t] = i < n ? in[i] : 0;                                  \
    __syncthreads();                                              \
    for (int half = 128; half > 0; half /= 2) {                   \
      if (t < half)                                               \
        part[t] += part[t + half];                                \
      __syncthreads();                                            \
    }                                                             \
    if (t == 0)                                                   \
      sums[blockIdx.x] = part[0];                                 \
  }
SUM(sumIntoShort) // expect: out-of-bounds error
SUM(sumIntoWhole) // bounds: undecided
template <class Kernel> void sumInPasses(Kernel kernel, float *data, int n, int room) {
  float *sums;
  cudaMalloc(&sums, room * sizeof(float));
  do {
    const int blocks = (n + 255) / 256;
    kernel<<<blocks, 256>>>(data, sums, n);
    cudaMemcpy(data, sums, sizeof(float), cudaMemcpyDeviceToDevice);
    n = blocks;
  } while (n > 1);
  cudaFree(sums);
}
void sumShort(float *data, int n) { sumInPasses(sumIntoShort, data, n, n / 256); }
void sumWhole(float *data, int n) { sumInPasses(sumIntoWhole, data, n, (n + 255) / 256); }

__global__ void clearLevel(float *level, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y < height)
    level[y * width + x] = 0;
}
void clearPyramid(float *level, int width, int height, int levels) {
  for (int i = 0; i < levels; ++i) {
    clearLevel<<<dim3(width / 16, (height + 15) / 16), dim3(16, 16)>>>(level, width, height); // expect: grid-floor-division warning
    width = (width + 1) / 2;
    height = (height + 1) / 2;
  }
}

__device__ float scanRows(float *rows, int n) {
  const int t = threadIdx.x;
  int out = 0;
  for (int step = 1; step < n; step *= 2) {
    out = 1 - out;
    const float *in = rows + (1 - out) * 256;
    rows[out * 256 + t] = t >= step ? in[t] + in[t - step] : in[t];
    __syncthreads();
  }
  return rows[out * 256 + t];
}
__global__ void scan(float *x, int n) {
  __shared__ float rows[512];
  rows[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = scanRows(rows, n);
}
void scanAfterWait(float *x, int n) { scan<<<1, 256>>>(x, n); }

__global__ void scanAtOnce(float *x, int n) {
  __shared__ float rows[512];
  rows[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = scanRows(rows, n);
}
void scanWithNoWait(float *x, int n) { scanAtOnce<<<1, 256>>>(x, n); }

__global__ void foldOdd(float *x, int n) {
  __shared__ float part[256];
  const int t = threadIdx.x;
  part[t] = x[t];
  __syncthreads();
  for (int left = n; left > 1; left = (left + 1) / 2)
    if (t + (left + 1) / 2 < left) {
      part[t] += part[t + (left + 1) / 2];
      __syncthreads(); // expect: barrier-divergence warning
    }
  x[t] = part[0];
}
void fold(float *x) { foldOdd<<<1, 256>>>(x, 200); }

// Only the caller knows that `piece` is the block's length.
SUM(sumByPieces)
void sumWithPiece(float *data, int n, int piece) { sumInPasses(sumByPieces, data, n, (n + piece - 1) / piece); }
