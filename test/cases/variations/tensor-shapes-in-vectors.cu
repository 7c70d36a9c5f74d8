// A tensor has the sizes in the vector that it is made from.
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>
#include <vector>

__global__ void fillAll(float *y, int n) { // bounds: proved
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n)
    y[i] = 0;
}

torch::Tensor whole(torch::Tensor x, short rows) {
  std::vector<int64_t> shape;
  shape.push_back(rows);
  shape.push_back(6);
  auto y = torch::empty(shape, x.options());
  if (rows > 0)
    fillAll<<<(rows * 6 + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
        y.data_ptr<float>(), rows * 6);
  return y;
}

__global__ void fillMore(float *y, int n) { // bounds: faulty
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n)
    y[i] = 0; // expect: out-of-bounds error
}

torch::Tensor narrowed(torch::Tensor x, short rows) {
  std::vector<int64_t> shape = {rows, 3};
  shape.back() = 2;
  auto y = torch::empty(shape, x.options());
  if (rows > 0)
    fillMore<<<(rows * 3 + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
        y.data_ptr<float>(), rows * 3);
  return y;
}

// The width is a multiple of 4, though the rank is not known.
__global__ void fillFours(float *y, int width) {
  for (int column = 4 * threadIdx.x; column < width; column += 4 * 256)
    *reinterpret_cast<float4 *>(y + size_t(blockIdx.x) * width + column) = float4{};
}

torch::Tensor widened(torch::Tensor x, torch::Tensor weights) {
  std::vector<int64_t> shape = x.sizes().vec();
  shape.back() = weights.size(0) * 4;
  auto y = torch::empty(shape, x.options());
  fillFours<<<y.numel() / y.size(-1), 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      y.data_ptr<float>(), y.size(-1));
  return y;
}
