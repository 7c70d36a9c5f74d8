// Other resources than memory from the runtime, and other ways to lend one or to leave early.
#include <cub/cub.cuh>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <thrust/device_ptr.h>
#include <thrust/sort.h>

#include <cstdlib>

__global__ void fill(float *x) { x[threadIdx.x] = 1; }

void losesAPlan(cufftComplex *x, int n) {
  cufftHandle plan;
  cufftPlan1d(&plan, n, CUFFT_C2C, 1); // expect: resource-leak warning
  cufftExecC2C(plan, x, x, CUFFT_FORWARD);
}
void destroysThePlanThatItMade(int n) {
  cufftHandle plan = 0;
  if (n > 1)
    cufftPlan1d(&plan, n, CUFFT_C2C, 1);
  if (plan)
    cufftDestroy(plan);
}

static cudaTextureObject_t textureOf(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  cudaTextureDesc settings = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr); // expect: resource-leak warning
  return texture;
}
void losesATexture(cudaChannelFormatDesc format) {
  cudaArray_t array;
  cudaMallocArray(&array, &format, 64, 64);
  textureOf(array);
  cudaFreeArray(array);
}
cudaTextureObject_t returnsTheArrayInATexture(cudaChannelFormatDesc format) {
  cudaArray_t array;
  cudaMallocArray(&array, &format, 64, 64);
  return textureOf(array);
}

void losesDriverMemory(const float *from) {
  CUdeviceptr x;
  cuMemAlloc(&x, 1024); // expect: resource-leak warning
  cuMemcpyHtoD(x, from, 1024);
}
void *returnsDriverMemory() {
  CUdeviceptr x;
  cuMemAlloc(&x, 1024);
  return reinterpret_cast<void *>(x);
}

void losesItsWorkSpace(const int *x, int *sums, int n) {
  void *space = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(space, bytes, x, sums, n);
  cudaMalloc(&space, bytes); // expect: resource-leak warning
  cub::DeviceScan::InclusiveSum(space, bytes, x, sums, n);
}
void losesWhatItSorted(const float *from) {
  float *x;
  cudaMalloc(&x, 1024); // expect: resource-leak warning
  cudaMemcpy(x, from, 1024, cudaMemcpyHostToDevice);
  thrust::device_ptr<float> first(x);
  thrust::sort(first, first + 256);
}
thrust::device_ptr<float> returnsItWrapped() {
  float *x;
  cudaMalloc(&x, 1024);
  return thrust::device_ptr<float>(x);
}

void convolve(float *x, float *y);
void releasesOneOfTwoThatItLent() {
  float *x, *y;
  cudaMalloc(&x, 1024);
  cudaMalloc(&y, 1024); // expect: resource-leak warning
  convolve(x, y);
  cudaFree(x);
}

void freesTheVariablesAddress() {
  float *x;
  cudaMalloc(&x, 1024); // expect: resource-leak warning
  cudaFree(&x);
}

bool isSupported(int n);
void leavesEarly(int n) {
  float *x;
  cudaMalloc(&x, 1024); // expect: resource-leak warning
  if (!isSupported(n))
    return;
  fill<<<1, 256>>>(x);
  cudaFree(x);
}
bool succeeded(cudaError_t status);
void leavesOnlyOnAFailure() {
  float *x;
  if (!succeeded(cudaMalloc(&x, 1024)))
    return;
  fill<<<1, 256>>>(x);
  cudaFree(x);
}

__constant__ float table[64];
void losesAnUpload() {
  float *values = new float[64]; // expect: resource-leak warning
  for (int i = 0; i < 64; ++i)
    values[i] = i;
  cudaMemcpyToSymbol(table, values, 64 * sizeof(float));
}
static void discard(float *values) { free(values); }
void releasesADownloadInAHelper(const float *x) {
  float *values = static_cast<float *>(malloc(1024));
  cudaMemcpy(values, x, 1024, cudaMemcpyDeviceToHost);
  discard(values);
}
void losesWhatTheDeviceNeverSees(float *x) {
  float *values = new float[64];
  values[0] = 1;
  fill<<<1, 256>>>(x);
}

void losesAVolume(cudaExtent extent) {
  cudaPitchedPtr lost, released;
  cudaMalloc3D(&lost, extent); // expect: resource-leak warning
  cudaMalloc3D(&released, extent);
  cudaMemset3D(lost, 0, extent);
  cudaFree(released.ptr);
}

texture<float, 1> samples;
void losesWhatItBound(float *y) {
  float *x;
  cudaMalloc(&x, 1024); // expect: resource-leak warning
  cudaBindTexture(nullptr, samples, x, 1024);
  fill<<<1, 256>>>(y);
}
