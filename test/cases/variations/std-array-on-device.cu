// A std::array in a kernel is indexed as a plain array is.
#include <array>
#include <cuda_runtime.h>

__global__ void transposes(float *out) { // bounds: conditional
  __shared__ float cells[256];
  auto &tile = *reinterpret_cast<std::array<std::array<float, 16>, 16> *>(cells);
  tile[threadIdx.x / 16][threadIdx.x % 16] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 16][15 - threadIdx.x % 16];
}

__global__ void reverses(float *out) {
  __shared__ std::array<float, 256> row;
  row[threadIdx.x] = 1; // expect: shared-race warning
  out[threadIdx.x] = row[255 - threadIdx.x];
}

__global__ void overrunsShared(float *out) { // bounds: faulty
  __shared__ std::array<float, 128> row;
  row[threadIdx.x] = 1; // expect: out-of-bounds error
}

__global__ void overrunsLocal(float *out) { // bounds: faulty
  std::array<float, 4> own{};
  own[threadIdx.x % 5] = 1; // expect: out-of-bounds error
  out[threadIdx.x] = own[0];
}

__global__ void looksUp(float *out, const int *keys) { // bounds: undecided
  const std::array<float, 4> table{1, 2, 3, 4};
  out[threadIdx.x] = table[keys[threadIdx.x]];
}

__global__ void looksUpInArgument(float *out, const int *keys, std::array<float, 4> table) { // bounds: undecided
  out[threadIdx.x] = table.data()[keys[threadIdx.x]];
}

void run(float *out, const int *keys) {
  transposes<<<1, 256>>>(out);
  reverses<<<1, 256>>>(out);
  overrunsShared<<<1, 256>>>(out);
  overrunsLocal<<<1, 256>>>(out);
  looksUp<<<1, 256>>>(out, keys);
  looksUpInArgument<<<1, 256>>>(out, keys, {});
}
