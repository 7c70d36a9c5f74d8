// A wait between the pragma and its statement does not compile.
#include <hip/hip_runtime.h>
#include <omp.h>
__global__ void k(float*x,int n){ int i = blockIdx.x * blockDim.x + threadIdx.x; if(i<n) x[i]*=2; }
void f(float*x,int n,double*tot){ double a=omp_get_wtime(); k<<<(n+255)/256,256>>>(x,n);
#pragma omp atomic
 *tot += omp_get_wtime()-a; // expect: async-timing warning
}
