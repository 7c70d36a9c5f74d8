// The arguments of a constructor that does not compile are a list with no type.
#include <hip/hip_runtime.h>
#include <vector>

__global__ void clear(float *x) { x[threadIdx.x] = 0; }  // bounds: conditional

int main() {
  std::vector<MissingSettings> settings(4);
  float *x;
  hipMalloc(&x, 64 * sizeof(float));
  clear<<<1, 64>>>(x);
  return hipGetLastError();
}
