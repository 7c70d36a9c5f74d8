// Each faulty kernel has a guard, which leaves out one of its accesses.
#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void pairs(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  if (i < n)
    atomicAdd(out, in[i] + in[i + blockDim.x]); // expect: out-of-bounds warning
}
__global__ void fours(float *out, int n) {
  int i = GID * 4;
  if (i < n)
    for (int k = 0; k < 4; ++k)
      out[i + k] = 1; // expect: out-of-bounds warning
}
__global__ void checkedFours(float *out, int n) {
  int i = GID * 4;
  if (i < n)
    for (int k = 0; k < 4; ++k)
      out[i + k] = 1;
}
__global__ void neighbours(const int *starts, int *lengths, int n) {
  int i = GID;
  if (i < n)
    lengths[i] = starts[i + 1] - starts[i];
}

__global__ void weightedSum(const float *x, const float *weights, float *sum, int n) {
  int i = GID;
  float weight = weights[i]; // expect: missing-bounds-check warning
  atomicAdd(sum, i < n ? weight * x[i] : 0);
}
__global__ void columnSums(const float *x, float *sums, int rows, int columns) {
  int column = GID;
  float sum = 0;
  if (column < columns)
    for (int row = 0; row < rows; ++row)
      sum += x[row * columns + column];
  atomicAdd(sums + column, sum); // expect: missing-bounds-check warning
}
__global__ void addToPadded(const float *x, float *padded, int n) {
  int i = GID;
  padded[i] += i < n ? x[i] : 0;
}

void runPairs(float *in, float *out, int n) { pairs<<<(n + 511) / 512, 256>>>(in, out, n); }
void runFours(float *out, int n) { fours<<<(n + 1023) / 1024, 256>>>(out, n); }
void runCheckedFours(float *out, int n) {
  if (n % 4 == 0)
    checkedFours<<<(n + 1023) / 1024, 256>>>(out, n);
}
void runNeighbours(int *starts, int *lengths, int n) {
  neighbours<<<(n + 255) / 256, 256>>>(starts, lengths, n);
}
void runPadded(float *x, float *padded, int n, int blocks) {
  addToPadded<<<blocks, 256>>>(x, padded, n);
}
