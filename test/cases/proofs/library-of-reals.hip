// A gap blames the real that a function of the library was given, not the function.
#include <hip/hip_runtime.h>

__global__ void bitsOfData(const float *packed, float *x) { // bounds: undecided
  x[__float_as_int(packed[threadIdx.x])] = 0;
}

__global__ void angle(float *x, float turn) { // bounds: undecided
  x[(int)atanf(turn * threadIdx.x)] = 0;
}
