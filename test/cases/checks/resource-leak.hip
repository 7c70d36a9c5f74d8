// Memory, streams and events that are lost again and again, and some that are not lost.
#include <hip/hip_runtime.h>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

constexpr size_t Bytes = 256 * sizeof(float);

__global__ void fill(float *x) { x[threadIdx.x] = 1; }

void losesScratchOnEachCall() {
  float *scratch;
  hipMalloc(&scratch, Bytes); // expect: resource-leak warning
  fill<<<1, 256>>>(scratch);
}

void returnsEarly(int n) {
  float *x;
  hipMalloc(&x, Bytes); // expect: resource-leak warning
  if (n < 10)
    return;
  fill<<<1, 256>>>(x);
  hipFree(x);
}

void overwritesItsPointer() {
  float *x;
  hipMalloc(&x, Bytes); // expect: resource-leak warning
  hipMalloc(&x, 2 * Bytes);
  hipFree(x);
}

void losesPinnedMemory(float *x) {
  float *pinned;
  hipHostMalloc(&pinned, Bytes); // expect: resource-leak warning
  hipMemcpy(pinned, x, Bytes, hipMemcpyDeviceToHost);
}

void losesAStream(float *x) {
  hipStream_t stream;
  hipStreamCreate(&stream); // expect: resource-leak warning
  fill<<<1, 256, 0, stream>>>(x);
  hipStreamSynchronize(stream);
}

float losesOneEvent(float *x) {
  hipEvent_t start, stop;
  hipEventCreate(&start);
  hipEventCreate(&stop); // expect: resource-leak warning
  hipEventRecord(start);
  fill<<<1, 256>>>(x);
  hipEventRecord(stop);
  hipEventSynchronize(stop);
  float milliseconds;
  hipEventElapsedTime(&milliseconds, start, stop);
  hipEventDestroy(start);
  return milliseconds;
}

static float *allocate() {
  float *x;
  hipMalloc(&x, Bytes); // expect: resource-leak warning
  return x;
}
void dropsWhatAHelperAllocates() { fill<<<1, 256>>>(allocate()); }

void freesOnEveryPath(int n) {
  float *x;
  if (hipMalloc(&x, Bytes) != hipSuccess)
    return;
  if (n < 10) {
    hipFree(x);
    return;
  }
  fill<<<1, 256>>>(x);
  hipFree(x);
}

float *returnsIt() {
  float *x;
  hipMalloc(&x, Bytes);
  return x;
}

void handsItToTheCaller(float **x, std::vector<hipStream_t> &streams) {
  hipMalloc(x, Bytes);
  hipStream_t stream;
  hipStreamCreate(&stream);
  streams.push_back(stream);
}

void allocatesOnFirstUse() {
  static float *cache = nullptr;
  if (!cache)
    hipMalloc(&cache, Bytes);
  fill<<<1, 256>>>(cache);
}

void givesItToASmartPointer() {
  float *x;
  hipMalloc(&x, Bytes);
  std::unique_ptr<float, hipError_t (*)(void *)> owner(x, hipFree);
  fill<<<1, 256>>>(x);
}

void adopt(float *x);
void givesItToCodeOutOfView() {
  float *x;
  hipMalloc(&x, Bytes);
  adopt(x);
}

void destroysAnArrayOfStreams(int count) {
  std::vector<hipStream_t> streams(count);
  for (int i = 0; i < count; ++i)
    hipStreamCreate(&streams[i]);
  for (hipStream_t stream : streams)
    hipStreamDestroy(stream);
}

void cleansUpAtALabel(int n) {
  float *x = nullptr;
  hipMalloc(&x, Bytes);
  if (n < 10)
    goto done;
  fill<<<1, 256>>>(x);
done:
  hipFree(x);
}

void endsTheProgram(int n) {
  float *x;
  hipMalloc(&x, Bytes);
  if (n < 10)
    std::exit(1);
  hipFree(x);
}

void returnsAfterAFailedCall(const float *input) {
  float *x;
  hipMalloc(&x, Bytes);
  if (hipMemcpy(x, input, Bytes, hipMemcpyHostToDevice) != hipSuccess)
    return;
  hipFree(x);
}

int main() {
  float *untilTheEnd;
  hipMalloc(&untilTheEnd, Bytes);
  hipStream_t stream;
  hipStreamCreate(&stream);
  fill<<<1, 256, 0, stream>>>(untilTheEnd);
  return hipDeviceSynchronize() != hipSuccess;
}
