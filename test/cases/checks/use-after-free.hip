// Memory and streams that are used after their end, and lifetimes that only look too short.
#include <hip/hip_runtime.h>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

constexpr int N = 256;
constexpr size_t Bytes = N * sizeof(float);

__global__ void fill(float *x) { x[threadIdx.x] = 1; }

struct Owner {
  float *data;
  Owner() { hipMalloc(&data, Bytes); }
  ~Owner() { hipFree(data); }
};

void launchesAfterTheFree() {
  float *x;
  hipMalloc(&x, Bytes);
  hipFree(x);
  fill<<<1, N>>>(x); // expect: use-after-free error
}

void copiesThroughAnAlias(float *result) {
  float *x;
  hipMalloc(&x, Bytes);
  float *half = x + N / 2;
  hipFree(x);
  hipMemcpy(result, half, Bytes / 2, hipMemcpyDeviceToHost); // expect: use-after-free error
}

float readsPinnedMemoryAfterTheFree() {
  float *pinned;
  hipHostMalloc(&pinned, Bytes);
  pinned[0] = 1;
  hipHostFree(pinned);
  return pinned[0]; // expect: use-after-free error
}

void freesOneTwice() {
  float *x, *y;
  hipMalloc(&x, Bytes);
  hipMalloc(&y, Bytes);
  hipFree(x);
  hipFree(x); // expect: use-after-free error
}

void freesOnOnePathAndThenAgain(bool early) {
  float *x;
  hipMalloc(&x, Bytes);
  if (early)
    hipFree(x);
  hipFree(x); // expect: use-after-free warning
}

void freesInsideAShortLoop() {
  float *x;
  hipMalloc(&x, Bytes);
  for (int round = 0; round < 3; ++round) {
    fill<<<1, N>>>(x); // expect: use-after-free error
    hipFree(x); // expect: use-after-free error
  }
}

void freesWhatADestructorFrees() {
  Owner owner;
  hipFree(owner.data); // expect: use-after-free error
}

void outlivesItsOwner() {
  float *x;
  {
    Owner owner;
    x = owner.data;
  }
  fill<<<1, N>>>(x); // expect: use-after-free error
}

void freesDeviceMemoryOnTheHost() {
  float *x;
  hipMalloc(&x, Bytes);
  std::free(x); // expect: use-after-free error
}

void freesHostMemoryOnTheDevice() {
  float *x = static_cast<float *>(std::malloc(Bytes));
  hipFree(x); // expect: use-after-free error
}

void deletesPinnedMemory() {
  float *pinned;
  hipHostMalloc(&pinned, Bytes);
  delete[] pinned; // expect: use-after-free error
}

void freesAMovedPointer() {
  float *x;
  hipMalloc(&x, 2 * Bytes);
  x += N;
  hipFree(x); // expect: use-after-free error
}

void launchesOnADestroyedStream(float *x) {
  hipStream_t stream;
  hipStreamCreate(&stream);
  hipStreamDestroy(stream);
  fill<<<1, N, 0, stream>>>(x); // expect: use-after-free error
}

void endsARegisteredBufferBeforeItsCopy(float *x) {
  hipStream_t stream;
  hipStreamCreate(&stream);
  float *staging = static_cast<float *>(std::calloc(N, sizeof(float)));
  hipHostRegister(staging, Bytes, hipHostRegisterDefault);
  hipMemcpyAsync(x, staging, Bytes, hipMemcpyHostToDevice, stream);
  std::free(staging); // expect: use-after-free warning
}

void usesAfterAnAsyncFree(hipStream_t stream) {
  float *x;
  hipMallocAsync(&x, Bytes, stream);
  hipFreeAsync(x, stream);
  fill<<<1, N, 0, stream>>>(x); // expect: use-after-free error
}

void freesRightAfterTheLaunch() {
  float *x;
  hipMalloc(&x, Bytes);
  fill<<<1, N>>>(x);
  hipFree(x);
}

void freesPinnedMemoryRightAfterItsCopy(float *x, hipStream_t stream) {
  float *pinned;
  hipHostMalloc(&pinned, Bytes);
  hipMemcpyAsync(x, pinned, Bytes, hipMemcpyHostToDevice, stream);
  hipHostFree(pinned);
}

void unregistersFirst(float *x, hipStream_t stream) {
  float *staging = static_cast<float *>(std::calloc(N, sizeof(float)));
  hipHostRegister(staging, Bytes, hipHostRegisterDefault);
  hipMemcpyAsync(x, staging, Bytes, hipMemcpyHostToDevice, stream);
  hipHostUnregister(staging);
  std::free(staging);
}

