// An empty tensor holds what the allocator's last user left.
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void addsToEmpty(float *total) {
  atomicAdd(total, threadIdx.x); // expect: uninitialized-read warning
}
__global__ void addsToCleared(float *total) { atomicAdd(total, threadIdx.x); }

torch::Tensor fromEmpty(torch::Tensor x) {
  auto total = torch::empty({1}, x.options());
  addsToEmpty<<<1, 256, 0, at::cuda::getCurrentCUDAStream()>>>(total.data_ptr<float>());
  return total;
}

torch::Tensor fromZeros(torch::Tensor x) {
  auto total = torch::zeros({1}, x.options());
  addsToCleared<<<1, 256, 0, at::cuda::getCurrentCUDAStream()>>>(total.data_ptr<float>());
  return total;
}

torch::Tensor clearedByAMethod(torch::Tensor x) {
  auto total = torch::empty({1}, x.options());
  float *cell = total.data_ptr<float>();
  total.zero_();
  addsToCleared<<<1, 256, 0, at::cuda::getCurrentCUDAStream()>>>(cell);
  return total;
}

torch::Tensor clearedAsBytes(torch::Tensor x) {
  auto total = torch::empty({1}, x.options());
  auto stream = at::cuda::getCurrentCUDAStream();
  cudaMemsetAsync(total.data_ptr(), 0, sizeof(float), stream);
  addsToCleared<<<1, 256, 0, stream>>>(total.data_ptr<float>());
  return total;
}
