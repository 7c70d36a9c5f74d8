#include <hip/hip_runtime.h>
#include <chrono>
void step(float *x);
int main() {
  float *x;
  hipMalloc(&x, 256 * sizeof(float));
  auto start = std::chrono::steady_clock::now();
  step(x);
  auto end = std::chrono::steady_clock::now();  // expect: async-timing warning
  return (end - start).count();
}
