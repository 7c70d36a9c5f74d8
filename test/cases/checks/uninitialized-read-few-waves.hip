// A block that grows with the data may have fewer waves than its second reduction reads.
#include <hip/hip_runtime.h>

template <bool IsPadded> __device__ float blockSum(float value) {
  __shared__ float parts[16];
  for (int lane = 32; lane > 0; lane /= 2)
    value += __shfl_xor(value, lane);
  if (threadIdx.x % 64 == 0)
    parts[threadIdx.x / 64] = value;
  __syncthreads();
  if constexpr (IsPadded)
    value = threadIdx.x % 16 < blockDim.x / 64 ? parts[threadIdx.x % 16] : 0;
  else
    value = parts[threadIdx.x % 16]; // expect: uninitialized-read warning
  for (int lane = 8; lane > 0; lane /= 2)
    value += __shfl_xor(value, lane);
  return value;
}

template <bool IsPadded> __global__ void rowSums(const float *x, float *sums, int n) {
  float own = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    own += x[blockIdx.x * n + i];
  own = blockSum<IsPadded>(own);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = own;
}

void sumRows(const float *x, float *sums, int rows, int n) {
  const int threads = min(1024, (n + 63) / 64 * 64);
  rowSums<false><<<rows, threads>>>(x, sums, n);
  rowSums<true><<<rows, threads>>>(x, sums, n);
}
