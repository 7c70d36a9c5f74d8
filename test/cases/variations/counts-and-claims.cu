// Grids, limits, sizes and copies that the code around them shows to be wrong.
#include <cuda/std/__detail/part.h>
#include <cuda_runtime.h>
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

template <class T> struct Array { T *data; size_t count; size_t side(int) const; };
template <class T> __global__ void clear(T *x, int n) { if (GLOBAL < n) x[GLOBAL] = 0; }
template <class T> void byCast(Array<T> &a) {
  clear<<<dim3(static_cast<unsigned>(a.count / 256)), 256>>>(a.data, a.count);  // expect: grid-floor-division warning
}
template <class T> void byBraces(Array<T> &a) {
  dim3 grid;
  grid = {a.count / 256, 1, 1};  // expect: grid-floor-division warning
  clear<<<grid, 256>>>(a.data, a.count);
}
template <class Plan> __global__ void apply(Plan plan, int n) { if (GLOBAL < n) plan.at(GLOBAL) += 1; }
template <class T> void byOtherName(Array<T> &to, Array<T> &from) {
  apply<<<to.side(1) / 64, 64>>>(to, from.side(1));  // expect: grid-floor-division warning
}

__global__ void fours(float *x, int n) {
  for (int i = GLOBAL * 4; i < n && i < GLOBAL * 4 + 4; ++i) x[i] = 0;
}
void threadsRoundedDown(float *x, int n) {
  const int threads = ceil(n / 4);  // expect: grid-floor-division warning
  fours<<<ceil(threads / 128.0), 128>>>(x, n);
}

__global__ void columnSums(const float *x, float *sums, int columns, int rows) {
  if (GLOBAL >= columns) return;
  for (int row = 0; row < rows; ++row) sums[GLOBAL] += x[row * columns + GLOBAL];
}
void countedFromRows(const float *x, float *sums, int columns, int rows) {
  columnSums<<<(rows + 63) / 64, 64>>>(x, sums, columns, rows);  // expect: incomplete-grid warning
}
void countedFromColumns(const float *x, float *sums, int columns, int rows) {
  columnSums<<<(columns + 63) / 64, 64>>>(x, sums, columns, rows);
}

__global__ void __launch_bounds__(1024) rowsOf(float *x, int length) { x[threadIdx.y * length + threadIdx.x] = 0; }
void rowsRoundedUp(float *x, int length) {
  rowsOf<<<1, dim3(min(length, 1024), (1024 + length - 1) / length)>>>(x, length);  // expect: launch-limits warning
}

__global__ void __launch_bounds__(1024) staged(float *x, int n) {
  extern __shared__ float copy[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) copy[i] = x[i];
}
void moreThanBlock(float *x, int n) { staged<<<1, min(n, 1024), n * sizeof(float)>>>(x, n); }  // expect: launch-limits warning

static int threadsFor(int) { return 256; }
__global__ void strided(float *x, long n) {
  const int start = blockIdx.x * blockDim.x + threadIdx.x;  // expect: index-overflow warning
  for (long i = start; i < n; i += blockDim.x * gridDim.x) x[i] = 0;
}
void cutForNothing(float *x, long n) { strided<<<(n + 255) / 256, threadsFor(n)>>>(x, n); }

void allocate(short **in, float **out, int samples, int channels, int trials) {
  cudaMalloc(in, samples * (size_t)channels * sizeof(short));
  cudaMalloc(out, samples * trials * sizeof(float));  // expect: index-overflow warning
}

__global__ void pack(double *staging);
void exchange(double *staging, double *message, int n, bool isSending) {
  pack<<<1, 64>>>(staging);
  if (isSending)
    cudaMemcpy(staging, message, n * sizeof(double), cudaMemcpyDeviceToHost);  // expect: memcpy-misuse warning
}

// Neither a group's width, which is made up, nor a test after the reads hides these.
__global__ void groups(float *x, int n, int width) {
  __shared__ float part[256];
  if (GLOBAL / width >= n) return;
  part[threadIdx.x] = x[GLOBAL];
  __syncthreads();  // expect: barrier-divergence warning
  if (GLOBAL % width < width / 2) x[GLOBAL] = part[threadIdx.x + width / 2];
}
void launchGroups(int blocks, int threads, float *x, int n, int width) { groups<<<blocks, threads>>>(x, n, width); }

__device__ void leastOf(float *values);
__global__ void least(const float *x, const int *label, float *out, int n) {
  __shared__ float values[128];
  const int own = label[GLOBAL];  // expect: missing-bounds-check warning
  values[threadIdx.x] = GLOBAL < n && own > 0 ? x[GLOBAL] : 0;
  __syncthreads();
  leastOf(values);
  if (threadIdx.x == 0) out[blockIdx.x] = values[0];
}
void launchLeast(int blocks, const float *x, const int *label, float *out, int n) { least<<<blocks, 128>>>(x, label, out, n); }

// The narrow product is not the one that sizes the device's buffer.
void mirror(float **host, float **device, int points, int sides) {
  *host = (float *)malloc(points * sides * sizeof(float));
  cudaMalloc(device, (size_t)sides * points * sizeof(float));
}
