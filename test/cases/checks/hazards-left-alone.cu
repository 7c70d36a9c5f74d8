// Launches and reads that look like hazards, and are none.
// silent: uninitialized-read
// silent: global-race
// silent: shuffle-divergence

__global__ void keepTotal(float *total, const float *x) {
  float value = x[threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2)
    value += __shfl_down(value, step);
  if (threadIdx.x == 0)
    total[1] = total[0] + value, total[0] = value;
}

void launchAnyShape(dim3 grid, dim3 block, float *total, const float *x) {
  keepTotal<<<grid, block>>>(total, x);
}

void runGiven(void (*kernel)(float *), float *host) {
  float *result;
  cudaMalloc(&result, 256 * sizeof(float));
  kernel<<<1, 256>>>(result);
  cudaMemcpy(host, result, 256 * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(result);
}

__global__ void fill(float *y) { y[threadIdx.x] = 1; }

void fetchLastRound(float *host, const int *isDue, int rounds) {
  float *result;
  cudaMalloc(&result, 256 * sizeof(float));
  bool hasResult = false;
  for (int round = 0; round < rounds; ++round) {
    if (!isDue[round])
      continue;
    if (hasResult)
      cudaMemcpy(host, result, 256 * sizeof(float), cudaMemcpyDeviceToHost);
    fill<<<1, 256>>>(result);
    hasResult = true;
  }
  cudaFree(result);
}
