#include <hip/hip_runtime.h>
#include "absent/checks.h" // status: partial
__global__ void bare(int *x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
__global__ void loopMacro(int *x, int n) { ABSENT_LOOP(i, n) { x[i] = 0; } }
__global__ void guardMacro(int *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ABSENT_RETURN_UNLESS(i < n);
  x[i] = 0;
}
__global__ void unguarded(int *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; } // expect: missing-bounds-check error
int roundedElsewhere(int n);
void requireElsewhere(bool condition);
void unknownCheck(int *x, int n) { absent::require(n % 64 == 0); bare<<<n / 64, 64>>>(x); }
void unknownMacro(int *x, int n) { REQUIRE_MULTIPLE(n, 64); bare<<<n / 64, 64>>>(x); }
void declaredCheck(int *x, int n) { requireElsewhere(n % 64 == 0); bare<<<n / 64, 64>>>(x); }
void declaredRounding(int *x, int n) { bare<<<roundedElsewhere(n) / 64, 64>>>(x); }
void run(int n) {
  int *x;
  ABSENT_CHECK(hipMalloc(&x, n * sizeof(int)));
  loopMacro<<<(n + 63) / 64, 64>>>(x, n);
  guardMacro<<<(n + 63) / 64, 64>>>(x, n);
  unguarded<<<(n + 63) / 64, 64>>>(x);
}
