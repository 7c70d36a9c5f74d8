// `steps` equals the length only by chance.
#include <hip/hip_runtime.h>
__global__ void k(float*x,int steps){
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int s=0;s<steps;s++) x[i] += 1; // expect: missing-bounds-check error
}
int main(){const int n=1000, steps=1000; float*x;hipMalloc(&x,n*4);k<<<(n+255)/256,256>>>(x,steps);}
