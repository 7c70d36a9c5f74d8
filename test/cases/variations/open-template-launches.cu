// A template that nothing instantiates still says which numbers it gives its kernels.
#include <algorithm>
#include <thrust\device_vector.h>

template <class T, int Width> __global__ void fold(T *x) {
  __shared__ float part[256];
  part[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (Width >= 512 && threadIdx.x < 256)
    x[threadIdx.x] = part[threadIdx.x + 256];
}
template <class T> void foldAll(T *x) { fold<T, 256><<<1, 256>>>(x); }

template <class T, int Tile> __global__ void stage(T *x) {
  __shared__ float tile[Tile];
  tile[threadIdx.x] = 0; // expect: out-of-bounds error
  __syncthreads();
  x[threadIdx.x] = tile[0];
}
template <class T, int Tile> void stageBy(T *x) { stage<T, Tile><<<1, 256>>>(x); }
template <class T> void stageAll(T *x) { stageBy<T, 128>(x); }

__global__ void rows(float *x) { x[threadIdx.y * blockDim.x + threadIdx.x] = 0; }
template <class Shape> void withTemporary(float *x, const Shape &shape) {
  const dim3 block(std::min(4096, 2048), shape.rows());
  rows<<<1, dim3(block.x)>>>(x); // expect: launch-limits error
}

template <class Index> __global__ void scaleRows(float *x, Index columns) {
  x[Index(blockIdx.x) * columns + threadIdx.x] *= 2;
}
void scaleByWidth(float *x, int rows, int columns, bool fits) {
  if (fits)
    scaleRows<int><<<rows, 64>>>(x, columns);
  else
    scaleRows<long><<<rows, 64>>>(x, columns);
}

template <int Tile, class T> void stageByPointer(T *x) {
  auto kernel = &stage<T, Tile>;
  kernel<<<1, 2048>>>(x); // expect: launch-limits error
}
template <class T, int Tile> __global__ void spread(T *x) {
  __shared__ float tile[Tile];
  tile[threadIdx.x] = 0; // expect: out-of-bounds error
  __syncthreads();
  x[threadIdx.x] = tile[0];
}
template <class T> void spreadByList(T *x) {
  auto kernel = spread<T, 64>;
  void *arguments[] = {&x};
  cudaLaunchKernel((void *)kernel, dim3(1), dim3(128), arguments, 0, nullptr);
}

// Each call has numbers of its own, so the two counts need not be equal.
__global__ void clearAll(float *x) { x[threadIdx.x] = 0; }
template <class T, int Count> float *step(float *x) {
  if (x)
    clearAll<<<1, Count>>>(x);
  else
    cudaMalloc(&x, Count * sizeof(float));
  return x;
}
template <class T> void twoSteps() { step<T, T::Wide>(step<T, T::Narrow>(nullptr)); }

// A product of a template's types is not known to have 64 bits.
template <class Index> __global__ void openRows(float *x, Index columns) {
  x[Index(blockIdx.x) * columns + threadIdx.x] = 0;
}
