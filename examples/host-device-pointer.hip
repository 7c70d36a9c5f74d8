// The kernel is given a vector's own memory, which the device cannot reach.
#include <hip/hip_runtime.h>
#include <vector>

__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

int main() {
  const int n = 1000;
  std::vector<float> ones(n, 1);
  scale<<<(n + 255) / 256, 256>>>(ones.data(), n); // expect: host-device-pointer error
  return hipDeviceSynchronize() != hipSuccess;
}
