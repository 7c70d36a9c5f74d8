// Timers around library calls, timers behind an interface, and timers that mean the call alone.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <mpi.h>
#include <sys/time.h>
using Clock = std::chrono::steady_clock;
__global__ void work(float *x) { x[threadIdx.x] += 1; }
const char *explain(int status);
static void check(int status) {
  if (status != 0) {
    puts(explain(status));
    exit(1);
  }
}

long product(hipblasHandle_t handle, float *a, float *c, int n, const float *one) {
  const auto start = Clock::now();
  check(hipblasSgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, n, n, n, one, a, n, a, n, one, c, n));
  return (Clock::now() - start).count(); // expect: async-timing warning
}
long productAndWait(hipblasHandle_t handle, hipStream_t stream, float *a, int n, const float *one) {
  const auto start = Clock::now();
  hipblasSgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, n, n, n, one, a, n, a, n, one, a, n);
  hipStreamSynchronize(stream);
  return (Clock::now() - start).count();
}
long dotGivesItsResultToTheHost(hipblasHandle_t handle, float *a, int n, float *result) {
  const auto start = Clock::now();
  hipblasSdot(handle, n, a, 1, a, 1, result);
  return (Clock::now() - start).count();
}
long generatedOnTheHost(void *generator, int n) {
  float *numbers = new float[n];
  const auto start = Clock::now();
  hiprandGenerateUniform(generator, numbers, n);
  return (Clock::now() - start).count();
}
double undeclared(float *x, int n, hipStream_t stream) {
  double start, stop;
  start = MPI_Wtime();
  ncclAllReduce(x, x, n, 0, 0, nullptr, stream);
  stop = MPI_Wtime(); // expect: async-timing warning
  return stop - start;
}

struct Watch {
  virtual void start() = 0;
  virtual double seconds() = 0;
};
struct WallWatch : Watch {
  timeval begin;
  void start() override { gettimeofday(&begin, nullptr); }
  double seconds() override {
    timeval end;
    gettimeofday(&end, nullptr);
    return end.tv_sec - begin.tv_sec;
  }
};
double behindAnInterface(Watch *watch, float *x) {
  watch->start();
  work<<<1, 64>>>(x);
  return watch->seconds(); // expect: async-timing warning
}

static void show(Clock::time_point start, Clock::time_point end) {
  printf("%ld\n", (end - start).count());
}
void subtractedElsewhere(float *x) {
  const auto start = Clock::now();
  work<<<1, 64>>>(x);
  const auto end = Clock::now(); // expect: async-timing warning
  show(start, end);
}

void callAndWaitTimedApart(float *x) {
  const auto start = Clock::now();
  work<<<1, 64>>>(x);
  show(start, Clock::now());
  work<<<1, 64>>>(x);
  const auto waiting = Clock::now();
  hipDeviceSynchronize();
  show(waiting, Clock::now());
}
void hostAndDeviceTime(float *x, hipEvent_t *events, int i) {
  float device;
  hipEventRecord(events[i]);
  const auto start = Clock::now();
  work<<<1, 64>>>(x);
  show(start, Clock::now());
  hipEventRecord(events[i + 1]);
  hipDeviceSynchronize();
  hipEventElapsedTime(&device, events[i], events[i + 1]);
}
void elsewhere(float *x);
void aLaterTimerHasWorkOfItsOwn(float *x) {
  const auto start = Clock::now();
  work<<<1, 64>>>(x);
  const auto end = Clock::now(); // expect: async-timing warning
  show(start, end);
  const auto next = Clock::now();
  elsewhere(x);
  hipDeviceSynchronize();
  show(next, Clock::now());
}
void frameTime(float *x, hipGraphicsResource_t vertices) {
  const auto start = Clock::now();
  work<<<1, 64>>>(x);
  hipGraphicsUnmapResources(1, &vertices, 0);
  show(start, Clock::now());
}
