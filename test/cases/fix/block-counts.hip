// One more block is safe only if nothing else depends on the count, and the kernel can take it.
#include <hip/hip_runtime.h>
#include <cstdio>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define LAUNCH_AND_COUNT(blocks, x, n) guarded<<<blocks, 256>>>(x, n), total += blocks
int total;
__global__ void guarded(float *x, float *y, int n) { int i = GID; if (i < n) x[i] += 1; }
__global__ void guarded(float *x, int n) { int i = GID; if (i < n) x[i] += 1; }
__global__ void unguarded(float *x, float *y, int n) {
  int i = GID;
  x[i] += 1;
}
__global__ void sums(float *x, float *y, int n) {
  __shared__ float t[256];
  int i = GID;
  t[threadIdx.x] = i < n ? x[i] : 0;
  __syncthreads();
  for (int s = 128; s > 0; s /= 2) {
    if (threadIdx.x < s) t[threadIdx.x] += t[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(y, t[0]);
}
__global__ void leavesEarly(float *x, int n) {
  int i = GID;
  if (i >= n) return;
  x[i] = __shfl_xor(x[i], 1);
}
__global__ void marks(float *x, float *flags, int n) {
  int i = GID;
  if (i < n) x[i] += 1;
  if (i < n && threadIdx.x == 0) flags[blockIdx.x] = 1;
}
__global__ void counts(float *x, int *done, int n) {
  if (GID < n) x[GID] += 1;
  if (threadIdx.x == 0) atomicAdd(done, 1);
}
__global__ void otherLimit(float *x, int n, int m) { if (GID < m) x[GID] += 1; }
__global__ void perBlock(float *flags) { flags[blockIdx.x] = 0; }

static int blocksFor(int n) { return n / 256; } // expect: grid-floor-division warning
void safe(float *x, float *y, int n) {
  const int blocks = n / 256; // expect: grid-floor-division warning
  printf("%d blocks\n", blocks);
  if (blocks > 0) guarded<<<blocks, 256>>>(x, y, n);
  dim3 grid;
  grid.x = n / 256; // expect: grid-floor-division warning
  hipLaunchKernelGGL(unguarded, grid, dim3(256), 0, 0, x, y, n);
  sums<<<n / 256, 256>>>(x, y, n); // expect: grid-floor-division warning
  guarded<<<blocksFor(n), 256>>>(x, n);
}
void growsWithTheGrid(float *x, int n) {
  const int blocks = n / 256; // expect: grid-floor-division warning
  float *flags;
  hipMalloc(&flags, blocks * sizeof(float));
  marks<<<blocks, 256>>>(x, flags, n);
}
void unsafe(float *x, float *flags, int *done, int n, int m) {
  leavesEarly<<<n / 256, 256>>>(x, n); // expect: grid-floor-division warning
  marks<<<n / 256, 256>>>(x, flags, n); // expect: grid-floor-division warning
  counts<<<n / 256, 256>>>(x, done, n); // expect: grid-floor-division warning
  otherLimit<<<n / 256, 256>>>(x, n, 2 * n); // expect: grid-floor-division warning // expect: incomplete-grid warning
  LAUNCH_AND_COUNT(n / 256, x, n); // expect: grid-floor-division warning
}
void readOnTheHost(float *x, const float *results, int n) {
  const int blocks = n / 256; // expect: grid-floor-division warning
  guarded<<<blocks, 256>>>(x, n);
  for (int b = 0; b < blocks; ++b) total += results[b];
}
void sizesAnother(float *x, float *flags, int n) {
  const dim3 grid(n / 256); // expect: grid-floor-division warning
  guarded<<<grid, 256>>>(x, n);
  perBlock<<<grid, 64>>>(flags);
}
void usedElsewhere(float *x, float *results, int n) {
  const int blocks = n / 256; // expect: grid-floor-division warning
  guarded<<<blocks, 256>>>(x, n);
#ifdef REPORT
  results[blocks - 1] = 0;
#endif
}
void changesItsDivisor(float *x, int n) {
  int side = 256;
  guarded<<<n / side++, 256>>>(x, n); // expect: grid-floor-division warning
}
