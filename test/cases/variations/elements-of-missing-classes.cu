// The class of an image or a tensor is in a header that is not there.
// status: partial
#include <cuda_runtime.h>
#include <images/image.h>

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void testsOnlyColumns(Image image, int w, int h) {
  const int x = X, y = Y;
  if (x < w)
    image(y, x) = 0; // expect: missing-bounds-check warning
}

__global__ void letsLastRowThrough(const images::View<float> image, float *out, int w, int h) {
  const int x = X, y = Y;
  if (x >= w || y > h)
    return;
  atomicAdd(out, image.ptr(y)[x]); // expect: out-of-bounds warning
}

__global__ void testsNothing(Tensor tensor, int w, int h) {
  tensor.values[Y][X] += 1; // expect: missing-bounds-check warning
}

__global__ void testsBoth(Image in, Image out, int w, int h) {
  const int x = X, y = Y;
  if (x < w && y < h)
    out.at(x, y) = in(y, x);
}

// A method may well test its own arguments.
__global__ void asks(Image image, int w, int h) {
  const int x = X, y = Y;
  if (image.contains(x, y))
    image.set(x, y, 0);
}

// An element is no call that may hold a barrier.
__global__ void transposes(Image in, float *out, int w, int h) {
  __shared__ float tile[16][16];
  const int x = X, y = Y;
  tile[threadIdx.y][threadIdx.x] = 0; // expect: shared-race warning
  const float own = x < w && y < h ? in(y, x) : 0;
  atomicAdd(out, own + tile[threadIdx.x][threadIdx.y]);
}

void launch(Image image, images::View<float> view, Tensor tensor, float *out, int w, int h) {
  const dim3 block(16, 16), grid((w + 15) / 16, (h + 15) / 16);
  testsOnlyColumns<<<grid, block>>>(image, w, h);
  letsLastRowThrough<<<grid, block>>>(view, out, w, h);
  testsNothing<<<grid, block>>>(tensor, w, h);
  testsBoth<<<grid, block>>>(image, image, w, h);
  asks<<<grid, block>>>(image, w, h);
  transposes<<<grid, block>>>(image, out, w, h);
}
