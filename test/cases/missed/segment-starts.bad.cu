#include <cuda_runtime.h>
#include <cstddef>

struct Arena {
  virtual ~Arena() = default;
  virtual void* take(size_t bytes, size_t* given) = 0;
  virtual void give(void* memory, size_t bytes) = 0;
};

template <typename T>
struct Loan {
  Arena* arena;
  T* memory = nullptr;
  size_t given = 0;
  Loan(Arena& from, size_t count) : arena(&from) { memory = (T*)arena->take(count * sizeof(T), &given); }
  ~Loan() { arena->give(memory, given); }
  T* get() { return memory; }
};

// Reads starts[0] .. starts[lines].
void sortSegments(float* keys, int lines, const int* starts, const int* ends, cudaStream_t stream);

static __global__ void markStarts(int* starts, const int length, const int lines) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k <= lines) starts[k] = k * length;
}

cudaError_t sortLines(Arena& arena, float* keys, const int length, const int lines, cudaStream_t stream) {
  Loan<int> loan(arena, lines + 1);
  int* starts = loan.get();
  static const int threads = 256;
  const dim3 grid((lines + threads - 1) / threads);  // expect: incomplete-grid warning
  markStarts<<<grid, threads, 0, stream>>>(starts, length, lines);
  sortSegments(keys, lines, starts, starts + 1, stream);
  return cudaGetLastError();
}
