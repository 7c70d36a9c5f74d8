// What the kernel needs is defined under the project's switch for the GPU.
// status: partial
#ifdef WITH_GPU
#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)
#endif

__global__ void clear(float *x) { x[GLOBAL_ID] = 0; } // expect: missing-bounds-check warning
void run(float *x, int n) { clear<<<(n + 255) / 256, 256>>>(x); }
