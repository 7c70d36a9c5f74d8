// A kernel that rounds its own count of pieces down, and launches that leave elements to no thread.
#define GLOBAL (int(blockIdx.x * blockDim.x + threadIdx.x))

__global__ void shares(float *x, int n) {
  const int each = n / blockDim.x; // expect: grid-floor-division warning
  for (int k = threadIdx.x * each; k < (threadIdx.x + 1) * each; ++k) x[blockIdx.x * n + k] = 0;
}
void runShares(float *x, int rows, int n) { shares<<<rows, 256>>>(x, n); }

__global__ void sharesAndRest(float *x, int n) {
  const int each = n / blockDim.x;
  for (int k = threadIdx.x * each; k < (threadIdx.x + 1) * each; ++k) x[blockIdx.x * n + k] = 0;
  if (const int k = each * blockDim.x + threadIdx.x; k < n) x[blockIdx.x * n + k] = 0;
}
void runSharesAndRest(float *x, int rows, int n) { sharesAndRest<<<rows, 256>>>(x, n); }

__global__ void flatFours(float *x, int n) {
  if (GLOBAL < n / 4) ((float4 *)x)[GLOBAL] = make_float4(0, 0, 0, 0); // expect: grid-floor-division warning
}
void runFlatFours(float *x, int n) { flatFours<<<(n + 1023) / 1024, 256>>>(x, n); }

__global__ void rowOfFours(float *x, int n) {
  for (int i = threadIdx.x; i < n / 4; i += 256) ((float4 *)(x + blockIdx.x * n))[i] = make_float4(0, 0, 0, 0);
}
void runRowOfFours(float *x, int rows, int n) { rowOfFours<<<rows, 256>>>(x, n); }

__global__ void tiles(const float *a, float *sums, int n) {
  const int column = blockIdx.x * 64 + threadIdx.x;
  float sum = 0;
  for (int tile = 0; tile < n / 64; ++tile) sum += a[tile * 64 + threadIdx.x]; // expect: grid-floor-division warning
  if (column < n) sums[column] = sum;
}
void runTiles(const float *a, float *sums, int n) { tiles<<<(n + 63) / 64, 64>>>(a, sums, n); }

__global__ void all(float *x, int rows, int columns) {
  if (GLOBAL < rows * columns) x[GLOBAL] = 0;
}
void byRowsOnly(float *x, int rows, int columns) {
  all<<<(rows + 255) / 256, 256>>>(x, rows, columns); // expect: incomplete-grid warning
}

__global__ void weighted(const float *weights, float *out, int count) {
  __shared__ float staged[512];
  if (threadIdx.x < count) staged[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < count; ++k) sum += staged[k];
  out[blockIdx.x * 256 + threadIdx.x] = sum;
}
void runWeighted(const float *weights, float *out, int count) {
  if (count <= 512) weighted<<<8, 256>>>(weights, out, count); // expect: incomplete-grid warning
}

__global__ void clear(float *x, int n) {
  if (GLOBAL < n) x[GLOBAL] = 0;
}
void inOneBlock(float *x, int n) { clear<<<1, n>>>(x, n); } // expect: launch-limits warning
extern unsigned deviceLimit;
void cappedAfterCounting(float *x, int n, unsigned block) {
  clear<<<n / block + 1, min(block, deviceLimit)>>>(x, n); // expect: incomplete-grid warning
}
