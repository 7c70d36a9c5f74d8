// Sizes that change in a handler, behind a const reference, or in the copy of a part.
#include <cstdlib>
#include <hip/hip_runtime.h>

#define FILL { const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 1; }
#define RUN(kernel, count) kernel<<<((count) + 255) / 256, 256>>>(x, count); hipFree(x)

__global__ void afterHandler(float *x, int n) FILL  // bounds: undecided
__global__ void afterExit(float *x, int n) FILL     // bounds: proved
__global__ void afterMutable(float *x, int n) FILL  // bounds: undecided
__global__ void afterCopy(float *x, int n) FILL     // bounds: proved

float *allocate(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  return x;
}

void mayThrow();

void resumes(int n) {
  float *x = allocate(n);
  int count = 2 * n;
  try {
    mayThrow();
    count = n;
  } catch (...) {
  }
  RUN(afterHandler, count);
}

void exits(int n) {
  float *x = allocate(n);
  try {
    mayThrow();
  } catch (...) {
    std::exit(1);
  }
  RUN(afterExit, n);
}

struct Cached {
  mutable int n;
};
void refresh(const Cached &);

void refreshes(int n) {
  float *x = allocate(n);
  const Cached cached{n};
  refresh(cached);
  RUN(afterMutable, cached.n);
}

struct Halved {
  int n;
  explicit Halved(int n) : n(n) {}
  Halved(const Halved &other) : n(other.n / 2) {}
};
struct Level {
  Halved size;
};

void copies(int n) {
  float *x = allocate(n);
  const Level fine{Halved(2 * n)};
  const Level coarse = fine;
  RUN(afterCopy, coarse.size.n);
}
