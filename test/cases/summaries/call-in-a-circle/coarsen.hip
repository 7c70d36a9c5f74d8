#include <hip/hip_runtime.h>
void smooth(float *x, int n);
void coarsen(float *x, int n) {
  if (n > 1) smooth(x, n / 2);
}
