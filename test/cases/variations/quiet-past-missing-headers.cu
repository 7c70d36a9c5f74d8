// What a missing header hides may set a variable, refuse a size or make a type larger.
#include "not-here.h"

__global__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

// The grid is not 0: the call takes `n` by reference.
void withSizeThatIsRead(float *x) {
  int n = 0;
  readSize(n);
  clear<<<(n + 255) / 256, 256>>>(x, n);
}

void refuse(const char *why);

void withRoundSizesOnly(float *x, int n) {
  if (n % 256 != 0)
    refuse("n is no multiple of 256");
  clear<<<n / 256, 256>>>(x, n);
}

// Clang takes `Many` for an int.
__global__ void ofBrokenType(float *x) {
  typedef vec_t<float, 64> Many;
  Many many;
  for (int j = 0; j < 4; ++j)
    x[threadIdx.x * 4 + j] = ((float4 *)&many)[j].x;
}

void withBrokenType(float *x) { ofBrokenType<<<1, 64>>>(x); }
