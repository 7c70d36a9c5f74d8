#include <hip/hip_runtime.h>
#include <algorithm>
#include <stdexcept>
#include <vector>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define STOP_PAST(i, n) do { if ((i) >= (n)) return; } while (0)

template <typename T> class Span {
  T *items_;
  int size_;
public:
  Span(T *items, int size) : items_(items), size_(size) {}
  __device__ int size() const { return size_; }
  __device__ bool has(int i) const { return unsigned(i) < unsigned(size_); }
  __device__ T &operator[](int i) const { return items_[i]; }
  __device__ T &unchecked(int i) const { return items_[i]; }
};
__global__ void byAccessor(Span<float> s) { int i = GID; if (i < s.size()) s[i] = 0; }
__global__ void byPredicate(Span<float> s) { int i = GID; if (s.has(i - 1)) s[i - 1] = 0; }
__global__ void noAccessor(Span<float> s) { s.unchecked(GID) = 0; } // expect: missing-bounds-check error
__global__ void byMacro(float *x, int n) { int i = GID; STOP_PAST(i, n); x[i] = 0; }
__global__ void byWhile(float *x, int n) {
  int i = GID;
  while (i < n) { x[i] = 0; i += blockDim.x * gridDim.x; }
}
__global__ void whileOneTooFar(float *x, int n) {
  int i = GID;
  while (i <= n) { x[i] = 0; i = i + blockDim.x * gridDim.x; } // expect: out-of-bounds error
}
__global__ void byBreak(float *x, int n) {
  for (int i = GID;; i += 4096) { if (i >= n) break; x[i] = 0; }
}
__global__ void doWhile(float *x, int n) {
  int i = GID;
  do { x[i] = 0; i += 4096; } while (i < n); // expect: missing-bounds-check error
}
__global__ void byGoto(float *x, int n) {
  int i = GID;
  if (i >= n) goto done;
  x[i] = 0;
done:;
}
__global__ void bySwitch(float *x, int n) {
  int i = GID;
  switch (i < n) { case 0: return; default: break; }
  x[i] = 0;
}
__global__ void byPointer(float *x, int n) {
  for (float *p = x + GID, *end = x + n; p < end; p += 4096) *p = 0;
}
__global__ void byLambda(float *x, int n) {
  int i = GID;
  auto live = [&] { return i < n; };
  if (live()) x[i] = 0;
}
__global__ void byWrap(float *x, int n) { x[GID % n] = 0; }
__global__ void byReassignment(float *x, int n) { int i = GID; if (i > n - 1) i = n - 1; x[i] = 0; }
__global__ void byUnsignedWrap(float *x, unsigned n) { unsigned i = GID; if (i - 1 < n) x[i - 1] = 0; }
__global__ void byRemaining(float *x, int n) {
  int left = n - (int)(blockIdx.x * blockDim.x);
  if ((int)threadIdx.x < left) x[GID] = 0;
}
__global__ void byAssert(float *x, int n) { int i = GID; assert(i < n); x[i] = 0; }
__global__ void wrongSide(float *x, int n) { int i = GID; if (i < n || i > 0) x[i] = 0; } // expect: out-of-bounds error
__global__ void unusedGuard(float *x, int n) {
  int i = GID;
  if (i < n) {}
  atomicAdd(&x[i], 1.0f); // expect: missing-bounds-check error
}
__global__ void reversed(float *x, int n) { int i = GID; if (i < n) x[n - i] = 0; } // expect: out-of-bounds error
__global__ void chunked(float *x, int n) {
  int first = GID * 8, last = min(first + 8, n);
  for (int i = first; i != last && i < n; ++i) x[i] = 0;
}

void run(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  const int blocks = (n + 255) / 256;
  byAccessor<<<blocks, 256>>>(Span<float>(x, n));
  byPredicate<<<blocks, 256>>>({x, n});
  noAccessor<<<blocks, 256>>>(Span<float>(x, n));
  byMacro<<<blocks, 256>>>(x, n);
  byWhile<<<8, 256>>>(x, n);
  whileOneTooFar<<<2, 256>>>(x, n);
  byBreak<<<16, 256>>>(x, n);
  doWhile<<<blocks, 256>>>(x, n);
  byGoto<<<blocks, 256>>>(x, n);
  bySwitch<<<blocks, 256>>>(x, n);
  byPointer<<<16, 256>>>(x, n);
  byLambda<<<blocks, 256>>>(x, n);
  byWrap<<<blocks, 256>>>(x, n);
  byReassignment<<<blocks, 256>>>(x, n);
  byUnsignedWrap<<<blocks, 256>>>(x, n);
  byRemaining<<<blocks, 256>>>(x, n);
  byAssert<<<blocks, 256>>>(x, n);
  wrongSide<<<blocks, 256>>>(x, n);
  unusedGuard<<<blocks, 256>>>(x, n);
  reversed<<<blocks, 256>>>(x, n);
  chunked<<<blocks, 256>>>(x, n);
}
