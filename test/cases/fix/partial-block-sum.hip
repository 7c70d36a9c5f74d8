// A partial block would sum shared elements that no thread wrote.
#include <hip/hip_runtime.h>
__global__ void k(float*x,float*o,int n){
  __shared__ float t[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if(i<n) t[threadIdx.x]=x[i];
  __syncthreads();
  for(int s=128;s>0;s>>=1){ if(threadIdx.x<s) t[threadIdx.x]+=t[threadIdx.x+s]; __syncthreads(); }
  if(threadIdx.x==0) atomicAdd(o,t[0]);
}
void f(int n,float*o){float*x;hipMalloc(&x,n*4);
 k<<<n / 256,256>>>(x,o,n); // expect: grid-floor-division error
}
