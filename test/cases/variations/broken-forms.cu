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
