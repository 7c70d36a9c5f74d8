// Fills and copies that miss most of their buffer, and parts that only look like that.
#include <hip/hip_runtime.h>

void fillsThePointer() {
  float *sum;
  hipMalloc(&sum, sizeof(float));
  hipMemset(&sum, 0, sizeof(float)); // expect: memcpy-misuse error
}

void measuresThePointer(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, sizeof(x)); // expect: memcpy-misuse warning
}

void measuresAnArray() {
  float values[2] = {1, 2};
  float *x;
  hipMalloc(&x, 1024);
  hipMemcpy(x, values, sizeof(values), hipMemcpyHostToDevice);
}

void copiesInFourParts(const float *input, int n) {
  float *x;
  hipMalloc(&x, n * 16);
  for (int part = 0; part < 4; ++part)
    hipMemcpy(x + part * n, input + part * n, n * 4, hipMemcpyHostToDevice);
}
