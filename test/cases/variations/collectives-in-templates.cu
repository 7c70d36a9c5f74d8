// CUB's collectives where nothing launches or instantiates the kernel.
#include <cub/cub.cuh>

template <class T, int Threads> __global__ void twoResults(const T *x, T *out) {
  using Reduce = cub::BlockReduce<T, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  const T sum = Reduce(storage).Sum(x[threadIdx.x]);
  const T most = Reduce(storage).Reduce(x[threadIdx.x], cub::Max());  // expect: shared-race warning
  if (threadIdx.x == 0) out[0] = sum + most;
}

template <class T, int Threads> __global__ void twoResultsApart(const T *x, T *out) {
  using Reduce = cub::BlockReduce<T, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  Reduce reduce(storage);
  const T sum = reduce.Sum(x[threadIdx.x]);
  __syncthreads();
  const T most = reduce.Reduce(x[threadIdx.x], cub::Max());
  if (threadIdx.x == 0) out[0] = sum + most;
}

template <class T> __global__ void inRounds(const T *x, float *out, int n) {
  typedef cub::BlockReduce<float, 256> Reduce;
  __shared__ typename Reduce::TempStorage storage;
  float sum = 0;
  for (int start = 0; start < n; start += 256)
    sum += Reduce(storage).Sum(x[start + threadIdx.x]);  // expect: shared-race warning
  if (threadIdx.x == 0) out[0] = sum;
}

template <class T> __global__ void afterReturn(const T *x, T *out, int n) {
  typedef cub::BlockReduce<T, 256> Reduce;
  __shared__ typename Reduce::TempStorage storage;
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  const T sum = Reduce(storage).Sum(x[i]);  // expect: barrier-divergence warning
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

// The library's use of a thread's rank does not make the block one of rows.
__global__ void broadcast(float *x) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  __shared__ float total;
  const float sum = Reduce(storage).Sum(x[threadIdx.x]);
  if (threadIdx.x == 0) total = sum;  // expect: shared-race warning
  x[threadIdx.x] /= total;
}

__global__ void oneWave(const int *x, int *total, int n) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    const int sum = Reduce(storage).Sum(x[i]);  // expect: barrier-divergence warning
    if (threadIdx.x == 0) atomicAdd(total, sum);
  }
}
void launchOneWave(const int *x, int *total, int n) { oneWave<<<(n + 63) / 64, 64>>>(x, total, n); }
