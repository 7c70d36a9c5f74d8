// What another file does to a vector's elements, or to one variable by two names.
#include <hip/hip_runtime.h>
#include <vector>

void growFirst(std::vector<int> &sizes);
void setBoth(int &last, int &first);
#define KERNEL(name) __global__ void name(float *x) { x[blockIdx.x] = 0; }

KERNEL(byLength)  // bounds: proved
KERNEL(byElement)  // bounds: conditional
KERNEL(byTwoVariables)  // bounds: proved
KERNEL(byOneVariable)  // bounds: undecided

int main() {
  float *x;
  hipMalloc(&x, 8 * sizeof(float));
  std::vector<int> sizes{8};
  growFirst(sizes);
  byLength<<<sizes.size(), 64>>>(x);
  byElement<<<sizes[0], 64>>>(x);
  int large, small;
  setBoth(large, small);
  byTwoVariables<<<small, 64>>>(x);
  setBoth(small, small);
  byOneVariable<<<small, 64>>>(x);
}
