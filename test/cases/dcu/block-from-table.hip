// args: --target=K100
// The message and the advice name the largest block, as the fix does.
#include <hip/hip_runtime.h>
__global__ void fill(float *x) { x[threadIdx.x] = 0; }
__global__ void small(float *x) { x[threadIdx.x] = 0; }
void run(float *x) {
  int sizes[] = {64, 128, 256, 512, 1024};
  for (int j = 0; j < 5; j++) fill<<<1, sizes[j]>>>(x); // expect: launch-bounds warning
  fill<<<1, 512>>>(x); // expect: launch-bounds warning
  for (int j = 0; j < 3; j++) small<<<1, sizes[j]>>>(x);
}
