// threadIdx.x picks the row, so neighbouring lanes are a whole row apart.
#include <hip/hip_runtime.h>

__global__ void brighten(float *x, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n)
    x[row * n + column] += 1; // expect: uncoalesced-access warning
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * n * sizeof(float));
  hipMemset(x, 0, n * n * sizeof(float));
  brighten<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(x, n);
  return hipDeviceSynchronize() != hipSuccess;
}
