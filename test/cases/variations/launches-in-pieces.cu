// The host hands the data to a kernel a piece at a time.
#include <algorithm>

#define FILL(name, test)                                 \
  __global__ void name(float *x, int n) {                \
    const int i = blockIdx.x * blockDim.x + threadIdx.x; \
    if (test)                                            \
      x[i] = 0;                                          \
  }

FILL(byOffset, i < n)
void fillByOffset(int total, int piece) {
  float *x;
  cudaMalloc(&x, total * sizeof(float));
  for (int done = 0; done < total;) {
    const int n = std::min(piece, total - done);
    byOffset<<<(n + 255) / 256, 256>>>(x + done, n);
    done += n;
  }
  cudaFree(x);
}

FILL(byPointer, i < n)
FILL(byPointerToEnd, i <= n) // expect: out-of-bounds error
void fillByPointer(int total) {
  float *x;
  cudaMalloc(&x, total * sizeof(float));
  float *next = x;
  for (int left = total; left > 0;) {
    const int n = left > 1000000 ? 1000000 : left;
    byPointer<<<(n + 255) / 256, 256>>>(next, n);
    byPointerToEnd<<<(n + 255) / 256, 256>>>(next, n);
    next += n;
    left -= n;
  }
  cudaFree(x);
}

// Only the second round goes wrong.
__global__ void number(int *x, int first, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[first + i] = i; // expect: out-of-bounds error
}

void numberAll(int n) {
  int *x;
  cudaMalloc(&x, n * sizeof(int));
  for (int first = 0; first < n; first += 65536)
    number<<<256, 256>>>(x, first, n);
  cudaFree(x);
}

__global__ void fillWholePiece(float *x, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    x[i] = 1; // expect: missing-bounds-check error
}
void lastPieceIsWholeToo(int n) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  for (int first = 0; first < n; first += 4096)
    fillWholePiece<<<16, 256>>>(x + first, 4096);
  cudaFree(x);
}
