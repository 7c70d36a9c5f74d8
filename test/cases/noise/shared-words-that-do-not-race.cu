// Every thread stores the same start, and only a level out of range would reach the count.
__global__ void sameStart(float *x, int pitch) {
  __shared__ int start;
  start = blockIdx.x * pitch;
  x[start + threadIdx.x] = 0;
}
__global__ void ownStart(float *x, int pitch) {
  __shared__ int start;
  start = threadIdx.x * pitch; // expect: shared-race warning
  x[start] = 0;
}
__global__ void countLevels(const int *levels, int *out) {
  extern __shared__ int words[];
  int *rounds = words, *bins = words + 1;
  if (threadIdx.x == 0) *rounds = 4;
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[levels[threadIdx.x]], *rounds);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}
void run(float *x, int *levels, int *out, int pitch) {
  sameStart<<<8, 256>>>(x, pitch);
  ownStart<<<1, 256>>>(x, pitch);
  countLevels<<<1, 256, 257 * sizeof(int)>>>(levels, out);
}
