// Nothing is left of the file without the project's switch for the GPU.
// status: partial
#ifdef PROJECT_WITH_CUDA
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    x[i] = 0; // expect: out-of-bounds warning
}
void run(float *x, int n) { fill<<<(n + 255) / 256, 256>>>(x, n); }
#endif
