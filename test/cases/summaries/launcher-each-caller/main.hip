// The first call gives the kernel the one element more that it needs, and the second does not.
#include <hip/hip_runtime.h>
float *onDevice(int count);
void allocate(float **data, int count);
void differences(const float *in, float *out, int n);
int main() {
  float *out;
  allocate(&out, 1000);
  differences(onDevice(1001), out, 1000);
  differences(onDevice(1000), out, 1000);
}
