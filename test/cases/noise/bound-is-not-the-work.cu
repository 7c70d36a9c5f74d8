// Correct: these tests are wider than a block's share, only assert, or are of a tile's corner.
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
__global__ void clearTile(float *c, int m, int n) {
  int corner = blockIdx.y * 8 * n + blockIdx.x * 8;
  if (corner >= m * n) return;
  int row = threadIdx.x / 8, column = threadIdx.x % 8;
  if (blockIdx.y * 8 + row < m && blockIdx.x * 8 + column < n) {
    int at = corner + row * n + column;
    c[at % m * n + at / m] = 0;
  }
}
void clearTiles(float *c, int m, int n) { clearTile<<<dim3((n + 7) / 8, (m + 7) / 8), 64>>>(c, m, n); }
