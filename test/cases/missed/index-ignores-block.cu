// 40 blocks all write elements 0..255; 9744 elements are never written.
__global__ void fill(float *x, int n) { int i = threadIdx.x; if (i < n) x[i] += 1; }
int main() {
  int n = 10000; float *x; cudaMalloc(&x, n * sizeof(float));
  fill<<<(n + 255) / 256, 256>>>(x, n);  // expect: incomplete-grid warning
  return cudaDeviceSynchronize();
}
