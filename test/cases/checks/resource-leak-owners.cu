// Who has a buffer in the end: a loop's last round, a field, a library, or no one.
#include <cublas_v2.h>
#include <cuda_runtime.h>

constexpr size_t Bytes = 256 * sizeof(float);

__global__ void fill(float *x) { x[threadIdx.x] = 1; }

void freesOnlyTheLastRound(int rounds) {
  float *x = nullptr;
  for (int round = 0; round < rounds; ++round) {
    cudaMalloc(&x, Bytes); // expect: resource-leak warning
    fill<<<1, 256>>>(x);
  }
  cudaFree(x);
}

void freesTheRoundBefore(int rounds) {
  float *x = nullptr;
  for (int round = 0; round < rounds; ++round) {
    cudaFree(x);
    cudaMalloc(&x, Bytes);
  }
  cudaFree(x);
}

void allocatesInOneRound(int rounds) {
  float *x = nullptr, *y = nullptr;
  for (int round = 0; round < rounds; ++round) {
    if (!x)
      cudaMalloc(&x, Bytes);
    if (round == 0)
      cudaMalloc(&y, Bytes);
  }
  cudaFree(x);
  cudaFree(y);
}

void skipsTheFreeInSomeRounds(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    float *x;
    cudaMalloc(&x, Bytes); // expect: resource-leak warning
    if (round % 2 == 1)
      continue;
    cudaFree(x);
  }
}

void scalesWithALibrary(cublasHandle_t blas, float factor) {
  float *x;
  cudaMalloc(&x, Bytes); // expect: resource-leak warning
  cublasSscal(blas, 256, &factor, x, 1);
}

void givesALibraryItsStream(cublasHandle_t blas) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetStream(blas, stream);
}

void losesAHandle(float *x, float factor, cudaStream_t stream) {
  cublasHandle_t blas;
  cublasCreate(&blas); // expect: resource-leak warning
  cublasSetStream(blas, stream);
  cublasSscal(blas, 256, &factor, x, 1);
  cudaStreamSynchronize(stream);
}

void destroysItsHandle(float *x, float factor) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSscal(blas, 256, &factor, x, 1);
  cublasDestroy(blas);
  cudaDeviceSynchronize();
}

void square(const float *x, float *y);
void fetchesAResult(float *result) {
  float *x, *y;
  cudaMalloc(&x, Bytes); // expect: resource-leak warning
  cudaMalloc(&y, Bytes); // expect: resource-leak warning
  square(x, y);
  cudaMemcpy(result, y, Bytes, cudaMemcpyDeviceToHost);
}

void setOutput(float *y);
void handsOnAndForgets() {
  float *y;
  cudaMalloc(&y, Bytes);
  setOutput(y);
}

struct Plan {
  int method;
  float *bins, *spare;
};

void fallsThrough(Plan &plan) {
  switch (plan.method) {
  case 2:
    cudaMalloc(&plan.bins, Bytes); // expect: resource-leak warning
  case 3:
    cudaMalloc(&plan.bins, 2 * Bytes);
  }
}

void movesTheFirstAside(Plan *plan) {
  cudaMalloc(&plan->bins, Bytes);
  plan->spare = plan->bins;
  cudaMalloc(&plan->bins, 2 * Bytes);
}

float *table;
void dropTable();
void rebuildsTheTable() {
  cudaMalloc(&table, Bytes);
  dropTable();
  cudaMalloc(&table, 2 * Bytes);
}

void returnsBeforeItStores(Plan *plan, int n) {
  float *x;
  cudaMalloc(&x, Bytes); // expect: resource-leak warning
  if (n < 10)
    return;
  plan->bins = x;
}

struct Forgetful {
  float *data, *scratch, *closed;
  Forgetful() {
    cudaMalloc(&data, Bytes);
    cudaMalloc(&scratch, Bytes); // expect: resource-leak warning
    cudaMalloc(&closed, Bytes);
  }
  void close() { cudaFree(closed); }
  ~Forgetful() { cudaFree(data); }
};
void usesAnOwnerThatForgetsAField() {
  Forgetful owner;
  fill<<<1, 256>>>(owner.scratch);
  owner.close();
}

void handsItOutAsANumber(long *handle) {
  float *x;
  cudaMalloc(&x, Bytes);
  *handle = (long)x;
}

void resetsTheDevice() {
  float *x;
  cudaMalloc(&x, Bytes);
  fill<<<1, 256>>>(x);
  cudaDeviceReset();
}

int *returnsWhatItPlaced(int n) {
  int *cells;
  cudaMallocManaged(&cells, n * sizeof(int));
  return new (cells) int[n];
}
