// Data can hold a mark such as `~0u`, and can use all of its 64 bits. The kernels whose names start
// with `past` overrun for such data, so none of them is proved.
#include <algorithm>
#include <climits>
#include <cooperative_groups.h>
#include <cstdint>
#include <string>
namespace cg = cooperative_groups;

#define KERNEL(name, Type) __global__ void name(float *x, const Type *in)

KERNEL(pastForMark, unsigned) {
  if (in[threadIdx.x] == ~0u)
    x[256] = 0;
}

KERNEL(pastForSignedMark, int) {
  if (in[threadIdx.x] == UINT_MAX)
    x[256] = 0;
}

KERNEL(pastForCase, int) {
  switch (threadIdx.x - 1) {
  case UINT_MAX:
    x[256] = 0; // expect: out-of-bounds error
  }
}

KERNEL(pastForEmptyKey, uint64_t) {
  if (in[threadIdx.x] == UINT64_MAX)
    x[256] = 0;
}

KERNEL(pastForTopBit, uint64_t) {
  if (in[threadIdx.x] & 1ull << 62)
    x[256] = 0;
}

KERNEL(pastByUpperWord, uint64_t) { x[in[threadIdx.x] >> 32] = 0; }

KERNEL(pastByHash, uint64_t) { x[(in[threadIdx.x] * 31 + 7) >> 55] = 0; }

KERNEL(pastForFullMask, uint64_t) {
  if (~in[threadIdx.x] == 0)
    x[256] = 0;
}

// The difference wraps before it is widened, so the test keeps no thread out.
KERNEL(pastByWidening, int) {
  const int64_t left = threadIdx.x - 1;
  if (left >= 0)
    x[left] = 0; // expect: out-of-bounds error
}

KERNEL(pastByClamp, int) {
  x[std::clamp(threadIdx.x - 1, 0u, 256u)] = 0; // expect: missing-bounds-check error
}

// A tile counts within the tile that it is a part of.
KERNEL(pastByInnerTile, int) {
  const auto outer = cg::tiled_partition<64>(cg::this_thread_block());
  const auto inner = cg::tiled_partition<16>(outer);
  x[1024 / inner.meta_group_size()] = 0; // expect: out-of-bounds error
}

KERNEL(byTopByte, uint64_t) { x[in[threadIdx.x] >> 56] = 0; }

KERNEL(butForMark, int) {
  if (const unsigned left = threadIdx.x - 1; left != UINT_MAX)
    x[left] = 0;
}

__global__ void pastForMissingText(float *x, int n) {
  if (threadIdx.x < n)
    x[threadIdx.x] = 0; // expect: out-of-bounds error
}

void run(const unsigned *words, const int *numbers, const uint64_t *keys, const std::string &text) {
  float *x;
  cudaMalloc(&x, 256 * sizeof(float));
  pastForMark<<<1, 256>>>(x, words);
  pastForSignedMark<<<1, 256>>>(x, numbers);
  pastForCase<<<1, 256>>>(x, numbers);
  pastForEmptyKey<<<1, 256>>>(x, keys);
  pastForTopBit<<<1, 256>>>(x, keys);
  pastByUpperWord<<<1, 256>>>(x, keys);
  pastByHash<<<1, 256>>>(x, keys);
  pastForFullMask<<<1, 256>>>(x, keys);
  pastByWidening<<<1, 256>>>(x, numbers);
  pastByClamp<<<1, 256>>>(x, numbers);
  pastByInnerTile<<<1, 256>>>(x, numbers);
  byTopByte<<<1, 256>>>(x, keys);
  butForMark<<<1, 256>>>(x, numbers);
  pastForMissingText<<<1, 256>>>(x + 1, text.find('x') == std::string::npos ? 256 : 255);
  cudaFree(x);
}
