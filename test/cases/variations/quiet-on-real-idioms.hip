// Correct programs of kinds that are easy to mistake for faulty ones.
#include <hip/hip_runtime.h>
#include <hipcub/hipcub.hpp>
#include <thrust/device_vector.h>
#include <ctime>
#include <typeinfo>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void countsDown(const int *keys, int *out, unsigned rounds) {
  for (unsigned r = rounds - 1; r > 0; --r) out[threadIdx.x] ^= keys[r];
}
__global__ void toTerminator(int *out) {
  __shared__ char text[64];
  for (const char *p = text; *p; ++p) out[threadIdx.x] += 1;
}
struct Scratch : hipcub::BlockReduce<int, 64>::TempStorage {};
__global__ void inLibraryStorage() {
  __shared__ Scratch scratch;
  reinterpret_cast<int *>(&scratch)[threadIdx.x] = 0;
}
__global__ void looseDataTest(const int *keys, int *table) {
  int key = keys[threadIdx.x];
  if (key >= 0 && key < 1 << 20) atomicAdd(&table[key], 1);
}
__global__ void sharedWord(const unsigned *bits, int *out) { atomicAdd(out, bits[GID / 1024]); }
__global__ void partialQuad(const char *in, int *out, int width) { if (4 * GID < width) out[GID] = in[4 * GID]; }
__global__ void fixedTile(float *x) { x[GID] = 0; }
__global__ void nothing() {}
__global__ void byChannel(float *x, int plane, int n) {
  int i = GID;
  if (i >= n) return;
  if (i / plane % 2) x[i] = sinf(x[i]);
  else x[i] = cosf(x[i]);
}
__global__ void insideTile(float *x) {
  int at = threadIdx.y * 16 + threadIdx.x;
  if (threadIdx.x > 1 && threadIdx.x < 14 && threadIdx.y > 1) x[at] = sinf(x[at]);
  else x[at] = cosf(x[at]);
}
__global__ void sameRecord(const float4 *in) { __shared__ float4 copy[64]; copy[threadIdx.x] = in[threadIdx.x]; }
__global__ void shortRows(float4 *x, int n) { x[threadIdx.x * n + threadIdx.y] = make_float4(0, 0, 0, 0); }
__global__ void bigScratch() { extern __shared__ int scratch[]; scratch[threadIdx.x] = 0; }

template <typename Real> void upload(const void *host) {
  Real *device;
  hipMalloc(&device, 16 * sizeof(Real));
  if (typeid(Real) == typeid(double)) hipMemcpy(device, host, 16 * sizeof(double), hipMemcpyHostToDevice);
}
void inGroups(void *host, int rows, int width) {
  float *device;
  hipMalloc(&device, rows * (width / 4) * 4 * sizeof(float));
  hipMemcpy(host, device, rows * width * sizeof(float), hipMemcpyDeviceToHost);
}
struct Packed { float scale; unsigned char nibbles[128]; };
__global__ void unpack(const void *packed, float *out) {
  const Packed &group = static_cast<const Packed *>(packed)[blockIdx.x];
  out[blockIdx.x * 256 + threadIdx.x] = group.scale * group.nibbles[threadIdx.x / 2];
}
void unpackAll(const void *packed, float *out, int count) { unpack<<<count / 256, 256>>>(packed, out); }
template <typename Real> void neverInstantiated(const void *host) {
  Real *device;
  hipMalloc(&device, 16 * sizeof(Real));
  hipMemcpy(device, host, 16 * sizeof(double), hipMemcpyHostToDevice);
}
__global__ void perItem(double *items) { items[blockIdx.x] = 0; }
void lastShare(double *items, int count) { perItem<<<count / 8 + count % 8, 64>>>(items); }
__global__ void countsInInt(char *text, int n) { for (int i = GID; i < n; i += 4096) text[i] = 0; }
void narrowedOnHost(size_t length) {
  char *text;
  hipMalloc(&text, length);
  countsInInt<<<(length + 255) / 256, 256>>>(text, int(length));
}
long launchCost() {
  clock_t start = clock();
  nothing<<<1, 1>>>();
  return clock() - start;
}
void run(int *any, float *x, float4 *quads, const char *bytes, int n, int plane, int tile) {
  int *keys, *table;
  float *sized;
  hipMalloc(&keys, 64 * sizeof(int));
  hipMalloc(&table, 2048 * sizeof(int));
  hipMalloc(&sized, tile * sizeof(float));
  countsDown<<<1, 64>>>(keys, any, 10);
  toTerminator<<<1, 64>>>(any);
  inLibraryStorage<<<1, 64>>>();
  looseDataTest<<<1, 64>>>(keys, table);
  sharedWord<<<(n + 255) / 256, 256>>>((unsigned *)x, any);
  partialQuad<<<(n / 4 + 64) / 64, 64>>>(bytes, any, n);
  fixedTile<<<16, 256>>>(sized);
  byChannel<<<(n + 255) / 256, 256>>>(x, plane, n);
  insideTile<<<1, dim3(16, 16)>>>(x);
  sameRecord<<<1, dim3(64, 4)>>>(quads);
  shortRows<<<1, dim3(8, 8)>>>(quads, n);
  thrust::device_vector<float> vector(4096);
  fixedTile<<<16, 256>>>(thrust::raw_pointer_cast(&vector[0]));
  if (hipFuncSetAttribute((const void *)bigScratch, hipFuncAttributeMaxDynamicSharedMemorySize, 60000) == hipSuccess)
    bigScratch<<<1, 64, 60000>>>();
  upload<float>(x);
}
