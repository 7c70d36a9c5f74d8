#include <hip/hip_runtime.h>
#include <vector>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__constant__ float weights[9];

__global__ void swappedLimits(float *a, int w, int h) {
  int x = GID, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < h && y < w) a[y * w + x] = 0; // expect: out-of-bounds error
}
__global__ void flatIndex(const float *in, float *out, int w, int h) {
  int i = GID;
  if (i < w * h) out[i % w * h + i / w] = in[i];
}
__global__ void otherCount(float *small, int n, int m) { int i = GID; if (i < n) small[i] = m; } // expect: out-of-bounds warning
__global__ void vectorTail(float *x, int n) {
  int i = 4 * GID;
  if (i < n) *reinterpret_cast<float4 *>(x + i) = make_float4(0, 0, 0, 0); // expect: out-of-bounds error
}
__global__ void halo(const float *in, float *out, int n) {
  __shared__ float tile[256 + 2];
  int i = GID, t = threadIdx.x + 1;
  tile[t] = i < n ? in[i] : 0;
  if (threadIdx.x == 0) tile[0] = i > 0 ? in[i - 1] : 0;
  if (threadIdx.x == 255) tile[257] = i + 1 < n ? in[i + 1] : 0;
  __syncthreads();
  if (i < n) out[i] = tile[t - 1] + tile[t + 1];
}
__global__ void localArray(float *x) {
  float window[4];
  for (int k = 0; k <= 4; ++k) window[k] = x[k]; // expect: out-of-bounds error
  x[0] = window[1];
}
__global__ void constantArray(float *x) {
  for (int k = 0; k < 10; ++k) x[0] += weights[k]; // expect: out-of-bounds error
}
__global__ void maskedBin(const int *v, int *out) {
  __shared__ int bins[128];
  atomicAdd(&bins[v[threadIdx.x] & 255], 1); // expect: out-of-bounds error
}
__global__ void anyBin(const int *v, int *out) {
  __shared__ int bins[128];
  atomicAdd(&bins[v[threadIdx.x]], 1);
}
__global__ void dynamicShared(float *x) {
  extern __shared__ float scratch[];
  scratch[threadIdx.x] = x[threadIdx.x]; // expect: out-of-bounds error
}
__global__ void fixedGrid(float *x, int n) { x[GID] = n; } // expect: missing-bounds-check warning
__global__ void localAtomic() { float own[15] = {}; atomicAdd(&own[threadIdx.x], 1.0f); } // expect: out-of-bounds error
__global__ void perBlock(float *sums) { if (threadIdx.x == 0) sums[blockIdx.x] = 0; }
__global__ void window(const float *in, float *out, int n, int taps) {
  int i = GID;
  if (i < n) for (int k = 0; k < taps; ++k) out[i] += in[i + k];
}
__global__ void inChunks(float *x, int count) { if (GID < count) x[GID] = 0; }

template <typename T> struct DeviceArray {
  T *items;
  explicit DeviceArray(int count) { hipMalloc(reinterpret_cast<void **>(&items), count * sizeof(T)); }
  ~DeviceArray() { hipFree(items); }
};

void images(int w, int h) {
  DeviceArray<float> a(w * h), b(w * h);
  swappedLimits<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(a.items, w, h);
  flatIndex<<<(w * h + 63) / 64, 64>>>(a.items, b.items, w, h);
}
void vectors(int n, int m, int taps) {
  DeviceArray<float> x(n), y(n), small(m), padded(n + taps - 1), sums((n + 255) / 256);
  DeviceArray<int> v(256);
  const int blocks = (n + 255) / 256;
  otherCount<<<blocks, 256>>>(small.items, n, m);
  vectorTail<<<(n + 1023) / 1024, 256>>>(x.items, n);
  halo<<<blocks, 256>>>(x.items, y.items, n);
  localArray<<<1, 1>>>(x.items);
  constantArray<<<1, 1>>>(x.items);
  maskedBin<<<1, 256>>>(v.items, v.items);
  anyBin<<<1, 256>>>(v.items, v.items);
  dynamicShared<<<1, 64, 64>>>(x.items);
  fixedGrid<<<3, 64>>>(x.items, n);
  localAtomic<<<1, 64>>>();
  perBlock<<<blocks, 256>>>(sums.items);
  window<<<blocks, 256>>>(padded.items, y.items, n, taps);
  for (int first = 0; first < n; first += 512)
    inChunks<<<2, 256>>>(x.items + first, std::min(512, n - first));
}
