#include <hip/hip_runtime.h>
#include <cmath>
#include <stdexcept>
#include <vector>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void inc(int *x, int n) { int i = GID; if (i < n) x[i] += 1; }
__global__ void bare(int *x) { x[GID] += 1; }
__global__ void strided(int *x, int n) { for (int i = GID; i < n; i += gridDim.x * blockDim.x) x[i] += 1; }
__global__ void rest(int *x, int from, int n) { int i = from + threadIdx.x; if (i < n) x[i] += 1; }
__global__ void withTail(int *x, int n) {
  x[GID] += 1;
  if (GID < n % 256) x[n - 1 - GID] += 1;
}
__global__ void four(int *x, int n) {
  for (int k = 0; k < 4; ++k) if (4 * GID + k < n) x[4 * GID + k] += 1;
}
__global__ void rowSums(const int *x, int *sums, int cols) { if (threadIdx.x == 0) sums[blockIdx.x] = x[blockIdx.x * cols]; }

void byThrow(int *x, int n) {
  if (n % 256 != 0) throw std::invalid_argument("size");
  bare<<<n / 256, 256>>>(x);
}
void byMask(int *x, int n) {
  if (n & (256 - 1)) return;
  bare<<<n / 256, 256>>>(x);
}
void byProduct(int *x, int n) {
  int blocks = n / 256;
  if (blocks * 256 != n) abort();
  bare<<<blocks, 256>>>(x);
}
static bool divides(int n, int b) { return n % b == 0; }
void byHelper(int *x, int n, int b) { if (divides(n, b)) bare<<<n / b, b>>>(x); }
void byPadding(int *x, int n) { int padded = (n + 255) & ~255; bare<<<padded / 256, 256>>>(x); }
void byConstruction(int *x, int rows) { bare<<<rows * 512 / 256, 256>>>(x); }
void byTernary(int *x, int n) { inc<<<n % 256 ? n / 256 + 1 : n / 256, 256>>>(x, n); }
void byFloatCast(int *x, int n) { inc<<<ceilf((float)n / 256), 256>>>(x, n); }
void byShift(int *x, int n) { inc<<<(n + 255) >> 8, 256>>>(x, n); }
void byRest(int *x, int n) {
  int blocks = n / 256;
  bare<<<blocks, 256>>>(x);
  rest<<<1, 256>>>(x, blocks * 256, n);
}
void byKernel(int *x, int n) { withTail<<<n / 256, 256>>>(x, n); }
void byStride(int *x, int n) { strided<<<n / 256, 256>>>(x, n); }  // expect: grid-floor-division warning
void byRows(int *x, int *sums, int count, int cols) { rowSums<<<count / cols, 64>>>(x, sums, cols); }
void byDevice(int *x, int n) {
  hipDeviceProp_t device;
  hipGetDeviceProperties(&device, 0);
  inc<<<device.multiProcessorCount * device.maxThreadsPerMultiProcessor / 256, 256>>>(x, n);
}
void weakCheck(int *x, int n) {
  if (n % 128) return;
  bare<<<n / 256, 256>>>(x); // expect: grid-floor-division warning
}
void nearest(int *x, int n) { inc<<<(n + 128) / 256, 256>>>(x, n); } // expect: grid-floor-division warning
void rounded(int *x, int n) { inc<<<(int)round(n / 256.0), 256>>>(x, n); } // expect: grid-floor-division warning
void truncated(int *x, int n) { inc<<<int(n / 256.0f), 256>>>(x, n); } // expect: grid-floor-division warning
void atLeastOne(int *x, int n) { inc<<<std::max(1, n / 256), 256>>>(x, n); } // expect: grid-floor-division warning
void anyBlock(int *x, int n, int b) { inc<<<n / b, b>>>(x, n); } // expect: grid-floor-division warning
void coarse(int *x, int n) { four<<<n / (256 * 4), 256>>>(x, n); } // expect: grid-floor-division warning
void twice(int *x, int n) { four<<<n / 4 / 256, 256>>>(x, n); } // expect: grid-floor-division warning
void inPlace(int *x, int n) {
  dim3 grid(n);
  grid.x /= 256; // expect: grid-floor-division warning
  inc<<<grid, 256>>>(x, n);
}
void none(int *x) { inc<<<100 / 256, 256>>>(x, 100); } // expect: grid-floor-division warning
void ofVector(int *x, const std::vector<int> &v) { inc<<<v.size() / 64, 64>>>(x, v.size()); } // expect: grid-floor-division warning
int main(int argc, char **argv) {
  int n = 1 << 20;
  for (int a = 1; a < argc; ++a)
    if (strcmp(argv[a], "-n") == 0) n = atoi(argv[++a]);
  int *x;
  hipMalloc(&x, sizeof(int) * n);
  inc<<<n / 256, 256>>>(x, n); // expect: grid-floor-division error
}
