#include <cassert>

__global__ void scale(float *x, int n) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
  assert(false);
#else
  // The body is all that the kernel is for, and a port has to take it along. So it is checked,
  // although the architecture that is assumed by default would leave it out.
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  const float half = 0.5f;
  x[i] *= half; // expect: out-of-bounds warning
#endif
}
void run(float *x, int n) { scale<<<(n + 255) / 256, 256>>>(x, n); }
