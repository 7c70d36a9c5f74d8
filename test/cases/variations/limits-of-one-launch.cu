// args: --target=sm_80
// Each limit that a launch can pass is reported by itself.
#include <cuda_runtime.h>

#include <algorithm>

__global__ void clear(float *x, int rows, int planes) {
  x[(size_t(blockIdx.z) * rows + blockIdx.y) * 256 + threadIdx.x] = 0;
}

void byRowsAndPlanes(float *x, int rows, int planes) {
  clear<<<dim3(1, rows, planes), 256>>>(x, rows, planes); // expect: launch-limits warning
}

__global__ void clearBatch(float *x, int length, int batch) {
  const size_t item = blockIdx.x * blockDim.z + threadIdx.z;
  for (int i = threadIdx.x; item < batch && i < length; i += blockDim.x)
    x[item * length + i] = 0;
}

void withRestAlongZ(float *x, int length, int batch) {
  const int columns = std::min(length, 1024), items = 1024 / columns;
  clearBatch<<<(batch + items - 1) / items, dim3(columns, 1, items)>>>(x, length, batch); // expect: launch-limits warning
}

void withCappedRest(float *x, int length, int batch) {
  const int columns = std::min(length, 1024), items = std::min(64, 1024 / columns);
  clearBatch<<<(batch + items - 1) / items, dim3(columns, 1, items)>>>(x, length, batch);
}
