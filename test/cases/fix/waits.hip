// A wait has to land before the reading, compile in every configuration, and harm nothing.
#include <hip/hip_runtime.h>
#include <ctime>
#define ATOMIC _Pragma("omp atomic")
__global__ void step(float *x) { x[threadIdx.x] += 1; }
__global__ void polls(volatile int *flag) { while (*flag == 0) {} }

long unbraced(float *x, bool measures) {
  long time = 0, start = clock();
  step<<<1, 64>>>(x);
  if (measures)
    time = clock() - start; // expect: async-timing warning
  return time;
}
long afterAWarmUp(float *x) {
  step<<<1, 64>>>(x);
  long start = clock();
  step<<<1, 64>>>(x);
  return clock() - start; // expect: async-timing warning
}
void underAMacro(float *x, long *total) {
  long start = clock();
  step<<<1, 64>>>(x);
  ATOMIC
  *total += clock() - start; // expect: async-timing warning
}
void underAHiddenPragma(float *x, long *total) {
  long start = clock();
  step<<<1, 64>>>(x);
#ifdef _OPENMP
#pragma omp atomic
#endif
  *total += clock() - start; // expect: async-timing warning
}
long checkedLater(float *x) {
  long start = clock();
  step<<<1, 64>>>(x);
  long stop = clock(); // expect: async-timing warning
  return hipGetLastError() == hipSuccess ? stop - start : -1;
}
long releasedLater() {
  int *flag;
  hipHostMalloc(&flag, sizeof(int));
  long start = clock();
  polls<<<1, 64>>>(flag);
  long stop = clock(); // expect: async-timing warning
  *flag = 1;
  return stop - start;
}
