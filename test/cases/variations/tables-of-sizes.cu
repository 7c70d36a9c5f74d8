// A table that main fills from constants holds no size that a user chooses.
#include <vector>

__global__ void clear(float *x, int n) { x[blockIdx.x * 256 + threadIdx.x] = n; }

int main() {
  const int count = 40;
  std::vector<size_t> sizes(count);
  for (int i = 0; i < count; ++i)
    sizes[i] = 256 * (i + 1);
  for (int i = 0; i < count; ++i) {
    const size_t n = sizes[i];
    float *x;
    cudaMalloc(&x, n * sizeof(float));
    clear<<<(n + 255) / 256, 256>>>(x, n);
    cudaFree(x);
  }
}
