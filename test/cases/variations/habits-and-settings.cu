// Code that looks faulty only if a habit is taken for a sign, or one setting for two.
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define BLOCKS(n) (((n) + 15) / 16)

struct Volume {
  int width, height, depth;
  size_t planeStep;
};

// The step has 64 bits by habit, which says nothing of the sums.
__global__ void sumPlanes(const float *in, float *sums, Volume v) {
  const int x = X, y = Y, z = blockIdx.z;
  if (x < v.width && y < v.height)
    atomicAdd(&sums[y * v.width + x], in[z * v.planeStep + y * v.width + x]);
}
void sum(const float *in, float *sums, Volume v) {
  sumPlanes<<<dim3(BLOCKS(v.width), BLOCKS(v.height), v.depth), dim3(16, 16)>>>(in, sums, v);
}

// The witness has planes that do not overlap.
__global__ void clearPlanes(float *out, Volume v) {
  const int x = X, y = Y, z = blockIdx.z;
  const int at = z * v.planeStep + y * v.width + x; // expect: index-overflow warning
  if (x < v.width && y < v.height)
    out[at] = 0;
}
void clear(float *out, Volume v) {
  clearPlanes<<<dim3(BLOCKS(v.width), BLOCKS(v.height), v.depth), dim3(16, 16)>>>(out, v);
}

int blockSize();
__global__ void fill(float *x, int n) {
  const int i = X;
  if (i < n)
    x[i] = 1;
}
void fillAll(float *x, int n) { fill<<<n / blockSize() + 1, blockSize()>>>(x, n); }

__global__ void firstVotes(const int *flags, unsigned *masks) {
  if (threadIdx.x < 14) {
    const unsigned votes = __ballot_sync(__activemask(), flags[threadIdx.x]);
    masks[blockIdx.x * 14 + threadIdx.x] = votes;
  }
}
void vote(const int *flags, unsigned *masks) { firstVotes<<<4, blockSize()>>>(flags, masks); }

// The guards agree with the rows, so it is the grid that is swapped.
__global__ void byColumns(float *c, int rows, int columns) {
  const int row = X, column = Y;
  if (row < rows && column < columns)
    c[row * columns + column] = 0; // expect: uncoalesced-access warning
}
void swapped(float *c, int rows, int columns) {
  const dim3 grid(BLOCKS(columns), BLOCKS(rows));
  byColumns<<<grid, dim3(16, 16)>>>(c, rows, columns); // expect: incomplete-grid warning
}

// The witness is a launch that gets its shared memory.
__global__ void leavesEarly(float *x, int n) {
  extern __shared__ float tile[];
  if (X >= n)
    return;
  tile[threadIdx.x] = x[X];
  __syncthreads(); // expect: barrier-divergence warning
  x[X] = tile[0];
}
void smooth(float *x, int n) {
  leavesEarly<<<(n + 255) / 256, 256, 1024 + 128 * n>>>(x, n); // expect: launch-limits warning
}
