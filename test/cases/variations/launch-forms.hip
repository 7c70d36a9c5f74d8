#include <hip/hip_runtime.h>
#include <algorithm>
#include <map>
#include <memory>
#include <tuple>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void viaApi(float *x, int n) { x[GID] = n; } // expect: missing-bounds-check error
__global__ void viaPointer(float *x, int n) { x[GID] = n; } // expect: missing-bounds-check error
__global__ void viaMember(float *x, int n) { x[GID] = n; } // expect: missing-bounds-check error
__global__ void viaPair(float *x, int n) { x[GID] = n; } // expect: missing-bounds-check error
__global__ void guarded(float *x, int n) { if (GID < n) x[GID] = n; }
template <typename F> __global__ void forEach(int n, F body) { int i = GID; if (i < n) body(i); }
template <typename T, int B> __global__ void templated(T *x) { x[blockIdx.x * B + threadIdx.x] = 0; } // expect: missing-bounds-check error

class Solver {
  float *field_ = nullptr;
  int cells_;
  dim3 grid_, block_{128};
public:
  explicit Solver(int cells) : cells_(cells), grid_((cells + 127) / 128) { hipMalloc(&field_, cells * 4); }
  void step() { viaMember<<<grid_, block_>>>(field_, cells_); }
};
static std::pair<int, int> shapeFor(int n) { return {(n + 63) / 64, 64}; }

void run(int n, bool careful) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  void *arguments[] = {&x, &n};
  hipLaunchKernel((const void *)viaApi, dim3((n + 63) / 64), dim3(64), arguments, 0, nullptr);
  auto kernel = careful ? guarded : viaPointer;
  kernel<<<(n + 63) / 64, 64>>>(x, n);
  Solver solver(n);
  solver.step();
  auto [blocks, threads] = shapeFor(n);
  viaPair<<<blocks, threads>>>(x, n);
  forEach<<<blocks, threads>>>(n, [=] __device__(int i) { x[i] = 0; });
  forEach<<<blocks, threads>>>(n, [=] __device__(int i) { x[i + 1] = 0; }); // expect: out-of-bounds error
  hipLaunchKernelGGL(HIP_KERNEL_NAME(templated<float, 64>), blocks, 64, 0, 0, x);
  guarded<<<1, std::min(100, 256)>>>(x, n);
  for (int size = 32; size <= 256; size *= 2) guarded<<<(n + size - 1) / size, size>>>(x, n);
  guarded<<<n, 1>>>(x, n); // expect: block-size-wavefront warning
}
template <typename T> void neverInstantiated(T *x, int n) {
  guarded<<<n / 256, 256>>>(x, n); // expect: grid-floor-division warning
}
