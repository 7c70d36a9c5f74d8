__global__ void againstAll(const float *x, float *out, int n) {
  extern __shared__ float all[];
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    all[j] = x[j];
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = all[n - 1 - i];
}

void anySize(float *x, float *out, int n) {
  againstAll<<<(n + 255) / 256, 256, n * sizeof(float)>>>(x, out, n); // expect: launch-limits warning
}
void checkedSize(float *x, float *out, int n) {
  if (n > 0 && n <= 4096)
    againstAll<<<(n + 255) / 256, 256, n * sizeof(float)>>>(x, out, n);
}
