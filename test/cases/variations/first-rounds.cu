// What a loop carries is unknown in its later rounds, and still known in the first.

__global__ void walk(float *x, const int *next) {
  int i = blockIdx.x * 256 + threadIdx.x;
  while (x[i] > 0) // expect: missing-bounds-check error
    i = next[i];
}
__global__ void walkGuarded(float *x, const int *next, int n) { // bounds: undecided
  int i = blockIdx.x * 256 + threadIdx.x;
  while (i < n && x[i] > 0)
    i = next[i];
}
__global__ void descend(float *x, int n, int steps) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n)
    return;
  int at = i + 1;
  for (int step = 0; step < steps && at >= 0; ++step)
    at = x[at] > 0 ? at / 2 : at - 1; // expect: out-of-bounds error
}
// Its first round leaves the index alone, and what comes after the loop is not of that round.
__global__ void wrapFirst(float *x, int n, int steps) { // bounds: undecided
  int i = blockIdx.x * 256 + threadIdx.x;
  for (int step = 0; step <= steps; ++step) {
    if (step > 0)
      x[i] = 0;
    i = i * i % n;
  }
  x[i] = 1;
}
void launchAll(const int *next, int n, int steps) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  walk<<<(n + 255) / 256, 256>>>(x, next);
  walkGuarded<<<(n + 255) / 256, 256>>>(x, next, n);
  descend<<<(n + 255) / 256, 256>>>(x, n, steps);
  wrapFirst<<<(n + 255) / 256, 256>>>(x, n, steps);
  cudaFree(x);
}
