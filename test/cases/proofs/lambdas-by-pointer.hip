// A lambda that becomes a pointer to a function still runs.
#include <hip/hip_runtime.h>

static float *eight() {
  float *x;
  hipMalloc(&x, 8 * sizeof(float));
  return x;
}
static void apply(void (*change)(int &), int &n) { change(n); }
static int blocks = 8;
void later(void (*callback)(int));
void poll();

__global__ void staysInside(float *x) { x[blockIdx.x] = 0; }  // bounds: proved
__global__ void isGrown(float *x) { x[blockIdx.x] = 0; }  // expect: missing-bounds-check error
__global__ void byGeneric(float *x) { x[blockIdx.x] = 0; }  // expect: missing-bounds-check error
__global__ void isLaunchedInside(float *x) { x[blockIdx.x] = 0; }  // expect: missing-bounds-check error
__global__ void onDevice(float *x) {
  int i = 0;
  void (*move)(int &) = [](int &j) { j = 8; };
  move(i);
  x[i] = 0;  // expect: out-of-bounds error
}
__global__ void byCallback(float *x) { x[blockIdx.x] = 0; }  // bounds: conditional
static void launchByCallback(int n) { byCallback<<<n, 64>>>(eight()); }
__global__ void afterCallback(float *x) { x[blockIdx.x] = 0; }  // bounds: conditional

int main() {
  int n = 9;
  apply([](int &m) { m = 8; }, n);
  staysInside<<<n, 64>>>(eight());
  apply([](int &m) { m = 9; }, n);
  isGrown<<<n, 64>>>(eight());
  n = 8;
  apply([](auto &m) { ++m; }, n);
  byGeneric<<<n, 64>>>(eight());
  apply([](int &m) { isLaunchedInside<<<m, 64>>>(eight()); }, n);
  onDevice<<<1, 64>>>(eight());
  launchByCallback(8);
  later([](int m) { launchByCallback(m); blocks = m; });
  blocks = 8;
  poll();
  afterCallback<<<blocks, 64>>>(eight());
}
