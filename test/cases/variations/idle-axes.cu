// A kernel bounds a position along an axis where the launch has one block of one thread.
#include <cuda_runtime.h>

__global__ void scale(float *x, int w, int h) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < w && row < h)
    x[row * w + column] *= 2;
}

void withPlainCounts(float *x, int w, int h) {
  scale<<<(w * h + 255) / 256, 256>>>(x, w, h); // expect: incomplete-grid warning
}

void forOneRow(float *x, int n) { scale<<<(n + 255) / 256, 256>>>(x, n, 1); }

__global__ void perTask(float *x, int tasks, int n) {
  const int task = blockIdx.z;
  if (task >= tasks)
    return;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    x[task * n + i] = 0;
}

void withoutTasks(float *x, int tasks, int n) {
  perTask<<<1, 256>>>(x, tasks, n); // expect: incomplete-grid warning
}

__global__ void mark(int *found, const int *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] != 0)
    atomicMin(found, i);
}

void withOneThread(int *found, const int *x, int n) {
  mark<<<1, 1>>>(found, x, n); // expect: incomplete-grid warning
}

__global__ void strides(float *x, int w, int h) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < h; row += gridDim.y * blockDim.y)
    if (column < w)
      x[row * w + column] = 0;
}

__global__ void takesAllRows(float *x, int w, int h) {
  for (int row = blockIdx.y; row < h; ++row)
    x[row * w + threadIdx.x] = 0;
}

void withLoops(float *x, int w, int h) {
  strides<<<(w + 255) / 256, 256>>>(x, w, h);
  takesAllRows<<<1, 256>>>(x, w, h);
  takesAllRows<<<1, 256>>>(x, w, 3);
}

void rowByRow(float *x, int w, int h) {
  for (int row = 0; row < h; ++row)
    scale<<<(w + 255) / 256, 256>>>(x + row * w, w, h - row);
}

__global__ void sumsRow(float *x, int w, int h) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= w || row >= h)
    return;
  float sum = 0;
  for (int i = 0; i < w; ++i)
    sum += x[row * w + i];
  x[row * w] = sum;
}

void threadForRow(float *x, int w, int h) { sumsRow<<<dim3(1, (h + 63) / 64), dim3(1, 64)>>>(x, w, h); }
