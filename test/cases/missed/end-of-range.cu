// '<=' on the end of a range [first, last). Dropping the guard is found; this is not.
__global__ void force(int first, int last, const int *count, float *f) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + first;
  if (i <= last) f[i] += count[i];  // expect: out-of-bounds warning
}
void run(int first, int last, const int *count, float *f) { force<<<(last - first - 1) / 128 + 1, 128>>>(first, last, count, f); }
