#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void byBlock(const float *bias, float *out, int n) {
  __shared__ float own[2];
  if (threadIdx.x == 0)
    own[blockIdx.x] = bias[blockIdx.x]; // expect: out-of-bounds warning
  __syncthreads();
  if (X < n)
    out[X] = own[blockIdx.x];
}
void addBias(const float *bias, float *out, int n) {
  byBlock<<<(n + 255) / 256, 256>>>(bias, out, n);
}

// A check that cannot be read does not help a size that lacks its 'sizeof'.
int prepare(int n);
__global__ void stageRow(float *row) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = row[threadIdx.x]; // expect: out-of-bounds error
}
void afterCheck(float *row, int n) {
  if (prepare(n) == 0)
    stageRow<<<1, n, n>>>(row);
}

// There are many rows, although two usual sizes have a quotient of 1.
__global__ void unravel(int rows, int sides) {
  extern __shared__ int position[];
  if (X < rows)
    for (int side = 0; side < sides; ++side)
      position[side * 256 + threadIdx.x] = 0; // expect: out-of-bounds warning
}
void forRows(int count, int width, int sides) {
  const int rows = count / width;
  unravel<<<(rows + 255) / 256, 256, 256 * 4 * sides - 512>>>(rows, sides);
}
