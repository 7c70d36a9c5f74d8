// A form of a template that does not compile is still launched with its own shape and numbers.
#include <cuda_runtime.h>

struct Pixel {
  float red;
};

template <int Step, class T> __global__ void brighten(T *x, int n) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * Step;
  x[i].red = 1; // expect: missing-bounds-check warning
  typename T::Missing unused;
}

void run(Pixel *x, int n) { brighten<1><<<(n + 255) / 256, 256>>>(x, n); }

// The template itself reads well, and what it needs of its buffers is left to the caller.
template <class T> __global__ void shift(int *x, int by, T) {
  x[blockIdx.x * 64 + threadIdx.x + by] = 0;
  typename T::Missing unused;
}

int offsetOf(int n);
void runShift(int *x, int n) { shift<<<4, 64>>>(x, offsetOf(n) / n, Pixel{}); }

struct Whole {
  using Missing = int;
};
void runShiftThatCompiles(int *x) { shift<<<4, 64>>>(x, 0, Whole{}); }
