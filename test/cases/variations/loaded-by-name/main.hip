#include <hip/hip_runtime.h>

void run(hipModule_t module, int n) {
  hipFunction_t fill, scale;
  hipModuleGetFunction(&fill, module, "fill");
  hipModuleGetFunction(&scale, module, "scale");
  float *x;
  hipMalloc(&x, n * sizeof(float));
  void *arguments[] = {&x, &n};
  hipModuleLaunchKernel(fill, (n + 255) / 256, 1, 1, 256, 1, 1, 0, 0, arguments, nullptr);
  hipModuleLaunchKernel(scale, (n + 255) / 256, 1, 1, 256, 1, 1, 0, 0, arguments, nullptr);
  hipModuleLaunchKernel(scale, n / 256, 1, 1, 256, 1, 1, 0, 0, arguments, nullptr); // expect: grid-floor-division error
}
