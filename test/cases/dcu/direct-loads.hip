#include <hip/hip_fp16.h>
#include <hipcub/hipcub.hpp>
#include <torch/extension.h>
__global__ void whole(const float *x, float *y) {
  float items[4];
  hipcub::LoadDirectBlocked(threadIdx.x, x, items); // expect: missing-bounds-check error error
  hipcub::StoreDirectStriped<64>(threadIdx.x, y, items, 200);
}
__global__ void counted(const float *x, float *y, int n) { // bounds: proved
  float items[4];
  if (n < 0) exit(1);
  hipcub::LoadDirectStriped<64>(threadIdx.x, x, items, n, 0.f);
  items[0] = __hmax_nan(nv_half(items[0]), __hmin_nan(nv_half(items[1]), nv_half(items[2])));
  hipcub::StoreDirectBlocked(threadIdx.x, y, items, n);
}
void run(c10::Device device) {
  if (device.is_meta()) exit(0);
  float *x, *y;
  hipMalloc(&x, 200 * sizeof(float));
  hipMalloc(&y, 200 * sizeof(float));
  whole<<<1, 64>>>(x, y);
  counted<<<1, 64>>>(x, y, 200);
}
