// PyTorch orders the uses of a tensor on its current stream.
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void twice(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

void onTheNullStream(torch::Tensor x) {
  int n = x.numel();
  twice<<<(n + 255) / 256, 256>>>(x.data_ptr<float>(), n); // expect: stream-race warning
}

void onTheCurrentStream(torch::Tensor x) {
  int n = x.numel();
  twice<<<(n + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), n);
}

void betweenTwoWaits(torch::Tensor x) {
  int n = x.numel();
  cudaDeviceSynchronize();
  twice<<<(n + 255) / 256, 256>>>(x.data_ptr<float>(), n);
  cudaDeviceSynchronize();
}

void onAStreamOfItsOwn(torch::Tensor x) {
  int n = x.numel();
  cudaStream_t own;
  cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  twice<<<(n + 255) / 256, 256, 0, own>>>(x.data_ptr<float>(), n); // expect: stream-race warning
}

void onAStreamThatWaits(torch::Tensor x, cudaEvent_t isReady) {
  int n = x.numel();
  cudaStream_t own;
  cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  cudaStreamWaitEvent(own, isReady, 0);
  twice<<<(n + 255) / 256, 256, 0, own>>>(x.data_ptr<float>(), n);
  cudaStreamSynchronize(own);
}

void asksForTheCurrentStreamTwice(torch::Tensor x) {
  twice<<<1, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), x.numel());
  twice<<<1, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), x.numel());
}

void namesTheDefaultStream(std::vector<torch::Tensor> all) {
  auto stream = at::cuda::getDefaultCUDAStream();
  twice<<<1, 256, 0, stream>>>(all[0].data_ptr<float>(), 256); // expect: stream-race warning
}

void clearsOnTheNullStream(torch::Tensor x) {
  cudaMemset(x.data_ptr<float>(), 0, x.numel() * sizeof(float)); // expect: stream-race warning
}

void forgetsToPassTheStream(float *x) {
  cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  twice<<<1, 256>>>(x, 256); // expect: stream-race warning
}
