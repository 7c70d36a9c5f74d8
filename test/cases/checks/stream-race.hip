// Buffers that streams and the host share, with and without an order between the uses.
#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int N = 1024;
constexpr size_t Bytes = N * sizeof(float);

__global__ void produce(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 1; }
__global__ void consume(const float *x, float *y) {
  int i = blockIdx.x * 256 + threadIdx.x;
  y[i] = x[i];
}

struct Setup {
  float *x, *y, *z, *pinned;
  hipStream_t a, b;
  hipEvent_t done;
  Setup() {
    hipMalloc(&x, Bytes);
    hipMalloc(&y, Bytes);
    hipMalloc(&z, Bytes);
    hipHostMalloc(&pinned, Bytes);
    hipStreamCreate(&a);
    hipStreamCreate(&b);
    hipEventCreate(&done);
  }
};

float readsTheCopyTooEarly() {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  return s.pinned[0]; // expect: stream-race warning
}

float sumsTheCopyTooEarly() {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  float sum = 0;
  for (int i = 0; i < N; ++i)
    sum += s.pinned[i]; // expect: stream-race warning
  return sum;
}

float waitsForTheWrongStream() {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  hipStreamSynchronize(s.b);
  return s.pinned[5]; // expect: stream-race warning
}

void refillsTheSourceOfACopy() {
  Setup s;
  hipMemcpyAsync(s.x, s.pinned, Bytes, hipMemcpyHostToDevice, s.a);
  s.pinned[0] = 2; // expect: stream-race warning
}

void copiesOutOfThePinnedBufferTooEarly(float *result) {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  std::memcpy(result, s.pinned, Bytes); // expect: stream-race warning
}

void launchesOnAnotherStreamThanItsInput() {
  Setup s;
  hipMemcpyAsync(s.x, s.pinned, Bytes, hipMemcpyHostToDevice, s.a);
  consume<<<4, 256, 0, s.b>>>(s.x, s.y); // expect: stream-race warning
}

void chainsKernelsOverTwoStreams() {
  Setup s;
  produce<<<4, 256, 0, s.a>>>(s.x);
  consume<<<4, 256, 0, s.b>>>(s.x, s.y); // expect: stream-race warning
}

void recordsTheEventTooEarly() {
  Setup s;
  hipEventRecord(s.done, s.a);
  produce<<<4, 256, 0, s.a>>>(s.x);
  hipStreamWaitEvent(s.b, s.done, 0);
  consume<<<4, 256, 0, s.b>>>(s.x, s.y); // expect: stream-race warning
}

void clearsWhatIsStillRead() {
  Setup s;
  consume<<<4, 256, 0, s.a>>>(s.x, s.y);
  hipMemsetAsync(s.x, 0, Bytes, s.b); // expect: stream-race warning
}

void copiesPastANonBlockingStream(float *result) {
  Setup s;
  hipStream_t side;
  hipStreamCreateWithFlags(&side, hipStreamNonBlocking);
  produce<<<4, 256, 0, side>>>(s.x);
  hipMemcpy(result, s.x, Bytes, hipMemcpyDeviceToHost); // expect: stream-race warning
}

float readsManagedMemoryTooEarly() {
  float *x;
  hipMallocManaged(&x, Bytes);
  produce<<<4, 256>>>(x);
  return x[0]; // expect: stream-race warning
}

void sharesScratchAmongAnArrayOfStreams() {
  Setup s;
  hipStream_t streams[4];
  for (int i = 0; i < 4; ++i)
    hipStreamCreate(&streams[i]);
  for (int i = 0; i < 4; ++i) {
    produce<<<1, 256, 0, streams[i]>>>(s.x); // expect: stream-race warning
    consume<<<1, 256, 0, streams[i]>>>(s.x, s.y + i * 256);
  }
}

__global__ void scaleAll(float *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] *= 2;
}
void usesTheCallersBuffers(float *x, float *result, int n) {
  hipStream_t work, copy;
  hipStreamCreate(&work);
  hipStreamCreate(&copy);
  scaleAll<<<64, 256, 0, work>>>(x, n);
  hipMemcpyAsync(result, x, n * 4, hipMemcpyDeviceToHost, copy); // expect: stream-race warning
}

float waitsForItsStream() {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  hipStreamSynchronize(s.a);
  return s.pinned[0];
}

float waitsForAnEvent() {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  hipEventRecord(s.done, s.a);
  hipEventSynchronize(s.done);
  return s.pinned[0];
}

float pollsAnEvent() {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  hipEventRecord(s.done, s.a);
  while (hipEventQuery(s.done) == hipErrorNotReady) {
  }
  return s.pinned[0];
}

void ordersTheStreamsByAnEvent() {
  Setup s;
  produce<<<4, 256, 0, s.a>>>(s.x);
  hipEventRecord(s.done, s.a);
  hipStreamWaitEvent(s.b, s.done, 0);
  consume<<<4, 256, 0, s.b>>>(s.x, s.y);
}

void reliesOnTheNullStream() {
  Setup s;
  produce<<<4, 256, 0, s.a>>>(s.x);
  consume<<<4, 256>>>(s.x, s.y);
  consume<<<4, 256, 0, s.b>>>(s.y, s.x);
}

void onlyReadsOnBothStreams() {
  Setup s;
  consume<<<4, 256, 0, s.a>>>(s.x, s.y);
  consume<<<4, 256, 0, s.b>>>(s.x, s.z);
}

void givesEachStreamItsHalf() {
  Setup s;
  hipStream_t streams[] = {s.a, s.b};
  for (int half = 0; half < 2; ++half) {
    int start = half * N / 2;
    hipMemcpyAsync(s.x + start, s.pinned + start, Bytes / 2, hipMemcpyHostToDevice, streams[half]);
    consume<<<2, 256, 0, streams[half]>>>(s.x + start, s.y + start);
  }
}

float copiesToPageableMemory() {
  Setup s;
  std::vector<float> result(N);
  hipMemcpyAsync(result.data(), s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  return result[0];
}

void fillsTheNextHalfMeanwhile() {
  Setup s;
  hipMemcpyAsync(s.x, s.pinned, Bytes / 2, hipMemcpyHostToDevice, s.a);
  for (int i = N / 2; i < N; ++i)
    s.pinned[i] = 1;
}

void refillsTheSourceInEachRound(const float *input, int rounds) {
  Setup s;
  for (int round = 0; round < rounds; ++round) {
    std::memcpy(s.pinned, input + round * N, Bytes); // expect: stream-race warning
    hipMemcpyAsync(s.x, s.pinned, Bytes, hipMemcpyHostToDevice, s.a);
  }
}

void waitsBeforeItRefills(const float *input, int rounds) {
  Setup s;
  for (int round = 0; round < rounds; ++round) {
    hipStreamSynchronize(s.a);
    std::memcpy(s.pinned, input + round * N, Bytes);
    hipMemcpyAsync(s.x, s.pinned, Bytes, hipMemcpyHostToDevice, s.a);
  }
}

void fillsAnotherPartInEachRound() {
  Setup s;
  for (int round = 0; round < N; ++round) {
    s.pinned[round] = 1;
    hipMemcpyAsync(s.x + round, s.pinned + round, sizeof(float), hipMemcpyHostToDevice, s.a);
  }
}

std::vector<float> makesAVectorTooEarly() {
  Setup s;
  hipMemcpyAsync(s.pinned, s.x, Bytes, hipMemcpyDeviceToHost, s.a);
  return std::vector<float>(s.pinned, s.pinned + N); // expect: stream-race warning
}
