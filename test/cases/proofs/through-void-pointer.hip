// A `void *` keeps the size of what it points to.
#include <hip/hip_runtime.h>

template <typename Piece, int Count> __device__ void copy(void *to, const void *from) {
  for (int i = 0; i < Count; ++i)
    static_cast<Piece *>(to)[i] = static_cast<const Piece *>(from)[i];
}

__global__ void inHalves(int *out) { // bounds: proved
  const short halves[2] = {1, 2};
  int word;
  copy<short, 2>(&word, halves);
  *out = word;
}

__device__ void clearWide(void *to) {
  *static_cast<int4 *>(to) = {}; // expect: out-of-bounds error
}

__global__ void intoOneWord(int *out) { // bounds: faulty
  int word;
  clearWide(&word);
  *out = word;
}

int main() {
  int *out;
  hipMalloc(&out, sizeof(int));
  inHalves<<<1, 64>>>(out);
  intoOneWord<<<1, 64>>>(out);
}
