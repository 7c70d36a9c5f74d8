// Conditions on a block's size and on a side of the data, and sizes from a list.
#include <hip/hip_runtime.h>
#include <initializer_list>

__global__ void lastSteps(float *total) {  // bounds: conditional
  extern __shared__ float sums[];
  sums[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x < 32) total[threadIdx.x] = sums[threadIdx.x + 32];
}

__global__ void interior(float *x, int width, int height) {  // bounds: conditional
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < (width - 2) * (height - 2)) x[(i / (width - 2) + 1) * width + i % (width - 2) + 1] = 0;
}

#define FILL { if (threadIdx.x < n) x[threadIdx.x] = 0; }
__global__ void listed(float *x, int n) FILL  // bounds: proved
__global__ void lastTooLarge(float *x, int n) FILL  // expect: out-of-bounds error

void run(int threads, int width, int height) {
  float *x, *image;
  hipMalloc(&x, 100 * sizeof(float));
  hipMalloc(&image, width * height * sizeof(float));
  lastSteps<<<1, threads, threads * sizeof(float)>>>(x);
  interior<<<((width - 2) * (height - 2) + 255) / 256, 256>>>(image, width, height);
  for (int n : {10, 50, 100}) listed<<<1, 256>>>(x, n);
  for (int n : {10, 50, 101}) lastTooLarge<<<1, 256>>>(x, n);
  hipFree(x);
  hipFree(image);
}
