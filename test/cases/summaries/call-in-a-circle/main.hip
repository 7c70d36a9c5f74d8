#include <hip/hip_runtime.h>
void coarsen(float *x, int n);
int main(int, char **argv) {
  float *x;
  int n = atoi(argv[1]);
  hipMalloc(&x, n * sizeof(float));
  coarsen(x, n);
}
