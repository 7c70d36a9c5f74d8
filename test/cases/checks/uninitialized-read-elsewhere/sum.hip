// Only the caller, in another file, knows which buffer has been written.
#include <hip/hip_runtime.h>

__global__ void add(float *fresh, float *cleared) {
  atomicAdd(cleared, 1);
  atomicAdd(fresh, 1); // expect: uninitialized-read warning
}

void addUp(float *fresh, float *cleared) { add<<<1, 256>>>(fresh, cleared); }
