// Overruns that no input mends, though one input is not tied to the buffer or cannot be read.
#include <cuda_runtime.h>
#define GLOBAL (int)(blockIdx.x * blockDim.x + threadIdx.x)
struct Data {
  int count() const;
};

__global__ void filter(float *y, const float *x, int n, int taps) {
  float sum = 0;
  for (int k = 0; GLOBAL < n && k < taps; ++k)
    sum += x[GLOBAL - k]; // expect: out-of-bounds warning
  if (GLOBAL < n)
    y[GLOBAL] = sum;
}
void runFilter(float *y, const float *samples, int n, int taps) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemcpy(x, samples, n * sizeof(float), cudaMemcpyHostToDevice);
  filter<<<(n + 255) / 256, 256>>>(y, x, n, taps);
  cudaFree(x);
}

// The caller can make the history long enough.
__global__ void filterAfter(float *y, const float *x, int n, int taps, int history) {
  float sum = 0;
  for (int k = 0; GLOBAL < n && k < taps; ++k)
    sum += x[history + GLOBAL - k];
  if (GLOBAL < n)
    y[GLOBAL] = sum;
}
void runFilterAfter(float *y, const float *samples, int n, int taps, int history) {
  float *x;
  cudaMalloc(&x, (n + history) * sizeof(float));
  cudaMemcpy(x, samples, (n + history) * sizeof(float), cudaMemcpyHostToDevice);
  filterAfter<<<(n + 255) / 256, 256>>>(y, x, n, taps, history);
  cudaFree(x);
}

__global__ void stage(float *x, int n) {
  extern __shared__ float tile[];
  if (GLOBAL < n)
    tile[threadIdx.x] = x[GLOBAL]; // expect: out-of-bounds warning
}
void runStage(float *x, Data &data) {
  const int n = data.count();
  stage<<<(n + 127) / 128, 128, 128>>>(x, n);
}
__global__ void stageRight(float *x, int n) {
  extern __shared__ float tile[];
  if (GLOBAL < n)
    tile[threadIdx.x] = x[GLOBAL];
}
void runStageRight(float *x, Data &data) {
  const int n = data.count();
  stageRight<<<(n + 127) / 128, 128, 128 * sizeof(float)>>>(x, n);
}

// The labels do not keep threads from the left border, so they do not from the right.
__global__ void edges(char *isEdge, const char *labels, int n) {
  if (GLOBAL >= n || labels[GLOBAL] == 0)
    return;
  bool differs = GLOBAL > 0 && labels[GLOBAL - 1] != 1;
  isEdge[GLOBAL] = differs | (labels[GLOBAL + 1] != 1); // expect: out-of-bounds warning
}
void runEdges(char *isEdge, const char *labels, int n) { edges<<<(n + 255) / 256, 256>>>(isEdge, labels, n); }
