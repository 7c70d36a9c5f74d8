// Updates that must meet: more threads than elements, or an index that the address leaves out.
#include <hip/hip_runtime.h>

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void countsBytes(const unsigned char *x, int *bins, int n) {
  if (position() < n)
    ++bins[x[position()]]; // expect: global-race warning
}
void histogram(const unsigned char *x, int *bins, int n) {
  countsBytes<<<(n + 255) / 256, 256>>>(x, bins, n);
}

__global__ void mayBeAPermutation(const unsigned char *order, int *visits) {
  ++visits[order[threadIdx.x]];
}
void visit(const unsigned char *order, int *visits) { mayBeAPermutation<<<1, 256>>>(order, visits); }

__global__ void appends(const float *x, float *kept, int *count, int n) {
  if (position() < n && x[position()] > 0) {
    int slot = *count;
    kept[slot] = x[position()];
    *count = slot + 1; // expect: global-race warning
  }
}

__global__ void addsEachBlocksShare(const float *shares, float *total) {
  if (threadIdx.x == 0)
    *total += shares[blockIdx.x]; // expect: global-race warning
}

__global__ void addsUpRows(const float *x, float *sums, int columns) {
  if (position() < columns)
    sums[position()] += x[blockIdx.y * columns + position()]; // expect: global-race warning
}

__global__ void clearsWhileOthersAdd(const float *x, float *total, int n) {
  if (position() == 0)
    *total = 0; // expect: global-race warning
  __syncthreads();
  if (position() < n)
    atomicAdd(total, x[position()]);
}

__global__ void isMeantForOneBlock(const float *x, float *total) {
  if (threadIdx.x == 0)
    *total = 0;
  __syncthreads();
  atomicAdd(total, x[threadIdx.x]);
}

__global__ void isMeantForOneThread(int *step) { ++*step; }
