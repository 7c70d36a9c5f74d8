#include <hip/hip_runtime.h>
#include <cstdint>

#define THREADS 256
#define WAVE 64
#define STAGE 1024

__global__ void __launch_bounds__(THREADS) pickedDots(const float* __restrict__ bank, const float* __restrict__ input,
                                                      const int32_t* __restrict__ picks, float* __restrict__ result,
                                                      int bankRows, int pickCount, int depth) {
  const int t = threadIdx.x, lane = t & (WAVE - 1), wave = t >> 6;
  const int item = blockIdx.x;
  const int perWave = (pickCount + 3) / 4;
  __shared__ float staged[STAGE];

  for (int round = 0; round < perWave; ++round) {
    const int slot = wave * perWave + round;
    if (slot >= pickCount) break;
    const int row = picks[(size_t)item * pickCount + slot];
    if (row < 0 || row >= bankRows) continue;

    float sum = 0;
    for (int from = 0; from < depth; from += STAGE) {
      __syncthreads();  // expect: barrier-divergence warning
      for (int k = t; k < STAGE; k += THREADS) staged[k] = from + k < depth ? input[from + k] : 0.f;
      __syncthreads();
      for (int k = lane; k < STAGE && from + k < depth; k += WAVE) sum += staged[k] * bank[(size_t)row * depth + from + k];
    }
    for (int d = WAVE / 2; d > 0; d >>= 1) sum += __shfl_xor(sum, d, WAVE);
    if (lane == 0) result[(size_t)item * pickCount + slot] = sum;
  }
}

extern "C" int startPickedDots(const void* bank, const void* input, const void* picks, void* result, int items,
                               int bankRows, int pickCount, int depth, void* stream) {
  hipLaunchKernelGGL(pickedDots, dim3(items), dim3(THREADS), 0, (hipStream_t)stream, (const float*)bank,
                     (const float*)input, (const int32_t*)picks, (float*)result, bankRows, pickCount, depth);
  return hipGetLastError();
}
