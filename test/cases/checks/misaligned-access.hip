// Vector and 64-bit accesses that can be off their alignment, and some that cannot.
#include <hip/hip_runtime.h>
#include <cstdint>

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void loadsAWindow(const float *x, float4 *y) {
  y[position()] = *reinterpret_cast<const float4 *>(x + position()); // expect: misaligned-access warning
}
void windows(const float *x, float4 *y) { loadsAWindow<<<4, 256>>>(x, y); }

__global__ void clearsVectors(float4 *x) {
  x[position()] = float4{}; // expect: misaligned-access warning
}
void skipsAHeader() {
  float *x;
  hipMalloc(&x, 8192 * sizeof(float));
  clearsVectors<<<4, 256>>>(reinterpret_cast<float4 *>(x + 1));
}

__global__ void clearsRows(float *x, int columns) {
  float4 *row = reinterpret_cast<float4 *>(x + blockIdx.x * columns);
  for (int i = threadIdx.x; i < columns / 4; i += blockDim.x)
    row[i] = float4{}; // expect: misaligned-access warning
}
void rowsOfAnyLength(int rows, int columns) {
  float *x;
  hipMalloc(&x, rows * columns * sizeof(float));
  clearsRows<<<rows, 256>>>(x, columns);
}

__global__ void carvesSharedMemory(double *y) {
  extern __shared__ int counts[];
  double *sums = reinterpret_cast<double *>(counts + 65);
  sums[threadIdx.x] = 1; // expect: misaligned-access warning
  y[threadIdx.x] = sums[threadIdx.x];
}
void carve(double *y) { carvesSharedMemory<<<1, 64, 1024>>>(y); }

__global__ void readsPackedRecords(const char *records, uint64_t *keys) {
  const char *record = records + 12 * position();
  keys[position()] = *reinterpret_cast<const uint64_t *>(record); // expect: misaligned-access warning
}
void unpack(const char *records, uint64_t *keys) { readsPackedRecords<<<4, 256>>>(records, keys); }

__global__ void storesToPaddedRows(const float4 *x, float *y) {
  __shared__ __align__(16) float tile[32][33];
  int row = threadIdx.x / 8, column = threadIdx.x % 8 * 4;
  *reinterpret_cast<float4 *>(&tile[row][column]) = x[threadIdx.x]; // expect: misaligned-access warning
  __syncthreads();
  y[threadIdx.x] = tile[column][row];
}
void padded(const float4 *x, float *y) { storesToPaddedRows<<<1, 256>>>(x, y); }

__global__ void loadsWholeVectors(const float *x, float4 *y) {
  y[position()] = *reinterpret_cast<const float4 *>(x + 4 * position());
}
void vectors(const float *x, float4 *y) { loadsWholeVectors<<<4, 256>>>(x, y); }

__global__ void clearsCheckedRows(float *x, int columns) {
  float4 *row = reinterpret_cast<float4 *>(x + blockIdx.x * columns);
  for (int i = threadIdx.x; i < columns / 4; i += blockDim.x)
    row[i] = float4{};
}
void testsTheLength(int rows, int columns) {
  float *x;
  hipMalloc(&x, rows * columns * sizeof(float));
  if (columns % 4 == 0)
    clearsCheckedRows<<<rows, 256>>>(x, columns);
}
void roundsTheLengthUp(int rows, int columns) {
  int pitch = (columns + 3) & ~3;
  float *x;
  hipMalloc(&x, rows * pitch * sizeof(float));
  clearsCheckedRows<<<rows, 256>>>(x, pitch);
}

__global__ void testsTheAddress(float *x) {
  float *start = x + 6 * position();
  if (reinterpret_cast<uintptr_t>(start) % 16 == 0)
    *reinterpret_cast<float4 *>(start) = float4{};
}
void tested(float *x) { testsTheAddress<<<4, 256>>>(x); }

__global__ void testsTheLowBits(float *x) {
  float *start = x + 6 * position();
  if ((reinterpret_cast<uintptr_t>(start) & 15) != 0)
    return;
  *reinterpret_cast<float4 *>(start) = float4{};
}
void masked(float *x) { testsTheLowBits<<<4, 256>>>(x); }

struct Pair {
  float a, b;
};
__global__ void loadsALooseRecord(const float *x, Pair *y) {
  y[position()] = *reinterpret_cast<const Pair *>(x + position());
}
void pairs(const float *x, Pair *y) { loadsALooseRecord<<<4, 256>>>(x, y); }

__global__ void clearsPitchedRows(char *x, size_t pitch) {
  reinterpret_cast<float4 *>(x + blockIdx.x * pitch)[threadIdx.x] = float4{};
}
void takesThePitchFromTheRuntime() {
  char *x;
  size_t pitch;
  hipMallocPitch(reinterpret_cast<void **>(&x), &pitch, 1030, 100);
  clearsPitchedRows<<<100, 64>>>(x, pitch);
}

__global__ void addsAtAnOddWord(int *counters) {
  atomicAdd(reinterpret_cast<unsigned long long *>(counters + 1), 1ull); // expect: misaligned-access warning
}
void tally(int *counters) { addsAtAnOddWord<<<1, 64>>>(counters); }

__global__ void addsAtAnEvenWord(int *counters) {
  atomicAdd(reinterpret_cast<unsigned long long *>(counters + 2), 1ull);
}
void alignedTally(int *counters) { addsAtAnEvenWord<<<1, 64>>>(counters); }

__global__ void stagesAfterASlotPerWave(const float4 *x) {
  extern __shared__ float slots[];
  int t = threadIdx.y * 64 + threadIdx.x;
  reinterpret_cast<float4 *>(slots + blockDim.y)[t] = x[t]; // expect: misaligned-access warning
}
void stage(const float4 *x, unsigned waves) {
  stagesAfterASlotPerWave<<<1, dim3(64, waves), waves * 1028>>>(x);
}

__global__ void roundsTheSlotsUp(const float4 *x) {
  extern __shared__ float slots[];
  int t = threadIdx.y * 64 + threadIdx.x;
  reinterpret_cast<float4 *>(slots + (blockDim.y + 3) / 4 * 4)[t] = x[t];
}
void stageAligned(const float4 *x, unsigned waves) {
  roundsTheSlotsUp<<<1, dim3(64, waves), waves * 1040>>>(x);
}
