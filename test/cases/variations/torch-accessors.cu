#include <torch/extension.h>
using Matrix = torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits>;

__global__ void unguarded(Matrix out) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  out[blockIdx.y][column] = 0; // expect: missing-bounds-check warning
}
__global__ void guarded(Matrix out) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < out.size(1)) out[blockIdx.y][column] = 0;
}
void clear(torch::Tensor out) {
  const auto view = out.packed_accessor32<float, 2, torch::RestrictPtrTraits>();
  const dim3 grid((out.size(1) + 255) / 256, out.size(0));
  unguarded<<<grid, 256>>>(view);
  guarded<<<grid, 256>>>(view);
  guarded<<<dim3(out.size(1) / 256, out.size(0)), 256>>>(view); // expect: grid-floor-division warning
}
