// A real that was tested against the sides of an image is in it when it is rounded.
#include <hip/hip_runtime.h>

__global__ void tested(const float *row, const float *at, float *out, int width) { // bounds: proved
  const float x = at[threadIdx.x];
  if (x >= 0 && x <= width - 1)
    out[threadIdx.x] = row[(int)floorf(x)] + row[(int)ceilf(x)];
}

__global__ void ceilingAtTheEdge(const float *row, const float *at, float *out, int width) { // bounds: undecided
  const float x = at[threadIdx.x];
  if (x >= 0 && x < width)
    out[threadIdx.x] = row[(int)ceilf(x)];
}

__global__ void testedOnOneSide(const float *row, const float *at, float *out, int width) { // bounds: undecided
  const float x = at[threadIdx.x];
  if (x < width)
    out[threadIdx.x] = row[(int)floorf(x)];
}

void run(int width) {
  float *row, *at, *out;
  hipMalloc(&row, width * sizeof(float));
  hipMalloc(&at, 64 * sizeof(float));
  hipMalloc(&out, 64 * sizeof(float));
  void fill(float *, float *);
  fill(row, at);
  tested<<<1, 64>>>(row, at, out, width);
  ceilingAtTheEdge<<<1, 64>>>(row, at, out, width);
  testedOnOneSide<<<1, 64>>>(row, at, out, width);
}

__device__ float corner(const float *image, float y, float x, int height, int width) {
  if (y <= -1 || y >= height || x <= -1 || x >= width) return 0;
  const int row = floorf(y), column = floorf(x);
  return row >= 0 && column >= 0 ? image[row * width + column] : 0;
}

__global__ void twoAxes(const float *image, float *at, int height, int width) { // bounds: conditional
  at[threadIdx.x] = corner(image, at[threadIdx.x], at[threadIdx.x + 64], height, width);
}
