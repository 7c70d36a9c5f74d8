// args: --target=sm_80
// A block's z has a limit of its own.

__global__ void clear(float *x) { x[threadIdx.z] = 0; }

void deep(float *x) { clear<<<1, dim3(1, 1, 128)>>>(x); } // expect: launch-limits error
void atLimit(float *x) { clear<<<1, dim3(1, 1, 64)>>>(x); }
