#include <hip/hip_runtime.h>

void addUp(float *fresh, float *cleared);

int main() {
  float *fresh, *cleared;
  hipMalloc(&fresh, sizeof(float));
  hipMalloc(&cleared, sizeof(float));
  hipMemset(cleared, 0, sizeof(float));
  addUp(fresh, cleared);
}
