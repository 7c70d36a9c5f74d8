// A barrier is missing after the first step. `case 1024` fixes the size of the block.
#include <cmath>
template <int B> __global__ void best(const float *x, float *o) {
  __shared__ float s[B]; int t = threadIdx.x;
  s[t] = x[t]; __syncthreads();
  if (B >= 1024) { if (t < 512) s[t] = fmaxf(s[t], s[t + 512]); }  // expect: shared-race warning
  if (B >= 512) { if (t < 256) s[t] = fmaxf(s[t], s[t + 256]); __syncthreads(); }
  if (t == 0) *o = s[0];
}
void run(int n, float *x, float *o) {
  int p = std::log(double(n)) / std::log(2.0);
  unsigned threads = max(min(1 << p, 1024), 1);
  switch (threads) { case 1024: best<1024><<<1, threads>>>(x, o); break; }
}
