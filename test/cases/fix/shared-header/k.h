// b.hip is correct, and passes n as a factor, not as a length.
#include <hip/hip_runtime.h>
__global__ void k(float*x,int n){
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] *= n; // expect: missing-bounds-check error
}
