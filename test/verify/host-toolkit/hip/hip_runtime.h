// Enough of HIP to run the harness on the CPU, one thread after another, so that the tests can
// check the probes' counts where there is no GPU. A barrier does nothing.
#pragma once

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#define __HIP_DEVICE_COMPILE__ 1
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __ldg(at) (*(at))
#define __syncthreads()
#define __builtin_amdgcn_is_private(at)                                                            \
  (labs((char *)(at) - (char *)__builtin_frame_address(0)) < 65536)

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
struct alignas(16) float4 {
  float x, y, z, w;
};
static dim3 threadIdx, blockIdx, blockDim, gridDim;

template <class T> T atomicAdd(T *at, T value) { return std::exchange(*at, *at + value); }
template <class T> T atomicMin(T *at, T value) {
  return std::exchange(*at, value < *at ? value : *at);
}
template <class T> T atomicMax(T *at, T value) {
  return std::exchange(*at, value > *at ? value : *at);
}
template <class T> T atomicCAS(T *at, T old, T value) {
  return std::exchange(*at, *at == old ? value : *at);
}

enum hipError_t { hipSuccess };
enum { hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice };
using hipEvent_t = double *;
struct hipDeviceProp_t {
  const char *name = "CPU stand-in";
  int warpSize = getenv("STAND_IN_WAVE") ? atoi(getenv("STAND_IN_WAVE")) : 64;
  int multiProcessorCount = 1;
  int maxThreadsPerMultiProcessor = 128;
};

#define SUCCEED(...) ((void)(__VA_ARGS__), hipSuccess)
#define hipGetErrorString(status) "no error"
#define hipGetDeviceCount(count) SUCCEED(*(count) = 1)
#define hipGetDeviceProperties(...) hipSuccess
#define hipMalloc(to, bytes) SUCCEED(*(to) = aligned_alloc(512, ((bytes) / 512 + 1) * 512))
#define hipFree(...) hipSuccess
#define hipMemset(...) SUCCEED(memset(__VA_ARGS__))
#define hipMemcpy(to, from, bytes, kind) SUCCEED(memcpy(to, from, bytes))
#define hipDeviceSynchronize() hipSuccess
#define hipEventCreate(event) SUCCEED(*(event) = new double)
#define hipEventRecord(event, stream) SUCCEED(*(event) = clock() * 1e3 / CLOCKS_PER_SEC)
#define hipEventElapsedTime(to, from, until) SUCCEED(*(to) = *(until) - *(from))
#define hipMemcpyToSymbol(symbol, from, bytes) SUCCEED(memcpy(&(symbol), from, bytes))

template <class Visit> void forEachIndex(dim3 &index, dim3 size, Visit visit) {
  for (index.z = 0; index.z < size.z; ++index.z)
    for (index.y = 0; index.y < size.y; ++index.y)
      for (index.x = 0; index.x < size.x; ++index.x)
        visit();
}

template <class... Parameters, size_t... At>
void callWith(void (*kernel)(Parameters...), void **arguments, std::index_sequence<At...>) {
  kernel(*(Parameters *)arguments[At]...);
}

template <class... Parameters>
hipError_t launchOnHost(void (*kernel)(Parameters...), dim3 grid, dim3 block, void **arguments) {
  forEachIndex(blockIdx, gridDim = grid, [&] {
    forEachIndex(threadIdx, blockDim = block,
                 [&] { callWith(kernel, arguments, std::index_sequence_for<Parameters...>()); });
  });
  return hipSuccess;
}

// The address has lost its type, so the kernel is asked for by name.
#define hipLaunchKernel(address, grid, block, arguments, ...)                                      \
  launchOnHost(dcu_kernel(), grid, block, arguments)
