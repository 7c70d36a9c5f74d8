// Buffers that a loop allocates when it first needs them.
#include <hip/hip_runtime.h>
#include <cstdlib>

#define FILL { int i = blockIdx.x * 256 + threadIdx.x; if (i < n) x[i] = 0; }
__global__ void sameSize(float *x, int n) FILL  // bounds: proved
__global__ void testedSize(float *x, int n) FILL  // bounds: proved
__global__ void growing(float *x, int n) FILL  // expect: out-of-bounds error
__global__ void freedInBetween(float *x, int n) FILL  // bounds: undecided
__global__ void onlySometimes(float *x, int n) FILL  // bounds: undecided

struct Scratch {
  float *x = nullptr;
  int n = 0;
};

static void reserve(Scratch &s, int n) {
  if (s.x == nullptr) {
    s.n = n;
    hipMalloc(&s.x, n * sizeof(float));
  } else if (s.n != n) {
    exit(1);
  }
}

int main(int, char **argv) {
  const int n = atoi(argv[1]), rounds = atoi(argv[2]), warmUps = atoi(argv[3]);
  float *a = nullptr, *b = nullptr, *c = nullptr, *d = nullptr;
  for (int round = 0; round < rounds; ++round) {
    if (!a) hipMalloc(&a, n * sizeof(float));
    sameSize<<<(n + 255) / 256, 256>>>(a, n);
  }
  Scratch s;
  for (int round = 0; round < warmUps; ++round) reserve(s, n);
  for (int round = 0; round < rounds; ++round) {
    reserve(s, n);
    testedSize<<<(s.n + 255) / 256, 256>>>(s.x, s.n);
  }
  for (int round = 1; round < rounds; ++round) {
    if (!b) hipMalloc(&b, round * n * sizeof(float));
    growing<<<(round * n + 255) / 256, 256>>>(b, round * n);
  }
  for (int round = 0; round < rounds; ++round) {
    if (!c) hipMalloc(&c, n * sizeof(float));
    if (round == 5) c = nullptr;
    freedInBetween<<<(n + 255) / 256, 256>>>(c, n);
  }
  for (int round = 0; round < rounds; ++round) {
    if (!d && warmUps > 0) hipMalloc(&d, n * sizeof(float));
    onlySometimes<<<(n + 255) / 256, 256>>>(d, n);
  }
  return hipGetLastError();
}
