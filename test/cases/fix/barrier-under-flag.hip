// A return would skip the barrier when `smooth` is true.
#include <hip/hip_runtime.h>
__global__ void k(float*x,int n,bool smooth){
  __shared__ float t[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = x[i]; // expect: missing-bounds-check error
  if (smooth) { t[threadIdx.x]=v; __syncthreads(); v=t[255-threadIdx.x]; }
  x[i]=v; }
int main(){int n=1000;float*x;hipMalloc(&x,n*4);k<<<(n+255)/256,256>>>(x,n,false);}
