// An index past the end of one row of a local array reaches the next.
#include <hip/hip_runtime.h>

__global__ void storesOn(float *x) {  // bounds: undecided
  int at[2][2] = {{0, 1}, {2, 3}};
  int *flat = at[0];
  flat[2] = 500;
  x[at[1][0]] = 0;
}

__global__ void loadsOn(float *x) {  // bounds: undecided
  const int at[2][2] = {{0, 1}, {2, 500}};
  const int *flat = at[0];
  x[flat[threadIdx.x % 4]] = 0;
}

__global__ void staysInRow(float *x) {  // bounds: proved
  const int at[2][2] = {{0, 1}, {2, 500}};
  x[at[0][threadIdx.x % 2]] = 0;
}

int main() {
  float *x;
  hipMalloc(&x, 100 * sizeof(float));
  storesOn<<<1, 64>>>(x);
  loadsOn<<<1, 64>>>(x);
  staysInRow<<<1, 64>>>(x);
}
