#include "field.h"
__global__ void copy(float *inner, const float *all, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = all[i];
  inner[i] = value;  // expect: out-of-bounds error
}
void Field::relax() { copy<<<(cells + 255) / 256, 256>>>(inner, all, cells); }
