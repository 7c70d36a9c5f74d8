// An object that a loop replaces no longer has the sizes that it had before.
#include <torch/extension.h>
#define KERNEL(name) __global__ void name(float *x) { x[blockIdx.x] = 0; }

KERNEL(kept)  // bounds: proved
KERNEL(replaced)  // bounds: conditional
void tensors(at::Tensor like) {
  at::Tensor same = at::zeros({100}, like.options()), other = at::zeros({100}, like.options());
  for (int round = 0; round < 50; ++round) {
    kept<<<100, 64>>>(same.data_ptr<float>());
    replaced<<<100, 64>>>(other.data_ptr<float>());
    other = at::zeros({10}, like.options());
  }
}

struct Shape { int n; };
KERNEL(afterLoop)  // bounds: undecided
void copies(Shape first, Shape second, int rounds) {
  Shape shape = first;
  for (int round = 0; round < rounds; ++round) shape = second;
  float *x;
  cudaMalloc(&x, first.n * sizeof(float));
  afterLoop<<<shape.n, 64>>>(x);
}
