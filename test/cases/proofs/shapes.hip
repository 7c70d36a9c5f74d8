// Each kernel is in bounds for every size that the host lets through.
#include <hip/hip_runtime.h>
#include <cassert>

__global__ void permute(const float *in, float *out, int n, int c, int h, int w) {  // bounds: proved
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n * c * h * w; i += gridDim.x * blockDim.x) {
    const int x = i % w, y = i / w % h, channel = i / w / h % c, image = i / w / h / c;
    out[((image * h + y) * w + x) * c + channel] = in[i];
  }
}

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {  // bounds: proved
  __shared__ float left[16][16], right[16][16];
  const int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int tile = 0; tile < (k + 15) / 16; ++tile) {
    const int across = tile * 16 + threadIdx.x, down = tile * 16 + threadIdx.y;
    left[threadIdx.y][threadIdx.x] = row < m && across < k ? a[row * k + across] : 0;
    right[threadIdx.y][threadIdx.x] = down < k && column < n ? b[down * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += left[threadIdx.y][i] * right[i][threadIdx.x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

__global__ void inFours(float *x, int n) {  // bounds: proved
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 4) return;  // expect: grid-floor-division error
  float part[4];
  *reinterpret_cast<float4 *>(part) = reinterpret_cast<float4 *>(x)[i];
  for (float &one : part) one *= 2;
  memcpy(x + 4 * i, part, sizeof part);
}

__global__ void clamped(const float *in, float *out, int n) {  // bounds: proved
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int d = -3; d <= 3; ++d) out[i] += in[min(max(i + d, 0), n - 1)];
}

__global__ void takeTurns(float *x) {  // bounds: proved
  __shared__ float first[256], second[256];
  float *from = first, *to = second;
  from[threadIdx.x] = x[threadIdx.x];
  for (int round = 0; round < 100; ++round) {
    __syncthreads();
    to[threadIdx.x] = from[255 - threadIdx.x];
    float *kept = from;
    from = to;
    to = kept;
  }
}

__global__ void twoSteps(float *x, int n) {  // bounds: proved
  int i = threadIdx.x;
  while (i + 64 < n) {
    x[i] = 0;
    i += 64;
    x[i] = 1;
    i += 64;
  }
}

__global__ void compact(const float *x, float *out) {  // bounds: proved
  float kept[40];
  int count = 0;
  for (int i = 0; i < 40; ++i)
    if (x[i] > 0) kept[count++] = x[i];
  out[threadIdx.x] = kept[0];
}

__global__ void asserted(const int *at, float *x, int n) {  // bounds: proved
  const int i = at[threadIdx.x];
  assert(i >= 0 && i < n);
  x[i] = 0;
}

__global__ void assumed(const int *at, float *x, int n) {  // bounds: proved
  const int i = at[threadIdx.x];
  __builtin_assume(i >= 0 && i < n);
  x[i] = 0;
}

__global__ void histogram(const unsigned char *bytes, int *counts) {  // bounds: proved
  atomicAdd(&counts[bytes[threadIdx.x]], 1);
}

__device__ const int Neighbours[] = {3, 0, 1, 2};
__global__ void throughTables(const unsigned *keys, float *x) {  // bounds: proved
  const int reversed[8] = {0, 4, 2, 6, 1, 5, 3, 7};
  x[reversed[threadIdx.x % 8] + Neighbours[threadIdx.x % 4]] = 0;
  unsigned key = keys[0];
  for (int round = 0; round < 10; ++round) key = (key << 3) ^ keys[key >> 24];
}

__global__ void lastTile(float *x, int n) {  // bounds: proved
  const int start = blockIdx.x * 64, lane = threadIdx.x, length = fminf(n - start, 64);
  if (lane < length) x[start + lane] = 0;
}

template <typename T> T *allocate(size_t count) {
  T *data;
  hipMalloc(&data, count * sizeof(T));
  return data;
}

void run(int n, int c, int h, int w) {
  const int all = n * c * h * w;
  permute<<<120, 256>>>(allocate<float>(all), allocate<float>(all), n, c, h, w);
  multiply<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(
      allocate<float>(h * c), allocate<float>(c * w), allocate<float>(h * w), h, w, c);
  inFours<<<(n + 1023) / 1024, 256>>>(allocate<float>(n), n);
  clamped<<<(n + 255) / 256, 256>>>(allocate<float>(n), allocate<float>(n), n);
  takeTurns<<<1, 256>>>(allocate<float>(256));
  twoSteps<<<1, 64>>>(allocate<float>(n), n);
  compact<<<1, 64>>>(allocate<float>(40), allocate<float>(64));
  asserted<<<1, 64>>>(allocate<int>(64), allocate<float>(n), n);
  assumed<<<1, 64>>>(allocate<int>(64), allocate<float>(n), n);
  lastTile<<<(n + 63) / 64, 64>>>(allocate<float>(n), n);
  histogram<<<1, 64>>>(allocate<unsigned char>(64), allocate<int>(256));
  throughTables<<<1, 64>>>(allocate<unsigned>(256), allocate<float>(11));
}
