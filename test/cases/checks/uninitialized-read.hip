// Device and shared memory that is read before it is written, and memory that is written in time.
#include <hip/hip_runtime.h>

constexpr int N = 1000;
constexpr size_t Bytes = N * sizeof(float);

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void copy(const float *x, float *y) {
  if (position() < N)
    y[position()] = x[position()];
}

static float *allocate() {
  float *x;
  hipMalloc(&x, Bytes);
  return x;
}

__global__ void add(const float *a, const float *b, float *c) {
  int i = position();
  if (i < N)
    c[i] = a[i] + b[i]; // expect: uninitialized-read warning
}
void uploadsOneInputTwice(const float *first, const float *second) {
  float *a = allocate(), *b = allocate(), *c = allocate();
  hipMemcpy(a, first, Bytes, hipMemcpyHostToDevice);
  hipMemcpy(a, second, Bytes, hipMemcpyHostToDevice);
  add<<<4, 256>>>(a, b, c);
}

__global__ void accumulate(const float *x, float *y) {
  int i = position();
  if (i < N)
    y[i] += x[i]; // expect: uninitialized-read warning
}
void addsToNewMemory(const float *x) { accumulate<<<4, 256>>>(x, allocate()); }

__global__ void histogram(const unsigned char *keys, float *bins) {
  if (position() < N)
    atomicAdd(&bins[keys[position()]], 1.0f); // expect: uninitialized-read warning
}
void countsIntoNewMemory(const unsigned char *keys) { histogram<<<4, 256>>>(keys, allocate()); }

__global__ void largest(const int *x, int *most) {
  if (position() < N)
    atomicMax(most, x[position()]); // expect: uninitialized-read warning
}
void takesAMaximumWithNewMemory(const int *x) {
  int *most;
  hipMalloc(&most, sizeof(int));
  largest<<<4, 256>>>(x, most);
}

void downloadsTheWrongBuffer(const float *x, float *result) {
  float *written = allocate(), *spare = allocate();
  copy<<<4, 256>>>(x, written);
  hipMemcpy(result, spare, Bytes, hipMemcpyDeviceToHost); // expect: uninitialized-read warning
}

__global__ void sumPartialTile(const float *x, float *sums) {
  __shared__ float tile[256];
  int t = threadIdx.x;
  if (position() < N)
    tile[t] = x[position()];
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step)
      tile[t] += tile[t + step]; // expect: uninitialized-read warning
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = tile[0];
}
void reducesAPartialTile(const float *x, float *sums) { sumPartialTile<<<4, 256>>>(x, sums); }

__global__ void sumPartialTileOf(const float *x, float *sums, int n) {
  extern __shared__ float tile[];
  int t = threadIdx.x;
  if (position() < n)
    tile[t] = x[position()];
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step)
      tile[t] += tile[t + step]; // expect: uninitialized-read warning
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = tile[0];
}
void reducesAnySize(const float *x, float *sums, int n) {
  sumPartialTileOf<<<(n + 255) / 256, 256, 256 * sizeof(float)>>>(x, sums, n);
}

__global__ void forgetsTheHalo(const float *x, float *y) {
  __shared__ float tile[257];
  tile[threadIdx.x] = x[position()];
  __syncthreads();
  y[position()] = tile[threadIdx.x + 1]; // expect: uninitialized-read warning
}
void shifts(const float *x, float *y) { forgetsTheHalo<<<4, 256>>>(x, y); }

__global__ void addsToANewSharedTotal(const int *x, int *totals) {
  __shared__ int total;
  atomicAdd(&total, x[position()]); // expect: uninitialized-read warning
  __syncthreads();
  if (threadIdx.x == 0)
    totals[blockIdx.x] = total;
}
void totals(const int *x, int *totals) { addsToANewSharedTotal<<<4, 256>>>(x, totals); }

__global__ void countsInNewSharedBins(const unsigned char *keys, int *counts) {
  __shared__ int bins[256];
  atomicAdd(&bins[keys[position()]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]); // expect: uninitialized-read warning
}
void counts(const unsigned char *keys, int *counts) {
  countsInNewSharedBins<<<4, 256>>>(keys, counts);
}

void clearsFirst(float *y) {
  float *x = allocate();
  hipMemset(x, 0, Bytes);
  copy<<<4, 256>>>(x, y);
}

void letsAKernelFillIt(const float *input, float *y) {
  float *x = allocate();
  copy<<<4, 256>>>(input, x);
  copy<<<4, 256>>>(x, y);
}

