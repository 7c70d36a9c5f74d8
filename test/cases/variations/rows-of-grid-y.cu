// args: --target=sm_70
// The first side of a tensor counts items, where the last ones are an image's.
#include <torch/extension.h>

__global__ void table(float *x, int rows, int columns) {
  const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  if (row < rows && column < columns)
    x[size_t(row) * columns + column] = 0;
}
int piecesOf(int count, int piece) { return (count + piece - 1) / piece; }

void pairs(at::Tensor a, at::Tensor b, float *x) {
  const dim3 grid(piecesOf(a.size(0), 16), piecesOf(b.size(0), 16)); // expect: launch-limits warning
  table<<<grid, dim3(16, 16)>>>(x, b.size(0), a.size(0));
}
void image(at::Tensor a, float *x) {
  const dim3 grid(piecesOf(a.size(3), 16), piecesOf(a.size(2), 16)); // expect: launch-limits note
  table<<<grid, dim3(16, 16)>>>(x, a.size(2), a.size(3));
}
