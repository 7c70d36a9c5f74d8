#include <cstdlib>

// `cudaFree` releases no event, so the one that follows is no second release.
void freesEvent() {
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaFree(done); // expect: use-after-free error
  cudaEventDestroy(done);
}

static float *allocate() {
  float *x;
  cudaMalloc(&x, 1024);
  return x;
}

// It is allocated once, and kept for later calls.
void clearsScratch() {
  static float *scratch = allocate();
  cudaMemset(scratch, 0, 1024);
}

struct Pair {
  double low, high;
};

// The fields are aligned, so each store takes two banks.
__global__ void storesField(double *x) {
  __shared__ Pair pairs[512];
  pairs[threadIdx.x * 8].low = x[threadIdx.x]; // expect: bank-conflict warning
  __syncthreads();
  x[threadIdx.x] = pairs[0].low;
}

void run(double *x) { storesField<<<1, 64>>>(x); }

// A release on the way out has no next round.
void stopsInLoop(int mode, int rounds) {
  float *x;
  cudaMalloc(&x, 1024);
  for (int round = 0; round < rounds; ++round) {
    cudaMemset(x, 0, 1024);
    if (mode > 2) {
      cudaFree(x);
      exit(1);
    }
  }
  cudaFree(x);
}
