// Finds out whether a device can run what the compiler builds.
#include "runtime.h"

__global__ void answer() {}
auto dcu_kernel() { return &answer; }

int main() {
  dcu_harness::limitTime(60);
  dcu_harness::openDevice();
  DCU_TRY(LaunchKernel, (const void *)dcu_kernel(), dim3(1), dim3(1), nullptr, 0, nullptr);
  dcu_harness::check(DCU_API(DeviceSynchronize)(), "an empty kernel");
  dcu_harness::report("done=1");
}
