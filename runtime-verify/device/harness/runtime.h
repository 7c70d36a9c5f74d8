// One spelling for the HIP and the CUDA runtime. The harness keeps to C++14 and the basic calls.
#pragma once

#ifdef __NVCC__
#include <cuda_runtime.h>
#define DCU_API(name) cuda##name
typedef cudaDeviceProp DcuDeviceProperties;
#else
#include <hip/hip_runtime.h>
#define DCU_API(name) hip##name
typedef hipDeviceProp_t DcuDeviceProperties;
#endif

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

#define DCU_TRY(name, ...) dcu_harness::check(DCU_API(name)(__VA_ARGS__), #name)

// <unistd.h> would take names that kernels use, such as `read` and `sync`.
extern "C" unsigned dcu_alarm(unsigned seconds) __asm__("alarm");

namespace dcu_harness {

/// Adds a `name=value` line to the results, which `dcu-lint verify --import` reads.
inline void report(const char *format, ...) {
  FILE *results = fopen("result.txt", "a");
  if (!results) {
    perror("result.txt");
    _Exit(1);
  }
  va_list values;
  va_start(values, format);
  vfprintf(results, format, values);
  va_end(values);
  fputc('\n', results);
  fclose(results);
}

inline void fail(const char *cause) {
  report("error=%s", cause);
  _Exit(1);
}

inline void check(DCU_API(Error_t) status, const char *step) {
  if (status == DCU_API(Success))
    return;
  report("error=the device's runtime answered '%s' to %s", DCU_API(GetErrorString)(status), step);
  _Exit(1);
}

/// The exit status that run.sh reads as the time limit.
constexpr int OutOfTime = 124;

/// Ends the process, and with it an endless kernel, after `seconds`.
inline void limitTime(unsigned seconds) {
  signal(SIGALRM, [](int) { _Exit(OutOfTime); });
  dcu_alarm(seconds);
}

inline DcuDeviceProperties openDevice() {
  int devices = 0;
  const DCU_API(Error_t) status = DCU_API(GetDeviceCount)(&devices);
  if (status != DCU_API(Success) || devices == 0) {
    report("error=no device answers (%s)", DCU_API(GetErrorString)(status));
    _Exit(1);
  }
  DcuDeviceProperties properties;
  DCU_TRY(GetDeviceProperties, &properties, 0);
  report("device=%s", properties.name);
  report("device_wave=%d", properties.warpSize);
  return properties;
}

} // namespace dcu_harness
