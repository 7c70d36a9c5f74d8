// A return would stop the last thread from counting its block.
#include <hip/hip_runtime.h>
__global__ void k(float*x,int*done,int n){
 int i = blockIdx.x * blockDim.x + threadIdx.x;
 x[i]=1; // expect: missing-bounds-check error
 if (threadIdx.x==blockDim.x-1) atomicAdd(done,1); }
void f(int n){float*x;int*w;hipMalloc(&x,n*4);hipMalloc(&w,4); k<<<(n+255)/256,256>>>(x,w,n);}
