#include <hip/hip_runtime.h>
void clear(float *x);
void step(float *x) { clear(x); }
