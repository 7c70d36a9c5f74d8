// `i >= N` would name the local N.
#include <hip/hip_runtime.h>
const int N=1000;
__global__ void k(float*x){ const int N=4;
 int i = blockIdx.x * blockDim.x + threadIdx.x;
 x[i]*=N; } // expect: missing-bounds-check error
void f(){float*x;hipMalloc(&x,N*4); k<<<(N+255)/256,256>>>(x);}
