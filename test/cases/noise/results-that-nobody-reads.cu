// Input that was never written matters only if someone reads what is made of it.
__global__ void square(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] * x[i]; // expect: uninitialized-read note
}
__global__ void cube(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] * x[i] * x[i]; // expect: uninitialized-read note
}
__global__ void halve(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] / 2; // expect: uninitialized-read warning
}
int main() {
  const int n = 1024;
  static float host[n];
  float *x[3], *y[3], elapsed;
  for (int k = 0; k < 3; ++k) {
    cudaMalloc(&x[k], sizeof(host));
    cudaMalloc(&y[k], sizeof(host));
  }
  square<<<4, 256>>>(x[0], y[0], n);
  cudaMemcpy(x[0], host, sizeof(host), cudaMemcpyHostToDevice);
  square<<<4, 256>>>(x[0], y[0], n);
  cudaMemcpy(host, y[0], sizeof(host), cudaMemcpyDeviceToHost);

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  cube<<<4, 256>>>(x[1], y[1], n);
  halve<<<4, 256>>>(x[2], y[2], n);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&elapsed, start, stop);
  cudaMemcpy(host, y[2], sizeof(host), cudaMemcpyDeviceToHost);
  for (int k = 0; k < 3; ++k) {
    cudaFree(x[k]);
    cudaFree(y[k]);
  }
}
