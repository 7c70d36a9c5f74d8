// The host shows that it expects more than 32 bits, and loses them in one place.
__global__ void clear(float *x, size_t n) {
  const size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

void byShift(int log) {
  const size_t n = (size_t)(1 << log); // expect: index-overflow warning
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  clear<<<(n + 1023) / 1024, 1024>>>(x, n);
  cudaFree(x);
}

void byWideShift(int log) {
  const size_t n = (size_t)1 << log;
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  clear<<<(n + 1023) / 1024, 1024>>>(x, n);
  cudaFree(x);
}

void byBytesInInt(size_t n) {
  const int bytes = n * sizeof(float); // expect: index-overflow warning
  float *x;
  cudaMalloc(&x, bytes);
  cudaFree(x);
}

__global__ void clearFew(float *x, int n) {
  const size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

void byArgument(size_t rows, size_t width) {
  float *x;
  cudaMalloc(&x, rows * width * sizeof(float));
  clearFew<<<(rows * width + 255) / 256, 256>>>(x, rows * width); // expect: index-overflow warning
  cudaFree(x);
}

void byFill(int w, int h, int d) {
  float *x;
  cudaMalloc(&x, (size_t)w * h * d * sizeof(float));
  cudaMemset(x, 0, (size_t)w * h * d * sizeof(float));
  cudaMemset(x, 0, w * h * d * sizeof(float)); // expect: index-overflow warning
  cudaFree(x);
}

void bySlices(int w, int h, int d, const float *host) {
  const size_t slice = (size_t)w * h * sizeof(float);
  float *x;
  cudaMalloc(&x, slice * d);
  for (int z = 0; z < d; ++z)
    cudaMemcpy(x + z * w * h, host, slice, cudaMemcpyHostToDevice); // expect: index-overflow warning
  cudaFree(x);
}

// A total that a loop adds up in an int is no sign of more.
__global__ void clearLayer(float *x, int inputs, int width) {
  for (int j = 0; j < width; ++j)
    for (int i = 0; i < inputs; ++i)
      x[j * inputs + i] = 0;
}

void byTotalInInt(int inputs, int width, int layers) {
  int total = inputs * width + width;
  for (int layer = 1; layer < layers; ++layer)
    total += width * width + width;
  float *x;
  cudaMalloc(&x, total * sizeof(float));
  clearLayer<<<1, 1>>>(x, inputs, width);
  cudaFree(x);
}
