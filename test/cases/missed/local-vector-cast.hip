#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
__global__ void widen(const half *in, float *out) {
  half four[4];
  *reinterpret_cast<float4 *>(four) = reinterpret_cast<const float4 *>(in)[threadIdx.x];  // expect: out-of-bounds error
  out[threadIdx.x] = __half2float(four[0]);
}
void run(const half *in, float *out) { widen<<<1, 64>>>(in, out); }
