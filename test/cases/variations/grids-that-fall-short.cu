// Launches that leave elements out, beside twins that do not.
#include <algorithm>
#define X (blockIdx.x * blockDim.x + threadIdx.x)

template <int Twin> __global__ void smooth(const float *in, float *out, int n, int radius) {
  __shared__ float tile[256];
  const int piece = blockDim.x - 2 * radius, at = blockIdx.x * piece + threadIdx.x - radius;
  tile[threadIdx.x] = at >= 0 && at < n ? in[at] : 0;
  __syncthreads();
  if (threadIdx.x >= radius && threadIdx.x < piece + radius && at < n)
    out[at] = tile[threadIdx.x - radius] + tile[threadIdx.x + radius];
}
void byInputTile(float *in, float *out, int n, int radius) {
  smooth<0><<<(n + 255) / 256, 256>>>(in, out, n, radius); // expect: incomplete-grid warning
}
void byOutputTile(float *in, float *out, int n, int radius) {
  const int piece = 256 - 2 * radius;
  smooth<1><<<(n + piece - 1) / piece, 256>>>(in, out, n, radius);
}

// A label picks an element of the thread's own row, and so of no other.
__global__ void gradient(float *rows, const int *labels, int batch, int classes) {
  const int row = X;
  if (row >= batch)
    return;
  for (int j = 0; j < classes; ++j)
    rows[row * classes + j] = 0;
  rows[row * classes + labels[row]] = 1;
}
void backward(float *rows, int *labels, int batch, int classes) {
  const int blocks = (classes + 255) / 256;
  gradient<<<blocks, 256>>>(rows, labels, batch, classes); // expect: incomplete-grid warning
}

__global__ void flip(float *state, long long n, int bit) {
  const long long i = X;
  if (i < n && (i & (1LL << bit)) != 0)
    state[i] = -state[i];
}
void flipHalf(float *state, long long n, int bit) {
  flip<<<(n / 2 + 127) / 128, 128>>>(state, n, bit); // expect: incomplete-grid warning
}

struct Vector {
  int size() const;
  int length;
};
__global__ void halve(float *x, int n) {
  if (threadIdx.x < n)
    x[threadIdx.x] /= 2;
}
void inOneBlock(float *x, const Vector &shape) {
  const int n = shape.size();
  int threads = 64;
  while (threads < n)
    threads *= 2;
  halve<<<1, std::min(threads, 256)>>>(x, n); // expect: incomplete-grid warning
}

// The other branch's launch does not run with this one, so it covers nothing for it.
__global__ void fromStart(float *x, int n) {
  const int i = X;
  if (i < n)
    x[i] = 0;
}
void eitherWay(float *x, int n, bool skips) {
  if (skips)
    fromStart<<<(n - 64 + 255) / 256, 256>>>(x + 64, n - 64);
  else
    fromStart<<<(n + 255) / 256, 128>>>(x, n); // expect: incomplete-grid warning
}
