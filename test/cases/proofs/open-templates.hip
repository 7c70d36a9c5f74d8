// Templates that nothing instantiates are proved for all their arguments.
#include <hip/hip_runtime.h>

template <int Rows, int Columns> __global__ void tile() { // bounds: proved
  __shared__ float cells[Rows][Columns + 1];
  for (int row = threadIdx.y; row < Rows; row += blockDim.y)
    for (int column = threadIdx.x; column < Columns; column += blockDim.x)
      cells[row][column] = 0;
}

template <int Count> __global__ void onePast() { // bounds: undecided
  float values[Count];
  for (int i = 0; i <= Count; ++i)
    values[i] = 0;
}

template <int Count> __device__ void clear(float *values) {
  for (int i = 0; i < Count; ++i)
    values[i] = 0;
}
template <int Count> __global__ void passedOn() { // bounds: proved
  float values[2 * Count];
  clear<Count>(values + Count);
}
template <int Count> __global__ void passedOnLarger() { // bounds: undecided
  float values[Count];
  clear<Count + 1>(values);
}

template <int Count> __global__ void asserted() { // bounds: proved
  static_assert(Count <= 16);
  float values[16];
  clear<Count>(values);
}
template <int Count> __global__ void notAsserted() { // bounds: conditional
  float values[16];
  clear<Count>(values);
}

template <class T> __global__ void castToAnyType() { // bounds: undecided
  __shared__ float values[4];
  reinterpret_cast<T *>(values)[3] = T();
}

template <class T> __device__ void grow(int &index, T) { index += 4; }
__device__ void grow(int &, void *) {}
template <class T> __global__ void changedByAnOverload(T tag) { // bounds: undecided
  float values[4];
  int index = 0;
  grow(index, tag);
  values[index] = 0;
}

template <int Count> __global__ void throughALambda() { // bounds: proved
  float values[Count];
  const auto set = [&](int i) { values[i] = 0; };
  set(Count - 1);
}

template <int Step> __global__ void stepIsAParameter(float *x, unsigned n) { // bounds: conditional
  for (unsigned i = threadIdx.x; i < n; i += Step)
    x[i] = 0;
}

// The address of a variable of a template's type has no type yet.
template <int Width, class T> __device__ void addUp(T *sum) { *sum += T(Width); }
template <int Width> __device__ void addUp(float *sum) { *sum += Width; }
template <int Width, class T> __global__ void givesAnAddress() { // bounds: undecided
  T sum = T();
  addUp<Width>(&sum);
}
