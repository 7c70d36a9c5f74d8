// Copies by rows, to symbols, and between buffers whose allocation is not on the way.
#include <cuda_runtime.h>

__constant__ float weights[16];
__constant__ bool flag;

void toSymbols(const float *given, bool wanted) {
  cudaMemcpyToSymbol(weights, given, 16 * sizeof(float));
  cudaMemcpyToSymbol(weights, given, 8 * sizeof(float), 8 * sizeof(float));
  cudaMemcpyToSymbol(weights, given, 16 * sizeof(double)); // expect: memcpy-misuse error
  cudaMemcpyToSymbol(weights, given, 9 * sizeof(float), 8 * sizeof(float)); // expect: memcpy-misuse error
  cudaMemcpyToSymbol(flag, &wanted, sizeof(int)); // expect: memcpy-misuse error
  float few[4];
  cudaMemcpyFromSymbol(few, weights, sizeof(weights)); // expect: memcpy-misuse error
}

void byRows(int width, int height) {
  float *host = new float[width * height];
  float *device;
  size_t pitch;
  cudaMallocPitch(&device, &pitch, width * sizeof(float), height);
  const size_t row = width * sizeof(float);
  cudaMemcpy2D(device, pitch, host, row, row, height, cudaMemcpyHostToDevice);
  cudaMemcpy2D(device, pitch, host, row, width, height, cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaMemcpy2D(device, pitch, host, width, row, height, cudaMemcpyHostToDevice); // expect: memcpy-misuse error
  cudaMemcpy2D(device, pitch, host, row, row, height + 1, cudaMemcpyHostToDevice); // expect: memcpy-misuse error
  cudaMemcpy2D(device, pitch, host, row, row, height, cudaMemcpyDeviceToHost); // expect: memcpy-misuse error
  cudaFree(device);
  delete[] host;
}

void ofOtherTypes(bool *mask, double *to, const double *from, float *floats, char *raw, int n) {
  cudaMemset(mask, 0, n * sizeof(bool));
  cudaMemset(mask, 0, n * sizeof(float)); // expect: memcpy-misuse warning
  cudaMemcpy(to, from, n * sizeof(float), cudaMemcpyDeviceToDevice); // expect: memcpy-misuse warning
  cudaMemcpy(to, from, 2 * n * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaMemcpy(to, floats, n * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaMemset(floats, 0, n * sizeof(float4));
  cudaMemset(raw, 0, n * sizeof(int));
}

__global__ void twice(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}
void countedByKernel(float *x, const float *given, int n, size_t bytes) {
  cudaMemcpy(x, given, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(x, given, n, cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  twice<<<(n + 255) / 256, 256>>>(x, n);
}

struct Spectra {
  float *onDevice;
  size_t bytes;
};
void open(Spectra *spectra) { cudaMalloc(&spectra->onDevice, spectra->bytes); }
void close(Spectra *spectra) { cudaFree(spectra->onDevice); }
void fetch(const Spectra *spectra, float *result) {
  cudaMemcpy(result, spectra->onDevice, spectra->bytes, cudaMemcpyDeviceToHost);
  cudaMemcpy(spectra->onDevice, result, spectra->bytes, cudaMemcpyDeviceToHost); // expect: memcpy-misuse warning
}
void fetchFrom(const Spectra *spectra, float *result, int first) {
  cudaMemcpy(result, spectra->onDevice + first, spectra->bytes, cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaMemcpy(result, &spectra->onDevice[first], spectra->bytes, cudaMemcpyDeviceToHost);
}

void fillValues(float *reals, int *numbers, short *halves, int n) {
  const size_t none = 0;
  cudaMemset(reals, n * sizeof(float), 0); // expect: memcpy-misuse warning
  cudaMemset(reals, 1.0f, n * sizeof(float)); // expect: memcpy-misuse warning
  cudaMemset(numbers, 0x7fffffff, n * sizeof(int)); // expect: memcpy-misuse warning
  cudaMemset(reals, 0.0f, n * sizeof(float));
  cudaMemset(numbers, -1, n * sizeof(int));
  cudaMemset(numbers, 0xffffffff, n * sizeof(int));
  cudaMemset(numbers, 0x3f3f3f3f, n * sizeof(int));
  cudaMemset(halves, 0xffff, n * sizeof(short));
  cudaMemset(numbers, 0xff, none);
}

void addresses(float *device, float *host, float one, int n) {
  cudaMemcpy(device, &host, n * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaMemcpy(device, &host[1], n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(device, &one, n * sizeof(float), cudaMemcpyHostToDevice);
}
