#include <cuda_runtime.h>

void plane(float **x, int width, int height) {
  const size_t count = width * height; // expect: index-overflow warning
  cudaMalloc(x, count * sizeof(float));
}

void volume(float **x, int width, int height, int depth) {
  const size_t bytes = width * height * depth * sizeof(float); // expect: index-overflow warning
  cudaMalloc(x, bytes);
}

void usualPlane(float **x, int width, int height) {
  const size_t bytes = width * height * sizeof(float);
  cudaMalloc(x, bytes);
}

void wideVolume(float **x, int width, int height, int depth) {
  const size_t bytes = sizeof(float) * width * height * depth;
  cudaMalloc(x, bytes);
}

void checkedPlane(float **x, int width, int height) {
  if (width > 4096 || height > 4096)
    return;
  const size_t count = width * height;
  cudaMalloc(x, count * sizeof(float));
}

struct Slab {
  int depth;
};
const Slab &thickest();
void slab(float **x, int width, int height) {
  const size_t bytes = width * height * thickest().depth * sizeof(float); // expect: index-overflow warning
  cudaMalloc(x, bytes);
}

__constant__ int channels, samples;
__global__ void sumChannels(const float *in, float *out) {
  float sum = 0;
  for (int channel = 0; channel < channels; ++channel) {
    const size_t at = size_t(channel * samples) + threadIdx.x; // expect: index-overflow warning
    sum += in[at];
  }
  out[threadIdx.x] = sum;
}
