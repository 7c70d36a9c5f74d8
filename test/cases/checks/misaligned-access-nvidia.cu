// args: --target=sm_80
// An NVIDIA device faults on an access that a DCU carries out.

__global__ void offByOne(const float *x, float2 *y) {
  y[threadIdx.x] = reinterpret_cast<const float2 *>(x + 1)[threadIdx.x]; // expect: misaligned-access error
}
void odd(const float *x, float2 *y) { offByOne<<<1, 64>>>(x, y); }

__global__ void offByTwo(const float *x, float2 *y) {
  y[threadIdx.x] = reinterpret_cast<const float2 *>(x + 2)[threadIdx.x];
}
void even(const float *x, float2 *y) { offByTwo<<<1, 64>>>(x, y); }
