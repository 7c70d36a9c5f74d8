// Nothing here calls either method. Only one sets the fields, so the other finds what it left.
#include <hip/hip_runtime.h>
__global__ void shift(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i + 1] = 0;  // expect: out-of-bounds error
}
class Line {
public:
  void allocate(int points);
  void advance();
private:
  int n = 0;
  float *x = nullptr;
};
void Line::allocate(int points) {
  n = points;
  hipMalloc(&x, n * sizeof(float));
}
void Line::advance() { shift<<<(n + 255) / 256, 256>>>(x, n); }
