// Where a partial specialisation is instantiated, its pattern is not judged beside the instance.
#include <cuda_runtime.h>

template <class T> struct View {
  T *data;
  int length;
  int size() const { return length; }
};
template <class T> __global__ void clear(View<T> view, int n) { // bounds: conditional
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    view.data[i] = 0;
}
template <class Device, class T> struct Clear;
template <class T> struct Clear<int, T> {
  void operator()(View<T> view) {
    auto n = view.size();
    clear<T><<<(n + 255) / 256, 256>>>(view, n);
  }
};
template struct Clear<int, float>;
