// An allocation or a copy lacks one side of the data, or has another's size.
#include <vector>

__global__ void clearRows(float *x, int rows, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int j = 0; j < width; ++j)
      x[row * width + j] = 0; // expect: out-of-bounds warning
}

void withoutWidth(int rows, int width) {
  float *x;
  cudaMalloc(&x, rows * sizeof(float));
  clearRows<<<(rows + 255) / 256, 256>>>(x, rows, width);
  cudaFree(x);
}

void withoutDepth(int w, int h, int d, const float *host) {
  float *x;
  cudaMalloc(&x, w * h * sizeof(float));
  cudaMemcpy(x, host, w * h * d * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaFree(x);
}

class Table {
public:
  void setUp();
  void allocate();
  void upload();

private:
  int rows, width;
  float *device, *host;
};

void Table::allocate() { cudaMalloc(&device, rows * sizeof(float)); }

void Table::upload() {
  cudaMemcpy(device, host, rows * width * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
}

void withSizeOfOther(int m, int n, int k, const float *hostA, const float *hostB) {
  float *a, *b;
  cudaMalloc(&a, m * k * sizeof(float));
  cudaMalloc(&b, k * n * sizeof(float));
  cudaMemcpy(a, hostA, m * k * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(b, hostB, m * k * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaFree(a);
  cudaFree(b);
}

void withOtherPitch(int w, int h) {
  const std::vector<float> host(w * h);
  const size_t row = w * sizeof(float);
  float *x;
  size_t pitch;
  cudaMallocPitch(&x, &pitch, row, h);
  cudaMemcpy2D(x, pitch, host.data(), row, row, h, cudaMemcpyHostToDevice);
  cudaMemcpy2D(x, pitch, host.data(), pitch, row, h, cudaMemcpyHostToDevice); // expect: memcpy-misuse error
  cudaFree(x);
}

void withOffsetOnWrongEnd(float *host, int n, int skipped) {
  if (skipped <= 0 || skipped >= n)
    return;
  const size_t bytes = (n - skipped) * sizeof(float);
  float *x;
  cudaMalloc(&x, bytes);
  cudaMemcpy(x, host + skipped, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(host, x + skipped, bytes, cudaMemcpyDeviceToHost); // expect: memcpy-misuse error
  cudaFree(x);
}

void withBytesScaledAgain(float *x, const float *host, int n) {
  const size_t bytes = n * sizeof(float);
  cudaMemcpy(x, host, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(x, host, bytes * sizeof(float), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
}
