// args: --target=K100_AI
#include <cuda_runtime.h>
template <int B> __global__ void clear(float *x) { x[threadIdx.x] = B; }
void run(unsigned threads, float *x) {
  switch (threads) {
  case 1024: clear<1024><<<1, threads>>>(x); break;  // expect: launch-bounds warning
  case 256: clear<256><<<1, threads>>>(x); break;
  }
}
