// Guards that test the right size at another position than the access has, and twins that are safe.
#define GLOBAL (int(blockIdx.x * blockDim.x + threadIdx.x))
#define ROW (int(blockIdx.y * blockDim.y + threadIdx.y))
#define FLAT(kernel) \
  void run_##kernel(const float *in, float *out, int n) { kernel<<<(n + 255) / 256, 256>>>(in, out, n); }
#define IMAGE(kernel)                                                          \
  void run_##kernel(const float *in, float *out, int w, int h) {               \
    kernel<<<dim3((w + 63) / 64, (h + 3) / 4), dim3(64, 4)>>>(in, out, w, h); \
  }

__global__ void openEnd(const float *in, float *out, int n) {
  int i = GLOBAL;
  if (i > 0 && i < n) out[i] = in[i - 1] + in[i + 1]; // expect: out-of-bounds warning
}
FLAT(openEnd)
__global__ void bothEnds(const float *in, float *out, int n) {
  int i = GLOBAL;
  if (i > 0 && i < n - 1) out[i] = in[i - 1] + in[i + 1];
}
FLAT(bothEnds)
__global__ void offsets(const float *in, float *out, int n) {
  int i = GLOBAL;
  if (i < n) out[i] = in[i + 1] - in[i];
}
FLAT(offsets)

__global__ void openTop(const float *in, float *out, int w, int h) {
  int x = GLOBAL, y = ROW;
  if (x >= w || y >= h - 1) return;
  out[y * w + x] = in[(y - 1) * w + x] + in[(y + 1) * w + x]; // expect: out-of-bounds warning
}
IMAGE(openTop)

__global__ void clampedToSize(const float *in, float *out, int w, int h) {
  int x = GLOBAL, y = ROW;
  if (x < w && y < h) out[y * w + x] = in[y * w + min(x + 1, w)]; // expect: out-of-bounds warning
}
IMAGE(clampedToSize)
__global__ void clampedInTable(const float *in, float *out, int w, int h) {
  int x = GLOBAL, y = ROW;
  if (x < w && y < h) out[y * w + x] = in[y * (w + 1) + min(x + 1, w)];
}
IMAGE(clampedInTable)

__global__ void wholeTiles(const float *in, float *out, int n) {
  __shared__ float tile[256];
  float sum = 0;
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = in[start + threadIdx.x]; // expect: missing-bounds-check warning
    __syncthreads();
    for (int k = 0; k < 256 && start + k < n; ++k) sum += tile[k];
    __syncthreads();
  }
  if (GLOBAL < n) out[GLOBAL] = sum;
}
FLAT(wholeTiles)

__global__ void fours(const float *in, float *out, int n) {
  for (int i = 4 * GLOBAL; i < n; i += 4 * gridDim.x * blockDim.x)
    *(float4 *)(out + i) = *(const float4 *)(in + i); // expect: out-of-bounds warning
}
void runFours(const float *in, float *out, int n) { fours<<<120, 256>>>(in, out, n); }
__global__ void roundFours(const float *in, float *out, int n) {
  for (int i = 4 * GLOBAL; i < n; i += 4 * gridDim.x * blockDim.x)
    *(float4 *)(out + i) = *(const float4 *)(in + i);
}
void runRoundFours(const float *in, float *out, int n) {
  if (n % 4 == 0) roundFours<<<120, 256>>>(in, out, n);
}

__global__ void twoARound(const float *in, float *out, int n) {
  const int all = gridDim.x * blockDim.x;
  for (int i = GLOBAL; i < n; i += 2 * all) out[i] = in[i] + in[i + all]; // expect: out-of-bounds warning
}
void runTwoARound(const float *in, float *out, int n) { twoARound<<<120, 256>>>(in, out, n); } // expect: incomplete-grid warning

__global__ void rowAbove(const float *in, float *out, unsigned w, unsigned h) {
  unsigned x = GLOBAL, y = ROW;
  if (x >= w || y >= h || y == 0) return;
  const float *centre = in + y * w + x;
  out[y * w + x] = centre[-w]; // expect: out-of-bounds warning
}
IMAGE(rowAbove)
__global__ void signedRowAbove(const float *in, float *out, unsigned w, unsigned h) {
  unsigned x = GLOBAL, y = ROW;
  if (x >= w || y >= h || y == 0) return;
  const float *centre = in + y * w + x;
  out[y * w + x] = centre[-int(w)];
}
IMAGE(signedRowAbove)

__global__ void staged(const float *in, float *out, int n) {
  __shared__ float all[1024];
  for (int i = threadIdx.x; i < n; i += blockDim.x) all[i] = in[i]; // expect: out-of-bounds warning
  __syncthreads();
  out[threadIdx.x] = all[0];
}
void runStaged(const float *in, float *out, int n) { staged<<<1, 256>>>(in, out, n); }
