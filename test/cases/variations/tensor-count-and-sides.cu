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

// The count of a tensor is a multiple of each of its sides.
__global__ void clearRow(float *x, int width) {
  for (int j = threadIdx.x; j < width; j += blockDim.x)
    x[blockIdx.x * (long)width + j] = 0;
}

void clearRows(at::Tensor x) {
  const int width = x.size(-1);
  if (width > 1024)
    return;
  clearRow<<<x.numel() / width, width, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), width);
}