void copiesFromAPageableVector(float *x, hipStream_t stream) {
  std::vector<float> ones(N, 1);
  hipMemcpyAsync(x, ones.data(), Bytes, hipMemcpyHostToDevice, stream);
}

void allocatesAgain() {
  float *x;
  hipMalloc(&x, Bytes);
  hipFree(x);
  hipMalloc(&x, 2 * Bytes);
  fill<<<1, N>>>(x);
  hipFree(x);
}

void forgetsWhatItFreed(bool early) {
  float *x;
  hipMalloc(&x, Bytes);
  if (early) {
    hipFree(x);
    x = nullptr;
  }
  hipFree(x);
}

void freesOnceOnEachPath(bool early) {
  float *x;
  hipMalloc(&x, Bytes);
  if (early)
    hipFree(x);
  if (!early) {
    fill<<<1, N>>>(x);
    hipFree(x);
  }
}

void swapsTwoBuffers(int rounds) {
  float *now, *next;
  hipMalloc(&now, Bytes);
  hipMalloc(&next, Bytes);
  for (int round = 0; round < rounds; ++round) {
    fill<<<1, N>>>(next);
    std::swap(now, next);
  }
  hipFree(now);
  hipFree(next);
}

void freesInStreamOrder(hipStream_t stream) {
  float *x;
  hipMallocAsync(&x, Bytes, stream);
  fill<<<1, N, 0, stream>>>(x);
  hipFreeAsync(x, stream);
}

void freesInsideALongLoop(int rounds) {
  float *x;
  hipMalloc(&x, Bytes);
  for (int round = 0; round < rounds; ++round) {
    fill<<<1, N>>>(x); // expect: use-after-free error
    hipFree(x);
  }
}

void freesInTheLastRound(int rounds) {
  float *x;
  hipMalloc(&x, Bytes);
  for (int round = 0; round < rounds; ++round) {
    fill<<<1, N>>>(x);
    if (round == rounds - 1)
      hipFree(x);
  }
}

void replacesItInEachRound(int rounds) {
  float *x;
  hipMalloc(&x, Bytes);
  for (int round = 0; round < rounds; ++round) {
    fill<<<1, N>>>(x);
    hipFree(x);
    hipMalloc(&x, (round + 1) * Bytes);
  }
  hipFree(x);
}

void usesAfterAReset() {
  float *x;
  hipMalloc(&x, Bytes);
  hipDeviceReset();
  hipMemset(x, 0, Bytes); // expect: use-after-free error
}

void cleansUpOnTheWayOut(int n) {
  float *x;
  hipMalloc(&x, Bytes);
  if (n < 0) {
    hipFree(x);
    hipDeviceReset();
    std::exit(1);
  }
  fill<<<1, N>>>(x);
  hipFree(x);
}

void freesWhatOnlyAnotherPathAllocates(int parts, bool isDeep) {
  float *whole, *part;
  if (parts <= 1)
    hipMalloc(&whole, Bytes);
  else if (isDeep)
    hipMalloc(&part, Bytes);
  if (parts > 1 && isDeep)
    hipFree(part);
  else
    hipFree(whole); // expect: use-after-free warning
}

void startsAsNull(bool isNeeded) {
  float *x = nullptr;
  if (isNeeded)
    hipMalloc(&x, Bytes);
  hipFree(x);
}

void hasOnlyTwoModes(int mode) {
  float *x;
  if (mode == 0)
    hipMalloc(&x, Bytes);
  else if (mode == 1)
    hipMalloc(&x, 2 * Bytes);
  fill<<<1, N>>>(x);
  hipFree(x);
}

void allocatesInALoop(int rounds) {
  float *x;
  for (int round = 0; round < rounds; ++round)
    if (round == 0)
      hipMalloc(&x, Bytes);
  hipFree(x);
}

struct Halves {
  float *left, *right;
  Halves() { hipMalloc(&left, Bytes); }
  ~Halves() {
    hipFree(left);
    hipFree(right); // expect: use-after-free warning
  }
};
void endsAnObjectWithAnUnsetField() { Halves halves; }

struct Model {
  float *losses;
  float weights[4];
};
static void clearWeights(float *weights, int count) {
  for (int i = 0; i < count; ++i)
    weights[i] = 0;
}
void usesAnotherFieldAfterTheFree(Model model) {
  hipHostMalloc(&model.losses, Bytes);
  hipHostFree(model.losses);
  clearWeights(model.weights, 4);
}
