#include <hip/hip_runtime.h>
#include <chrono>
#include <cstdio>
#include <functional>
#include <omp.h>
#include <sys/time.h>
#include <vector>
using Clock = std::chrono::high_resolution_clock;
__global__ void tick(int *counter) { atomicAdd(counter, 1); }
void elsewhere();

struct Timer {
  Clock::time_point begin, end;
  void start() { begin = Clock::now(); }
  void stop() { end = Clock::now(); }
  double ms() const { return std::chrono::duration_cast<std::chrono::microseconds>(end - begin).count() / 1e3; }
};
struct Scoped {
  Clock::time_point begin = Clock::now();
  ~Scoped() { std::printf("%ld\n", long((Clock::now() - begin).count())); } // expect: async-timing warning
};
struct Fence { ~Fence() { hipDeviceSynchronize(); } };

double byClass(int *c) {
  Timer timer;
  timer.start();
  tick<<<4, 64>>>(c);
  timer.stop(); // expect: async-timing warning
  return timer.ms();
}
void byScope(int *c) { Scoped timer; tick<<<4, 64>>>(c); }
double fenced(int *c) {
  Timer timer;
  timer.start();
  { Fence fence; tick<<<4, 64>>>(c); }
  timer.stop();
  return timer.ms();
}
double bySpec(int *c) {
  timespec a, b;
  clock_gettime(CLOCK_MONOTONIC, &a);
  tick<<<4, 64>>>(c);
  hipGetLastError();
  clock_gettime(CLOCK_MONOTONIC, &b); // expect: async-timing warning
  return (b.tv_sec - a.tv_sec) + (b.tv_nsec - a.tv_nsec) * 1e-9;
}
double negated(int *c) {
  double t = -omp_get_wtime();
  tick<<<4, 64>>>(c);
  t += omp_get_wtime(); // expect: async-timing warning
  return t;
}
double accumulated(int *c, int rounds) {
  double total = 0;
  for (int r = 0; r < rounds; ++r) {
    clock_t start = clock();
    tick<<<4, 64>>>(c);
    total += clock() - start; // expect: async-timing warning
    hipDeviceSynchronize();
  }
  return total;
}
long warmUp(int *c) {
  tick<<<4, 64>>>(c);
  clock_t start = clock();
  tick<<<4, 64>>>(c);
  hipDeviceSynchronize();
  return clock() - start; // expect: async-timing warning
}
long syncTooEarly(int *c) {
  clock_t start = clock();
  tick<<<4, 64>>>(c);
  hipDeviceSynchronize();
  tick<<<4, 64>>>(c);
  return clock() - start; // expect: async-timing warning
}
long sometimes(int *c, bool verbose) {
  clock_t start = clock();
  tick<<<4, 64>>>(c);
  if (verbose) hipDeviceSynchronize();
  return clock() - start; // expect: async-timing warning
}
long eitherWay(int *c, bool whole) {
  clock_t start = clock();
  tick<<<4, 64>>>(c);
  if (whole) hipDeviceSynchronize(); else hipStreamSynchronize(0);
  return clock() - start;
}
long pinnedCopy(int *c, hipStream_t s) {
  int *host;
  hipHostMalloc(&host, sizeof(int));
  clock_t start = clock();
  tick<<<4, 64, 0, s>>>(c);
  hipMemcpyAsync(host, c, sizeof(int), hipMemcpyDeviceToHost, s);
  return clock() - start; // expect: async-timing warning
}
long deviceCopy(int *c, int *d) {
  clock_t start = clock();
  tick<<<4, 64>>>(c);
  hipMemcpy(d, c, sizeof(int), hipMemcpyDeviceToDevice);
  return clock() - start; // expect: async-timing warning
}
long manyStreams(int *c, int count) {
  std::vector<hipStream_t> streams(count);
  for (auto &s : streams) hipStreamCreate(&s);
  clock_t start = clock();
  for (int i = 0; i < count; ++i) tick<<<4, 64, 0, streams[i]>>>(c);
  for (int i = 0; i < count; ++i) hipStreamSynchronize(streams[i]);
  return clock() - start;
}
long joined(int *c, hipEvent_t done) {
  hipStream_t a, b;
  hipStreamCreateWithFlags(&a, hipStreamNonBlocking);
  hipStreamCreateWithFlags(&b, hipStreamNonBlocking);
  clock_t start = clock();
  tick<<<4, 64, 0, a>>>(c);
  hipEventRecord(done, a);
  hipStreamWaitEvent(b, done, 0);
  hipStreamSynchronize(b);
  return clock() - start;
}
long captured(int *c, hipStream_t s, hipGraph_t *graph) {
  clock_t start = clock();
  hipStreamBeginCapture(s, hipStreamCaptureModeGlobal);
  tick<<<4, 64, 0, s>>>(c);
  hipStreamEndCapture(s, graph);
  return clock() - start;
}
long notInView(int *c) {
  clock_t start = clock();
  tick<<<4, 64>>>(c);
  elsewhere();
  return clock() - start;
}
static long timed(const std::function<void()> &work) {
  clock_t start = clock();
  work();
  return clock() - start; // expect: async-timing warning
}
long byFunction(int *c) { return timed([&] { tick<<<4, 64>>>(c); }); }
float waitsForFirst(int *c, hipEvent_t a, hipEvent_t b) {
  float ms;
  hipEventRecord(a);
  tick<<<4, 64>>>(c);
  hipEventRecord(b);
  hipEventSynchronize(a);
  hipEventElapsedTime(&ms, a, b); // expect: async-timing warning
  return ms;
}
