// Where a function names three modes or more, there are no others.
#include <cuda_runtime.h>

#include <new>

__global__ void work(float *scratch) { scratch[threadIdx.x] = 0; }

void solve(int solver) {
  float *scratch = nullptr, *extra = nullptr;
  if (solver == 0) {
    cudaMalloc(&scratch, 1024);
  } else if (solver == 1) {
    cudaMalloc(&scratch, 2048);
  } else {
    cudaMalloc(&scratch, 4096);
    cudaMalloc(&extra, 4096);
  }
  work<<<1, 256>>>(scratch);
  if (solver == 2)
    cudaFree(extra);
  cudaFree(scratch);
}

void solveOneOfTwo(int solver) {
  float *extra = nullptr;
  if (solver != 0)
    cudaMalloc(&extra, 4096); // expect: resource-leak warning
  if (solver == 1)
    cudaFree(extra);
}

void borrow(int kind) {
  float *memory;
  if (kind == 0)
    cudaMallocManaged(&memory, 1024);
  else if (kind == 1)
    cudaMalloc(&memory, 1024);
  else
    cudaMallocHost(&memory, 1024);
  work<<<1, 256>>>(memory);
  if (kind == 2)
    cudaFreeHost(memory);
  else
    cudaFree(memory);
}

template <class T, class... Arguments> T *makeManaged(Arguments... arguments) {
  void *memory;
  cudaMallocManaged(&memory, sizeof(T));
  return new (memory) T(arguments...);
}

struct View {
  float *data();
  int size;
};

__global__ void clear(float *x, int n) {
  if (const int i = blockIdx.x * 256 + threadIdx.x; i < n)
    x[i] = 0;
}

void afterCallOutOfView(View &view) {
  const int blocks = (view.size + 255) / 256;
  float *data = view.data();
  clear<<<blocks, 256>>>(data, view.size);
}

// The flags are the same for the whole block, so it takes one arm or the other.
__global__ void byFlags(const int *flags, int *out) {
  __shared__ int state;
  const bool any = flags[0] != 0 || flags[1] != 0;
  const bool some = any || flags[2] != 0;
  if (!any && !some)
    state = 0;
  if (some && !any && threadIdx.x == 0)
    state = 1;
  __syncthreads();
  out[threadIdx.x] = state;
}

void launchByFlags(const int *flags, int *out) { byFlags<<<1, 256>>>(flags, out); }
