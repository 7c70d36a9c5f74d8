// A kernel that sees to an odd length expects one, and a word is a vector in a buffer of bytes.
#include <hip/hip_runtime.h>

__global__ void sumsPairsAndATail(const float *x, float *sums, int length) {
  const float *row = x + blockIdx.x * length;
  int first = 2 * threadIdx.x;
  float sum = 0;
  if (first + 1 < length) {
    float2 pair = *reinterpret_cast<const float2 *>(row + first); // expect: misaligned-access warning
    sum = pair.x + pair.y;
  } else if (first < length) {
    sum = row[first];
  }
  atomicAdd(&sums[blockIdx.x], sum);
}

__global__ void sumsOnlyPairs(const float *x, float *sums, int length) {
  if (2 * threadIdx.x < length) {
    float2 pair = reinterpret_cast<const float2 *>(x + blockIdx.x * length)[threadIdx.x];
    atomicAdd(&sums[blockIdx.x], pair.x + pair.y);
  }
}

__global__ void readsPixelsAsWords(const unsigned char *rgb, unsigned *words) {
  words[threadIdx.x] = *reinterpret_cast<const unsigned *>(rgb + 3 * threadIdx.x); // expect: misaligned-access warning
}
