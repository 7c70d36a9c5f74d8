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

// The arguments' types are in a missing header.
__global__ void reverse(float *x, Shape shape) {  // bounds: undecided
  __shared__ float tile[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= shape.count) return;
  tile[threadIdx.x] = x[i];
  __syncthreads();  // expect: barrier-divergence warning
  x[i] = tile[255 - threadIdx.x];
}
__global__ void clear(float *x, View<float, 2> view) {  // bounds: faulty
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > view.count) return;
  x[i] = 0;  // expect: out-of-bounds warning
}
__global__ void ignoreView(View<float, 2> view) { view[threadIdx.x][0] = 1; }  // bounds: undecided
