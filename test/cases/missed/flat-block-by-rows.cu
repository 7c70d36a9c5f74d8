// The fast part of the lane number picks the row; swapping % and / mends it.
__global__ void k(float *c, int m, int n) {
  int row = blockIdx.x * 32 + threadIdx.x % 32, col = blockIdx.y * 32 + threadIdx.x / 32;
  if (row < m && col < n) c[row * n + col] += 1;  // expect: uncoalesced-access warning
}
void run(float *c, int m, int n) { k<<<dim3((m + 31) / 32, (n + 31) / 32), 1024>>>(c, m, n); }
