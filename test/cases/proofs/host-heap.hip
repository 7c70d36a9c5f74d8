// A host loop that allocates in each iteration is followed to its end. A size that is kept on the
// heap is not taken for fixed where a pointer may lead to it or to another.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

__device__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}
__global__ void afterTheLoop(float *x, int n) { clear(x, n); }  // bounds: proved
__global__ void growsInTheLoop(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void readsEither(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void writesEither(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void writesAField(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void writesAByte(float *x, int n) { clear(x, n); }  // bounds: undecided
__global__ void afterAKernel(float *x, int n) { clear(x, n); }  // bounds: undecided

void readWords(FILE *file, char **words, int count, int n) {
  for (int i = 0; i < count; ++i) {
    unsigned char length;
    fread(&length, 1, 1, file);
    char *word = (char *)malloc(length + 1);
    fread(word, 1, length, file);
    word[0] = 0;
    words[i] = word;
  }
  float *x;
  hipMalloc(&x, n * sizeof(float));
  afterTheLoop<<<(n + 63) / 64, 64>>>(x, n);
}

void grow(int count) {
  float *x;
  hipMalloc(&x, 64 * sizeof(float));
  int *size = (int *)malloc(sizeof(int));
  *size = 64;
  for (int i = 0; i < count; ++i) {
    growsInTheLoop<<<2, 64>>>(x, *size);
    int *next = (int *)malloc(sizeof(int));
    *next = *size + 1;
    size = next;
  }
}

void either(bool isFirst) {
  float *x;
  hipMalloc(&x, 64 * sizeof(float));
  int *first = (int *)malloc(sizeof(int)), *second = (int *)malloc(sizeof(int));
  int *third = (int *)malloc(2 * sizeof(int));
  *first = 64;
  *second = 128;
  readsEither<<<2, 64>>>(x, *(isFirst ? first : second));
  *first = 64;
  *(isFirst ? first : third) = 128;
  writesEither<<<2, 64>>>(x, *first);
}

struct Sized { int n; };
__managed__ int count;
__global__ void raiseCount() { count = 128; }

void otherWays(bool isFirst) {
  float *x;
  hipMalloc(&x, 64 * sizeof(float));
  Sized *first = new Sized{64}, *second = new Sized{64};
  (isFirst ? first : second)->n = 128;
  writesAField<<<2, 64>>>(x, first->n);
  int *size = (int *)malloc(sizeof(int));
  *size = 64;
  ((char *)size)[1] = 1;
  writesAByte<<<2, 64>>>(x, *size);
  count = 64;
  raiseCount<<<1, 64>>>();
  hipDeviceSynchronize();
  afterAKernel<<<2, 64>>>(x, count);
}
