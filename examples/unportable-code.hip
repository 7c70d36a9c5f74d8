// PTX is NVIDIA's assembly language, and does not build for a DCU.
#include <hip/hip_runtime.h>

__global__ void lanes(unsigned *x) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane)); // expect: unportable-code warning
  x[threadIdx.x] = lane;
}

int main() {
  unsigned *x;
  hipMalloc(&x, 256 * sizeof(unsigned));
  lanes<<<1, 256>>>(x);
  return hipDeviceSynchronize() != hipSuccess;
}