void load(float *x, int n);
void letsCodeOutOfViewFillIt(float *y) {
  float *x = allocate();
  load(x, N);
  copy<<<4, 256>>>(x, y);
}

void uploadsRowByRow(const float *input, float *y) {
  float *x = allocate();
  hipMemcpy2D(x, 400, input, 512, 400, 10, hipMemcpyHostToDevice);
  copy<<<4, 256>>>(x, y);
}

__global__ void blend(const float *x, float *y, float beta) {
  int i = position();
  if (i < N)
    y[i] = beta != 0 ? x[i] + beta * y[i] : x[i];
}
void skipsTheOldValue(const float *x) { blend<<<4, 256>>>(x, allocate(), 0); }

__global__ void assignsThenAdds(const float *x, float *y, int round) {
  int i = position();
  if (i < N)
    y[i] = round == 0 ? x[i] : y[i] + x[i];
}
void assignsInTheFirstRound(const float *x, int rounds) {
  float *y = allocate();
  for (int round = 0; round < rounds; ++round)
    assignsThenAdds<<<4, 256>>>(x, y, round);
}

__global__ void sumPaddedTile(const float *x, float *sums) {
  __shared__ float tile[256];
  int t = threadIdx.x;
  tile[t] = position() < N ? x[position()] : 0;
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step)
      tile[t] += tile[t + step];
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = tile[0];
}
void reducesAPaddedTile(const float *x, float *sums) { sumPaddedTile<<<4, 256>>>(x, sums); }

__global__ void fillsTheHalo(const float *x, float *y) {
  __shared__ float tile[257];
  for (int i = threadIdx.x; i < 257; i += blockDim.x)
    tile[i] = x[blockIdx.x * 256 + i];
  __syncthreads();
  y[position()] = tile[threadIdx.x + 1];
}
void shiftsWithAHalo(const float *x, float *y) { fillsTheHalo<<<4, 256>>>(x, y); }

__global__ void countPositive(const float *x, int *count) {
  if (position() < N && x[position()] > 0)
    atomicAdd(count, 1); // expect: uninitialized-read warning
}
void countsMatchesInManagedMemory(const float *x) {
  int *count;
  hipMallocManaged(&count, sizeof(int));
  countPositive<<<4, 256>>>(x, count);
}

struct Tally {
  int count;
  float sum;
};
__global__ void tally(Tally *byField, int *byElement) {
  atomicAdd(&byField->count, 1);
  atomicAdd(byElement, 1);
}
void clearsManagedMemoryOnTheHost() {
  Tally *byField;
  int *byElement;
  hipMallocManaged(&byField, sizeof(Tally));
  hipMallocManaged(&byElement, sizeof(int));
  byField->count = 0;
  *byElement = 0;
  tally<<<4, 256>>>(byField, byElement);
}

__global__ void replacesEachField(Tally *tallies) {
  Tally one = tallies[threadIdx.x];
  one.count = 0;
  one.sum = 0;
  tallies[threadIdx.x] = one;
}
void loadsARecordOnlyToFillIt() {
  Tally *tallies;
  hipMalloc(&tallies, 256 * sizeof(Tally));
  replacesEachField<<<1, 256>>>(tallies);
}

__global__ void clearsOneRowOfSix(const float *x, float *y) {
  __shared__ float sums[6 * 128];
  sums[threadIdx.x] = 0;
  for (int row = 0; row < 6; ++row)
    sums[row * 128 + threadIdx.x] += x[row]; // expect: uninitialized-read warning
  y[threadIdx.x] = sums[threadIdx.x];
}
__global__ void clearsEachRow(const float *x, float *y) {
  __shared__ float sums[6 * 128];
  for (int row = 0; row < 6; ++row) {
    sums[row * 128 + threadIdx.x] = 0;
    sums[row * 128 + threadIdx.x] += x[row];
  }
  y[threadIdx.x] = sums[128 + threadIdx.x];
}
void sumsRows(const float *x, float *y) {
  clearsOneRowOfSix<<<1, 128>>>(x, y);
  clearsEachRow<<<1, 128>>>(x, y);
}

struct Lazy {
  float *cells;
};
void allocatesOnlyIfTheCallerHasNot(Lazy &lazy, float *y) {
  if (!lazy.cells)
    hipMalloc(&lazy.cells, Bytes);
  copy<<<4, 256>>>(lazy.cells, y);
}
