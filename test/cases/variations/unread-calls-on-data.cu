// A call that does not compile is no check of an index if it is given data too.
// status: partial
__global__ void scale(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  float factor;
  lookUp(i, factor);
  out[i] = factor * in[i];  // expect: out-of-bounds warning
}

void upload(double *host, Matrix &m) {
  double *device;
  cudaMalloc(&device, sizeof(double) * m.size());
  cudaMemcpy(device, host, m.size(), cudaMemcpyHostToDevice);  // expect: memcpy-misuse warning
  cudaFree(device);
}
