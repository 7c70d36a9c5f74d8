// A launch whose kernel uses a pointer that points to nothing.

__global__ void shift(float *x, const float *bias, int n, bool hasBias) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] += hasBias ? bias[i] : 1;
}

static void allocateCopy(float *x, int n) {
  cudaMalloc(&x, n * sizeof(float)); // expect: resource-leak warning
}

void byValue(int n) {
  float *x = nullptr;
  allocateCopy(x, n);
  shift<<<(n + 255) / 256, 256>>>(x, nullptr, n, false); // expect: host-device-pointer warning
}

void inOtherBranch(int n, bool isFirst) {
  float *x;
  if (isFirst) {
    cudaMalloc(&x, n * sizeof(float));
    cudaFree(x);
  } else {
    shift<<<(n + 255) / 256, 256>>>(x, nullptr, n, false); // expect: host-device-pointer warning
  }
}

void callerChooses(float *x, int n, bool hasBias) {
  shift<<<(n + 255) / 256, 256>>>(x, nullptr, n, hasBias);
}

void allocateElsewhere(float **x, int n);

void byAddress(int n) {
  float *x = nullptr;
  allocateElsewhere(&x, n);
  shift<<<(n + 255) / 256, 256>>>(x, nullptr, n, false);
}

__global__ void either(float *first, float *second, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float *own = n > 1 ? second + i : first + i;
  if (i < n)
    *own = 0;
}

void withOneOfTwo(float *x, int n) { either<<<(n + 255) / 256, 256>>>(nullptr, x, n); }
