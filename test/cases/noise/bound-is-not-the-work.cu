// Correct: one test is wider than a block's share of the data, and the other only asserts.
#include <cassert>
__global__ void clearShare(int *data, unsigned n) {
  if (threadIdx.x >= n) return;
  int *share = data + blockIdx.x * blockDim.x * 2;
  share[threadIdx.x] = 0;
}
void clearFirstHalves(int *data) {
  const unsigned n = 1 << 20;
  clearShare<<<n / 512, 256>>>(data, n);
}
__global__ void spread(float *out, int count, int side) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= count) return;
  assert(at < side && side > 2);
  out[at] = 1;
}
void spreadSome(float *out) { spread<<<4, 256>>>(out, 1000, 4096); }
