// A witness gives a tensor as many elements as its sides make.
#include <torch/extension.h>

__global__ void differences(const float *x, float *y, size_t columns, size_t count) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  const size_t column = i % columns;
  y[i] = column == 0 ? 0 : x[i] - x[i - 1];
  y[i] += column == columns - 1 ? 0 : x[i] - x[i + 1];
}

void run(torch::Tensor x, torch::Tensor y) {
  const size_t count = x.numel();
  const size_t columns = x.size(1);
  differences<<<(count + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      x.data_ptr<float>(), y.data_ptr<float>(), columns, count);
}
