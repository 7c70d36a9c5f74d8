// Only the other file knows that the pointer is a tensor's.
__global__ void twice(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

void launchTwice(float *x, int n) {
  twice<<<(n + 255) / 256, 256>>>(x, n); // expect: stream-race warning
}
