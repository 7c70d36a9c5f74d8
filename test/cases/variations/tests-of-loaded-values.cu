// Tests of loaded reals part a block's threads, and tests of a block's own data keep none of them out.
#include <cassert>
#define GLOBAL (int(blockIdx.x * blockDim.x + threadIdx.x))
#define STAGE                 \
  __shared__ float tile[256]; \
  tile[threadIdx.x] = x[GLOBAL]

__global__ void skipsNegative(const float *x, float *out) {
  STAGE;
  if (x[GLOBAL] < 0) return;
  __syncthreads(); // expect: barrier-divergence warning
  out[GLOBAL] = tile[0];
}
__global__ void skipsNan(const float *x, float *out) {
  STAGE;
  if (isnan(x[GLOBAL])) return;
  __syncthreads(); // expect: barrier-divergence warning
  out[GLOBAL] = tile[0];
}
__global__ void skipsBlock(const float *x, float *out) {
  STAGE;
  if (x[blockIdx.x] < 0) return;
  __syncthreads();
  out[GLOBAL] = tile[0];
}
__global__ void asserts(const float *x, float *out) {
  STAGE;
  assert(x[GLOBAL] >= 0);
  __syncthreads();
  out[GLOBAL] = tile[0];
}
void run(const float *x, float *out) {
  skipsNegative<<<4, 256>>>(x, out);
  skipsNan<<<4, 256>>>(x, out);
  skipsBlock<<<4, 256>>>(x, out);
  asserts<<<4, 256>>>(x, out);
}

__global__ void unlessDone(const int *done, float *x) {
  if (done[blockIdx.x]) return;
  x[GLOBAL] = 0; // expect: missing-bounds-check warning
}
__global__ void forRounds(const int *rounds, float *x) {
  for (int round = 0; round < *rounds; ++round) x[GLOBAL] *= 2; // expect: missing-bounds-check warning
}
void runUneven(const int *table, float *x, int n) {
  unlessDone<<<(n + 255) / 256, 256>>>(table, x);
  forRounds<<<(n + 255) / 256, 256>>>(table, x);
}

// The positions past the cut are read too, so it is not the end of the data.
__global__ void crossOver(float *child, const float *parents, const int *cuts, int genes) {
  for (int gene = threadIdx.x; gene < genes; gene += blockDim.x)
    if (gene <= cuts[0])
      child[gene] = parents[gene];
    else
      child[gene] = parents[genes + gene];
}
__global__ void padText(float *padded, const float *text, const int *lengths, int width) {
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    if (i <= lengths[0])
      padded[i] = text[i]; // expect: out-of-bounds warning
    else
      padded[i] = 0;
}
