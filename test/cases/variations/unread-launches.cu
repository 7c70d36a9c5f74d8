// Launches whose sizes or blocks cannot be read, and what the kernel's own guard still shows.
#include <cuda_runtime.h>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
int tunedBlock(int n);
dim3 gridFor(int n);

__global__ void guarded(float *x, int n) {
  if (GID < n)
    x[GID] = 0;
}
__global__ void oneTooMany(float *x, int n) {
  if (GID <= n)
    x[GID] = 0; // expect: out-of-bounds warning
}
__global__ void leavesEarly(float *x, int n) {
  extern __shared__ float tile[];
  if (GID >= n)
    return;
  tile[threadIdx.x] = x[GID];
  __syncthreads(); // expect: barrier-divergence warning
  x[GID] = tile[0];
}
void withTunedBlock(float *x, int n) {
  const int block = tunedBlock(n);
  const int blocks = (n + block - 1) / block;
  guarded<<<blocks, block>>>(x, n);
  oneTooMany<<<blocks, block>>>(x, n);
  leavesEarly<<<blocks, block, block * sizeof(float)>>>(x, n);
  guarded<<<blocks < 128 ? blocks : 128, block>>>(x, n); // expect: incomplete-grid warning
}
// Two answers may be one number.
void withTwoAnswers(float *x, int n) {
  const int piece = tunedBlock(n);
  guarded<<<(n + piece - 1) / piece, tunedBlock(n)>>>(x, n);
}

__global__ void unguarded(float *x) { x[GID] = 0; } // expect: missing-bounds-check warning
void ofScaledSize(float *x, int n, float scale) {
  const int count = n * scale;
  unguarded<<<(count + 255) / 256, 256>>>(x);
}

__global__ void inHelpersGrid(float *x, int n) { x[GID] = n; } // expect: missing-bounds-check warning
__global__ void onePerThread(unsigned *seeds, int n) { seeds[GID] = n; }
void withHelpersGrid(float *x, int n) {
  const dim3 grid = gridFor(n);
  inHelpersGrid<<<grid, 256>>>(x, n);
  unsigned *seeds;
  cudaMalloc(&seeds, grid.x * 256 * sizeof(unsigned));
  onePerThread<<<grid, 256>>>(seeds, n);
  cudaFree(seeds);
}

// Several threads share an element.
__global__ void inTeams(float *sums, const float *x, int rows, int team) {
  __shared__ float parts[1024];
  if (GID / team >= rows)
    return;
  parts[threadIdx.x] = x[GID];
  __syncthreads(); // expect: barrier-divergence warning
  sums[GID] = parts[0];
}
void withCallersGrid(int grid, int block, float *sums, const float *x, int rows, int team) {
  inTeams<<<grid, block>>>(sums, x, rows, team);
}
