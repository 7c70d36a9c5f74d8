// args: --target=sm_80
// One warp's threads meet only at an operation across them.
__global__ void scan(int *x) {
  __shared__ int part[32];
  const int lane = threadIdx.x;
  part[lane] = x[lane];
  __syncwarp();
  int sum = part[lane] + (lane >= 1 ? part[lane - 1] : 0);
  __syncwarp();
  part[lane] = sum;  // expect: shared-race warning
  x[lane] = sum + (lane >= 2 ? part[lane - 2] : 0);
}
__global__ void scanInSteps(int *x) {
  __shared__ int part[32];
  const int lane = threadIdx.x;
  part[lane] = x[lane];
  for (int step = 1; step < 32; step *= 2) {
    __syncwarp();
    const int sum = part[lane] + (lane >= step ? part[lane - step] : 0);
    __syncwarp();
    part[lane] = sum;
  }
  x[lane] = part[lane];
}
void launch(int *x) {
  scan<<<1, 32>>>(x);
  scanInSteps<<<1, 32>>>(x);
}
