// The size is in bytes, so only a quarter of the floats arrive.
#include <hip/hip_runtime.h>
#include <vector>

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  std::vector<float> ones(n, 1);
  hipMemcpy(x, ones.data(), n, hipMemcpyHostToDevice); // expect: memcpy-misuse warning
  return hipDeviceSynchronize() != hipSuccess;
}
