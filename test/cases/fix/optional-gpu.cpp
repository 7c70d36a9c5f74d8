// With NO_GPU this is plain C++, where a wait does not compile.
#include <ctime>
#ifndef NO_GPU
#include <hip/hip_runtime.h>
__global__ void step(float *x) { x[threadIdx.x] += 1; }
#endif
long measure(float *x) {
  long start = clock();
#ifndef NO_GPU
  step<<<1, 64>>>(x);
#endif
  return clock() - start; // expect: async-timing warning
}
