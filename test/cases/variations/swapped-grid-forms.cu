// A grid's sides are swapped, whatever else is in the index or in the count of blocks.
#include <cuda_runtime.h>
#define X (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define Y (int)(blockIdx.y * blockDim.y + threadIdx.y)
int pitchOf(const float *image);

__global__ void planes(float *x, int w, int h) {
  if (X < w && Y < h)
    x[(blockIdx.z * h + Y) * w + X] = 0;
}
void runPlanes(float *x, int w, int h, int d) {
  planes<<<dim3((h + 15) / 16, (w + 15) / 16, d), dim3(16, 16)>>>(x, w, h); // expect: incomplete-grid warning
}
void runPlanesRight(float *x, int w, int h, int d) {
  planes<<<dim3((w + 15) / 16, (h + 15) / 16, d), dim3(16, 16)>>>(x, w, h);
}

__global__ void pitched(float *x, int w, int h, int pitch) {
  if (X < w && Y < h)
    x[Y * pitch + X] = 0;
}
void runPitched(float *x, int w, int h) {
  pitched<<<dim3((h + 15) / 16, (w + 15) / 16), dim3(16, 16)>>>(x, w, h, pitchOf(x)); // expect: incomplete-grid warning
}

static int blocksFor(int n) { return n % 16 != 0 ? n / 16 + 1 : n / 16; }
void runRegion(float *x, int2 from, int2 to, int pitch) {
  const int w = to.x - from.x, h = to.y - from.y;
  pitched<<<dim3(blocksFor(h), blocksFor(w)), dim3(16, 16)>>>(x, w, h, pitch); // expect: incomplete-grid warning
}
