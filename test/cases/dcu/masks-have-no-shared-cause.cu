// WARP_SIZE is not the cause of a literal mask, and the fix leaves it alone.
#define WARP_SIZE 32
__global__ void sum(float *x) {
  float v = x[threadIdx.x], m = v;
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(0xffffffff, v, d); // expect: warp-size-assumption warning
  for (int d = 16; d > 0; d /= 2) m = fmaxf(m, __shfl_xor_sync(0xffffffff, m, d)); // expect: warp-size-assumption warning
  if (threadIdx.x % WARP_SIZE == 0) x[256 + threadIdx.x / WARP_SIZE] = v + m;
}
void run(float *x) { sum<<<1, 256>>>(x); }
