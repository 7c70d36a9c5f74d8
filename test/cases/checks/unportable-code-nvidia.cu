// args: --target=sm_80
// silent: unportable-code
// What is NVIDIA's own is right on an NVIDIA device.
#include <cuda_runtime.h>

__global__ void native(int *x) {
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(x[0]));
#if __CUDA_ARCH__ >= 610
  x[1] = __dp4a(x[1], x[2], 0);
#endif
  x[2] = __shfl_xor_sync(0xffffffff, x[2], 1);
}

bool asksAfterTheWait(int *x) {
  native<<<1, 32>>>(x);
  cudaDeviceSynchronize();
  return cudaGetLastError() == cudaSuccess;
}
