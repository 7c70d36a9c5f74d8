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
