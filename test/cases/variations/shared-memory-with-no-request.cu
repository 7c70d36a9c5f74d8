// args: --target=sm_80
// A block has 48 KiB unless the program asks for more.
#include <torch/extension.h>

__global__ void reverseRow(float *x, int columns) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    row[i] = x[size_t(blockIdx.x) * columns + i];
  __syncthreads();
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    x[size_t(blockIdx.x) * columns + i] = row[columns - 1 - i];
}

void fixedRows(float *x) {
  reverseRow<<<8, 256, 16384 * sizeof(float)>>>(x, 16384); // expect: launch-limits error
}

void anyRows(torch::Tensor x) {
  const int columns = x.size(1);
  reverseRow<<<x.size(0), 256, columns * sizeof(float), // expect: launch-limits warning
               at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), columns);
}
