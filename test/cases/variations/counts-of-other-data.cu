// Grids, guards and arrays that are made for another count than the kernel works to.
#include <cstdlib>
#include <torch/extension.h>
#define GLOBAL (int(blockIdx.x * blockDim.x + threadIdx.x))
#define ROW (int(blockIdx.y * blockDim.y + threadIdx.y))
struct Array { float *data; int size; };

__global__ void clear(float *x, int n) { if (GLOBAL < n) x[GLOBAL] = 0; }
void byOtherArray(const Array &a, const Array &b) {
  clear<<<(a.size + 255) / 256, 256>>>(b.data, b.size); // expect: incomplete-grid warning
}
void byCapacity(int capacity, int used) {
  float *x;
  cudaMalloc(&x, capacity * sizeof(float));
  clear<<<(capacity + 255) / 256, 256>>>(x, min(used, capacity));
  cudaFree(x);
}
void swappedAndCapped(float *x, int n) {
  clear<<<256, min((n + 255) / 256, 65535)>>>(x, n); // expect: launch-limits warning
}
void throughUint3(float *x, int n) {
  const dim3 grid = make_uint3(n / 256, 1, 1); // expect: grid-floor-division warning
  clear<<<grid, 256>>>(x, n);
}

__global__ void oneMore(float *x, int n) { if (GLOBAL <= n) x[GLOBAL] = 0; } // expect: out-of-bounds warning
void plusOneBlock(float *x, int n) { oneMore<<<n / 256 + 1, 256>>>(x, n); }
__global__ void unguarded(float *x) { x[GLOBAL] = 0; } // expect: missing-bounds-check warning
void throughDiv(float *x, int n) {
  const std::div_t parts = std::div(n, 256);
  unguarded<<<parts.quot + (parts.rem != 0), 256>>>(x);
}

__global__ void ignoresRows(float *x, int rows) { x[GLOBAL] = 0; } // expect: missing-bounds-check warning
void byColumns(float *x, int rows, int columns) {
  ignoresRows<<<(rows + 255) / 256 * columns, 256>>>(x, rows);
}

__global__ void onlyRows(float *x, int rows, int pitch) {
  if (ROW < rows) x[ROW * pitch + GLOBAL] = 0; // expect: missing-bounds-check warning
}
void anyShape(dim3 grid, dim3 block, float *x, int rows, int pitch) { onlyRows<<<grid, block>>>(x, rows, pitch); }

__global__ void byBatch(float *x, int length) { if (GLOBAL < length) x[blockIdx.y * length + GLOBAL] = 0; }
void sidesSwapped(at::Tensor x, cudaStream_t stream) {
  at::Tensor out = at::zeros_like(x);
  byBatch<<<dim3(x.size(0), (x.size(1) + 255) / 256), 256, 0, stream>>>(out.data_ptr<float>(), x.size(1)); // expect: incomplete-grid warning
}

__global__ void withTable(const float *angles, float *image, int count, int width, int height) {
  __shared__ float table[512];
  for (int i = threadIdx.y * 64 + threadIdx.x; i < count; i += 256) table[i] = angles[i]; // expect: out-of-bounds warning
  __syncthreads();
  if (GLOBAL < width && ROW < height) image[ROW * width + GLOBAL] = table[0];
}
void project(const float *angles, float *image, int count, int width, int height) {
  withTable<<<dim3((width + 63) / 64, (height + 3) / 4), dim3(64, 4)>>>(angles, image, count, width, height);
}

__global__ void sumsRows(const float *x, float *sums, int rows, int n) {
  if (GLOBAL >= n) return;
  for (int row = 0; row < rows; ++row) {
    const size_t start = row * n; // expect: index-overflow warning
    sums[GLOBAL] += x[start + GLOBAL];
  }
}
void sum(const float *x, float *sums, int rows, int n) { sumsRows<<<(n + 255) / 256, 256>>>(x, sums, rows, n); }
