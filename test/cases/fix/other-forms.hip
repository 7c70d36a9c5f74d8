// A guard has to hold in every launch, instantiation and configuration, and name the right bound.
#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#ifdef TOGETHER
#define MEET() __syncthreads()
__device__ float blend(float v) { return __shfl_xor(v, 1); }
#else
#define MEET()
__device__ float blend(float v) { return v; }
#endif
#ifdef PRECISE
#define REAL double
#else
#define REAL float
#endif
#define ROUNDS 1000
#define CELLS 1000
namespace inner {
constexpr int Size = 4;
}
constexpr int Size = 1000;

__global__ void macroBarrier(float *x, int n) {
  int i = GID;
  x[i] = 1; // expect: missing-bounds-check warning
  MEET();
}
__global__ void otherHelper(float *x, int n) {
  int i = GID;
  x[i] = blend(x[i]); // expect: missing-bounds-check warning
}
__global__ void otherType(REAL *x, int n) {
  int i = GID;
#if 0
  __syncthreads();
#endif
  x[i] = (REAL)1; // expect: missing-bounds-check warning
}
template <bool Waits> __global__ void otherInstantiation(float *x, int n) {
  int i = GID;
  x[i] = 1; // expect: missing-bounds-check warning
  if constexpr (Waits) __syncthreads();
}
template <typename T> __global__ void anyType(T *x, int n) {
  int i = GID;
  x[i] += 1; // expect: missing-bounds-check warning
}
__global__ void alsoAFactor(float *x, int n) {
  int i = GID;
  x[i] *= n; // expect: missing-bounds-check warning
}
__global__ void alsoExact(float *x, int n) {
  int i = GID;
  x[i] *= 2; // expect: missing-bounds-check warning
}
__global__ void alsoHidden(float *x, int n) {
  int i = GID;
  x[i] *= n; // expect: missing-bounds-check warning
}
__global__ void alsoInATable(float *x, int n) {
  int i = GID;
  x[i] *= n; // expect: missing-bounds-check warning
}
void (*table[])(float *, int) = {alsoInATable};
__global__ void alsoOtherBlock(float *x, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  x[i] *= 2; // expect: missing-bounds-check warning
}
__global__ void equalMacros(float *x, int rounds) {
  int i = GID;
  x[i] += rounds; // expect: missing-bounds-check warning
}
__global__ void copiedSize(float *x, int count) {
  int i = GID;
  x[i] /= count; // expect: missing-bounds-check warning
}
namespace inner {
__global__ void otherSize(float *x) {
  int i = GID;
  x[i] = Size; // expect: missing-bounds-check warning
}
}
__global__ void bothSides(float *x, int w, int h) {
  int column = GID;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  x[row * w + column] = 0; // expect: missing-bounds-check warning
}

void run(float *x, double *wide, int n, int w, int h) {
  const int blocks = (n + 255) / 256;
  macroBarrier<<<blocks, 256>>>(x, n);
  otherHelper<<<blocks, 256>>>(x, n);
  otherType<<<blocks, 256>>>(x, n);
  otherInstantiation<false><<<blocks, 256>>>(x, n);
  anyType<<<blocks, 256>>>(x, n);
  hipLaunchKernelGGL(anyType<double>, dim3(blocks), dim3(256), 0, 0, wide, n);
  alsoAFactor<<<blocks, 256>>>(x, n);
  alsoAFactor<<<4, 256>>>(x, 3);
  alsoExact<<<blocks, 256>>>(x, n);
  alsoExact<<<4, 256>>>(x, 1024);
  alsoHidden<<<blocks, 256>>>(x, n);
#ifdef TRIPLE
  alsoHidden<<<4, 256>>>(x, 3);
#endif
  alsoInATable<<<blocks, 256>>>(x, n);
  alsoOtherBlock<<<blocks, 256>>>(x, n);
  alsoOtherBlock<<<2, 128>>>(x, 256);
  equalMacros<<<(CELLS + 255) / 256, 256>>>(x, ROUNDS);
  const int cells = CELLS, copy = cells;
  copiedSize<<<(CELLS + 255) / 256, 256>>>(x, copy);
  inner::otherSize<<<(Size + 255) / 256, 256>>>(x);
  bothSides<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(x, w, h);
  hipGetLastError();
}
