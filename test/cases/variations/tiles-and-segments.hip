// A wavefront that is a square tile gains nothing by a swap, and flags say which lanes a segmented sum joins.
#include <hip/hip_runtime.h>
#include <hipcub/hipcub.hpp>
#define GLOBAL (int(blockIdx.x * blockDim.x + threadIdx.x))
#define ROW (int(blockIdx.y * blockDim.y + threadIdx.y))

__global__ void square(float *x, int n) { if (GLOBAL < n && ROW < n) x[GLOBAL * n + ROW] = 0; }
__global__ void wide(float *x, int n) { if (GLOBAL < n && ROW < n) x[GLOBAL * n + ROW] = 0; } // expect: uncoalesced-access warning
void clear(float *x, int n) {
  square<<<dim3((n + 7) / 8, (n + 7) / 8), dim3(8, 8)>>>(x, n);
  wide<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(x, n);
}

using Reduce = hipcub::WarpReduce<float>;
__global__ void byFlags(const float *x, float *out) {
  __shared__ Reduce::TempStorage storage[4];
  const int group = threadIdx.x / 32, lane = threadIdx.x % 32;
  const float sum = Reduce(storage[group]).HeadSegmentedSum(x[threadIdx.x], lane == 0);
  if (lane == 0) out[group] = sum;
}
__global__ void byWave(const float *x, float *out) {
  __shared__ Reduce::TempStorage storage[4];
  const int group = threadIdx.x / 32, lane = threadIdx.x % 32;
  const float sum = Reduce(storage[group]).Sum(x[threadIdx.x]); // expect: warp-size-assumption warning
  if (lane == 0) out[group] = sum;
}
void sums(const float *x, float *out) {
  byFlags<<<1, 128>>>(x, out);
  byWave<<<1, 128>>>(x, out);
}
