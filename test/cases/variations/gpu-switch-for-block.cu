// Only the launch needs what the project's switch for the GPU defines.
// status: partial
#ifdef WITH_GPU
#define BLOCK 256
#endif

__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    x[i] = 0; // expect: out-of-bounds warning
}
void run(float *x, int n) { fill<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n); }
