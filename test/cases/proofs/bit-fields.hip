// Bit-fields of one word in device memory are different values, each within its width.
#include <hip/hip_runtime.h>

struct Packed {
  unsigned low : 4;
  unsigned high : 12;
};

__global__ void testsTheOther(const Packed *packed, float *out) {  // bounds: undecided
  float table[8] = {};
  if (packed->low < 8) *out = table[packed->high];
}

__global__ void testsItself(const Packed *packed, float *out) {  // bounds: proved
  float table[8] = {};
  if (packed->high < 8) *out = table[packed->high];
}

__global__ void narrowEnough(const Packed *packed, float *out) {  // bounds: proved
  float table[16] = {};
  *out = table[packed->low];
}

int main() {
  Packed *packed;
  float *out;
  hipMalloc(&packed, sizeof(Packed));
  hipMemset(packed, 0, sizeof(Packed));
  hipMalloc(&out, sizeof(float));
  testsTheOther<<<1, 64>>>(packed, out);
  testsItself<<<1, 64>>>(packed, out);
  narrowEnough<<<1, 64>>>(packed, out);
}
