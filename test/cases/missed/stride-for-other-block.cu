// The stride assumes a block of 1024, so three quarters of x are not summed.
__global__ void total(int n, const float *x, float *out) {
  __shared__ float s[1024];
  int t = threadIdx.x;
  s[t] = 0;
  for (int p = 0; p < (n - 1) / 1024 + 1; ++p)
    if (t + p * 1024 < n) s[t] += x[t + p * 1024];
  __syncthreads();
  for (int o = blockDim.x / 2; o > 0; o /= 2) { if (t < o) s[t] += s[t + o]; __syncthreads(); }
  if (t == 0) *out = s[0];
}
void run(int n, const float *x, float *out) { total<<<1, 256>>>(n, x, out); }  // expect: incomplete-grid warning
