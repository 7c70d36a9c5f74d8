#include <hip/hip_runtime.h>

__global__ void rankInWave(const int *flags, int *ranks) {
  const unsigned long long votes = __ballot(flags[threadIdx.x]);
  ranks[threadIdx.x] = __popc(static_cast<unsigned>(votes)) + __popc(static_cast<unsigned>(votes >> 32));
}
void rank(const int *flags, int *ranks) { rankInWave<<<1, 64>>>(flags, ranks); }

__global__ void spread(const float *from, float *to) {
  if (threadIdx.x % 2 == 0)
    to[threadIdx.x] = from[threadIdx.x / 2];
  else
    to[threadIdx.x] = 0;
}
void upsample(const float *from, float *to) { spread<<<1, 256>>>(from, to); }

// The first guard is looser than the second, which the grid is made for.
__global__ void clearCells(float *cells, int rows, int columns) {
  const int row = blockIdx.x * 32 + threadIdx.x, column = blockIdx.y * 32 + threadIdx.y;
  if (row >= rows * columns)
    return;
  if (row >= rows || column >= columns)
    return;
  cells[column * rows + row] = 0;
}
void clear(float *cells, int rows, int columns) {
  clearCells<<<dim3((rows + 31) / 32, (columns + 31) / 32), dim3(32, 32)>>>(cells, rows, columns);
}

// The first block of a scan has nothing to add.
__global__ void addCarry(int *x, const int *carries, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  if (blockIdx.x > 0 && first < n)
    for (int i = 0; i < 4 && first + i < n; ++i)
      x[first + i] += carries[blockIdx.x - 1];
}
void carry(int *x, const int *carries, int n) { addCarry<<<(n + 1023) / 1024, 256>>>(x, carries, n); }

__global__ void widen(int *to) {
  short value = threadIdx.x;
  to[threadIdx.x] = *reinterpret_cast<int *>(&value); // expect: out-of-bounds error
}
void readWider(int *to) { widen<<<1, 64>>>(to); }
