// Sizes and accesses that reach a kernel in a roundabout way.
#include <cuda_runtime.h>
#include <vector>

// The size has two names.
namespace size_in_union {
template <class T> struct Pair { union { struct { T x, y; }; T v[2]; }; };
struct Image { Pair<int> size; };
__global__ void paint(float* v, Pair<int> s) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < s.x) v[i] = 1.f;
}
void run(const Image* im, float* v) {
  Pair<int> s = im->size;
  paint<<<s.x / 16, 16>>>(v, s); // expect: grid-floor-division warning // expect: block-size-wavefront warning
}
}

// Nothing tells the two counts apart.
namespace opaque_count_other_guard {
struct Buf { int count() const; float* data() const; };
__global__ void bump(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1.f;
}
void run(const Buf& b, int rows, int cols) {
  bump<<<b.count() / 256, 256>>>(b.data(), rows * cols); // expect: grid-floor-division warning
}
}

// The bound is loaded.
namespace guard_bound_loaded {
__global__ void wipe(float* m, const int* widths) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= widths[blockIdx.y]) return;
  m[blockIdx.y * 4096 + c] = 0;
}
void run(float* m, const int* widths, int widest, int count) {
  wipe<<<dim3(widest / 64, count), 64>>>(m, widths); // expect: grid-floor-division warning
}
}

// The element is passed by reference.
namespace reference_to_declared_function {
struct P { float a, b; };
__device__ void square(P &p);
__global__ void each(P *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  square(v[i]); // expect: missing-bounds-check warning
}
void run(P *v, int n) { each<<<(n + 255) / 256, 256>>>(v, n); }
}

// The count is a multiple of the sizes.
namespace derived_bound {
__global__ void one(float *x, int a, int b, int c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= a * b * 4)
    x[i] = 1; // expect: out-of-bounds warning
}
}
