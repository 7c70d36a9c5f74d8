// HIP has no launch from device code.
#include <cuda_runtime.h>

__global__ void child(int *x) { *x = 1; }
__global__ void launchesAChild(int *x) {
  child<<<1, 1>>>(x); // expect: unportable-code warning
}
