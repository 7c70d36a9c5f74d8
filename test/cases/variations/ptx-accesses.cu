// args: --target=sm_80
// Inline PTX that moves data, with shared addresses that are kept in integers.
#include <cuda_runtime.h>

__device__ void copyAsync(void *to, const void *from, bool isWanted = true) {
  const unsigned address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0;\n"
               "  @p cp.async.cg.shared.global [%1], [%2], %3; }" ::"r"(int(isWanted)),
               "r"(address), "l"(from), "n"(16));
}

__device__ void finishCopies() { asm volatile("cp.async.commit_group; cp.async.wait_group 0;"); }

__global__ void reversesTooEarly(const int4 *in, int4 *out) {
  __shared__ int4 tile[256];
  const unsigned address = __cvta_generic_to_shared(tile);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address + threadIdx.x * 16), // expect: shared-race warning
               "l"(in + threadIdx.x));
  finishCopies();
  out[threadIdx.x] = tile[255 - threadIdx.x];
}

__global__ void reverses(const int4 *in, int4 *out, int n) {
  __shared__ int4 tile[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  copyAsync(&tile[threadIdx.x], in + i, i < n);
  finishCopies();
  __syncthreads();
  if (i < n)
    out[i] = tile[255 - threadIdx.x];
}

__global__ void loadsEveryThread(const float *in, float *out, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  float value;
  asm("ld.global.nc.f32 %0, [%1];" : "=f"(value) : "l"(in + i)); // expect: missing-bounds-check warning
  if (i < n)
    out[i] = value;
}

__global__ void fillsWithZeros(const int4 *in, int4 *out, int n) {
  __shared__ int4 tile[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(unsigned(__cvta_generic_to_shared(
                   &tile[threadIdx.x]))),
               "l"(in + i), "r"(i < n ? 16 : 0));
  finishCopies();
  if (i < n)
    out[i] = tile[threadIdx.x];
}

__device__ unsigned loadMatrix(const void *row) {
  unsigned address, part;
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(address) : "l"(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(part) : "r"(address));
  return part;
}

__global__ void refillsTooEarly(const unsigned *in, unsigned *out, int rounds) {
  __shared__ __align__(16) unsigned tile[256];
  unsigned sum = 0;
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = in[round * 256 + threadIdx.x]; // expect: shared-race warning
    __syncthreads();
    sum += loadMatrix(&tile[threadIdx.x % 8 * 32]);
  }
  out[threadIdx.x] = sum;
}

__device__ int laneOf() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__global__ void gathersTooEarly(const float *in, float *out) {
  __shared__ float parts[8];
  if (laneOf() == 0)
    parts[threadIdx.x / 32] = in[threadIdx.x]; // expect: shared-race warning
  if (threadIdx.x < 8)
    out[threadIdx.x] = parts[threadIdx.x];
}

// What is made of the lane's number in the same statement is not known.
__global__ void goesPastLanes(float *out) {
  __shared__ float parts[32];
  int position;
  asm("mov.u32 %0, %%laneid; add.u32 %0, %0, 1;" : "=r"(position));
  out[threadIdx.x] = parts[position];
}

void launch(const int4 *in, int4 *out, int n) {
  reversesTooEarly<<<1, 256>>>(in, out);
  reverses<<<(n + 255) / 256, 256>>>(in, out, n);
  loadsEveryThread<<<(n + 255) / 256, 256>>>((const float *)in, (float *)out, n);
  fillsWithZeros<<<(n + 255) / 256, 256>>>(in, out, n);
  refillsTooEarly<<<1, 256>>>((const unsigned *)in, (unsigned *)out, n);
  gathersTooEarly<<<1, 256>>>((const float *)in, (float *)out);
  goesPastLanes<<<1, 256>>>((float *)out);
}
