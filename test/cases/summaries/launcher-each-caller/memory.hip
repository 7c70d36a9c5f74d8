#include <hip/hip_runtime.h>
float *onDevice(int count) {
  float *data;
  hipMalloc(&data, count * sizeof(float));
  return data;
}
void allocate(float **data, int count) { hipMalloc(data, count * sizeof(float)); }
