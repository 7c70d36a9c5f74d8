// Each kernel can leave its buffer, in a way that a careless proof would miss.
#include <hip/hip_runtime.h>

__device__ void skip(int &i) { i += 100; }
__global__ void counterByReference(float *x, int n) {  // bounds: undecided
  for (int i = 0; i < n; ++i) {
    if (x[0] > 0) skip(i);
    x[i] = 0;
  }
}

__global__ void stepsOverTheEnd(float *x, int n) {  // bounds: undecided
  for (int i = 0; i != n; i += 2) x[i] = 0;
}

__global__ void testedTooLate(const unsigned *at, float *x) {  // bounds: undecided
  for (int k = 0; k < 50; ++k) {
    const unsigned i = at[k];
    if (k > 0) x[i] = 0;
    if (i >= 64) break;
  }
}

__global__ void leftByAnEarlierRound(float *x) {  // bounds: undecided
  int even;
  for (int k = 0; k < 50; ++k) {
    if (k % 2 == 0) even = k;
    if (k > 0) x[even - 1] = 0;
  }
}

__global__ void changedInTheLoop(unsigned *at, float *x) {  // bounds: undecided
  if (at[0] >= 64) return;
  for (int k = 0; k < 50; ++k) {
    x[at[0]] = 0;
    at[0] += 7;
  }
}

__global__ void unsignedBeforeStart(float *x) {  // bounds: undecided
  (x + 1)[threadIdx.x % 32 - 1] = 0;  // expect: out-of-bounds warning
}

__global__ void narrowCounter(float *x) {  // bounds: undecided
  for (signed char i = 0; i < 200; ++i) x[i / 4] = 0;
}

__global__ void hashInAnInt(const unsigned *keys, float *x) {  // bounds: undecided
  const int hash = keys[threadIdx.x];
  x[hash % 64] = 0;
}

__global__ void loopByGoto(float *x) {  // bounds: faulty
  int i = 0;
again:
  x[i] = 0;  // expect: out-of-bounds error
  if (++i < 100) goto again;
}

__device__ void descend(float *x, int depth) {
  x[depth] = 0;
  if (depth < 100) descend(x, depth + 1);
}
__global__ void recursive(float *x) { descend(x, 0); }  // bounds: undecided

__device__ void elsewhere(float *x);
__global__ void outOfView(float *x) { elsewhere(x); }  // bounds: undecided

__global__ void loadedPointer(float **rows) { rows[0][0] = 0; }  // bounds: undecided

__global__ void storedAsBytes(float *x) {  // bounds: undecided
  int i = 0;
  char *bytes = reinterpret_cast<char *>(&i);
  i = 1;
  bytes[1] = 1;
  x[i] = 0;
}

__global__ void inAssembly(float *x) {  // bounds: undecided
  asm volatile("global_store_dword %0, %1, off" : : "v"(x + 100), "v"(0));
}

struct Stamp {
  float *x;
  __device__ ~Stamp() { x[100] = 0; }
};
struct Letter { Stamp stamp; };
__global__ void inAMembersDestructor(float *x) { Letter letter{{x}}; }  // bounds: undecided

__global__ void placementNew(float *x) { new (x + 64) float(1); }  // bounds: undecided

__global__ void cutToABitField(float *x) {  // bounds: undecided
  struct { int i : 3; } packed;
  packed.i = 7;
  x[packed.i] = 0;
}

__global__ void wrapsInAGuard(float *x) {  // bounds: undecided
  if (threadIdx.x + 0xFFFFFFF0U < 10) x[64] = 0;
}

__global__ void eitherVariable(float *x) {  // bounds: undecided
  int i = 0, j = 0;
  *(x[0] > 0 ? &i : &j) = 100;
  x[i] = 0;
}

__global__ void limitWraps(float *x, int count) {  // bounds: conditional
  if (threadIdx.x < count - 1) x[threadIdx.x] = 0;
}

__global__ void mayBeNull(float *x) { x[0] = 0; }  // bounds: undecided

__global__ void negativeShift(float *x, int shift) {  // bounds: conditional
  x[threadIdx.x % 32 + shift] = 0;
}

void run(int n, int shift, bool isWanted) {
  float *x, *sized, *optional = nullptr, **rows;
  unsigned *at;
  hipMalloc(&x, 64 * sizeof(float));
  hipMalloc(&sized, n * sizeof(float));
  hipMalloc(&at, 64 * sizeof(unsigned));
  hipMalloc(&rows, 64 * sizeof(float *));
  if (isWanted) hipMalloc(&optional, sizeof(float));
  limitWraps<<<1, 64>>>(sized, n);
  if (n < 1) return;
  counterByReference<<<1, 64>>>(sized, n);
  stepsOverTheEnd<<<1, 64>>>(sized, n);
  testedTooLate<<<1, 64>>>(at, x);
  leftByAnEarlierRound<<<1, 64>>>(x);
  changedInTheLoop<<<1, 64>>>(at, x);
  unsignedBeforeStart<<<1, 64>>>(x);
  narrowCounter<<<1, 64>>>(x);
  hashInAnInt<<<1, 64>>>(at, x);
  loopByGoto<<<1, 64>>>(x);
  recursive<<<1, 64>>>(x);
  outOfView<<<1, 64>>>(x);
  loadedPointer<<<1, 64>>>(rows);
  storedAsBytes<<<1, 64>>>(x);
  inAssembly<<<1, 64>>>(x);
  inAMembersDestructor<<<1, 64>>>(x);
  placementNew<<<1, 64>>>(x);
  cutToABitField<<<1, 64>>>(x);
  wrapsInAGuard<<<1, 64>>>(x);
  eitherVariable<<<1, 64>>>(x);
  mayBeNull<<<1, 64>>>(optional);
  if (shift <= 32) negativeShift<<<1, 64>>>(x, shift);
}
