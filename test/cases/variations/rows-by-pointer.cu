// Rows that are reached through a table of pointers, in device memory or in an argument.
#include <cuda_runtime.h>

__global__ void clearRows(float **rows, int width, int height) { // bounds: faulty
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < height)
    rows[y][x] = 0; // expect: missing-bounds-check warning
}

__global__ void clearGuardedRows(float **rows, int width, int height) { // bounds: undecided
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < height && x < width)
    rows[y][x] = 0;
}

// Each thread has a row of its own, so neither the stores nor the values meet.
// silent: global-race
__global__ void countOwnRow(int **rows) { rows[threadIdx.x][0] += 1; }

__global__ void publishOwnRow(int **rows, int *out) {
  __shared__ int last;
  last = rows[threadIdx.x][0]; // expect: shared-race warning
  __syncthreads();
  out[threadIdx.x] = last;
}

void clear(float **rows, int **counts, int *out, int width, int height) {
  const dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
  clearRows<<<grid, block>>>(rows, width, height);
  clearGuardedRows<<<grid, block>>>(rows, width, height);
  countOwnRow<<<1, 256>>>(counts);
  publishOwnRow<<<1, 256>>>(counts, out);
}

struct Chunks {
  float *from[36], *to[36];
  int length[36];
  unsigned char tensorOf[320];
  int chunkOf[320];
};

template <bool IsGuarded> __device__ void copyChunk(const Chunks &chunks, int size) {
  const int tensor = chunks.tensorOf[blockIdx.x], start = chunks.chunkOf[blockIdx.x] * size;
  const float *from = chunks.from[tensor] + start;
  float *to = chunks.to[tensor] + start;
  const int left = chunks.length[tensor] - start;
  for (int first = 0; first < left && first < size; first += blockDim.x) {
    const int i = first + threadIdx.x;
    float value = 0;
    if (!IsGuarded)
      value = from[i]; // expect: out-of-bounds warning
    else if (i < left)
      value = from[i];
    if (i < left)
      to[i] = value;
  }
}
__global__ void copyChunks(Chunks chunks, int size) { copyChunk<false>(chunks, size); }
__global__ void copyGuardedChunks(Chunks chunks, int size) { copyChunk<true>(chunks, size); }

// The table is the thread's own once it has written to it: the test is of another value.
__global__ void rewriteTable(Chunks chunks, int *out) { // bounds: undecided
  __shared__ int seen[64];
  const int at = blockIdx.x % 36;
  if (chunks.length[at] < 0 || chunks.length[at] >= 64)
    return;
  chunks.length[0] = 1000;
  seen[chunks.length[at]] = 1;
  out[0] = 0;
}

__global__ void testTable(Chunks chunks) { // bounds: proved
  __shared__ int seen[64];
  const int at = blockIdx.x % 36;
  if (chunks.length[at] >= 0 && chunks.length[at] < 64)
    seen[chunks.length[at]] = 1;
}

void copyAll(const Chunks &chunks, int blocks, int *out) {
  copyChunks<<<blocks, 256>>>(chunks, 65536);
  copyGuardedChunks<<<blocks, 256>>>(chunks, 65536);
  rewriteTable<<<blocks, 256>>>(chunks, out);
  testTable<<<blocks, 256>>>(chunks);
}
