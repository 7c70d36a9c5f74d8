// args: --target=sm_80
// The signs that code expects sizes past 32 bits or past a launch's limits, and twins with none.
#include <torch/extension.h>
#include <algorithm>
#define DATA(tensor) tensor.data_ptr<float>()

__global__ void rowsOfCount(float *x, int length) {
  for (int i = threadIdx.x; i < length; i += 256) x[int(blockIdx.x) * length + i] = 0; // expect: index-overflow warning
}
void clearRows(at::Tensor x) {
  int length = x.size(-1);
  rowsOfCount<<<x.numel() / length, 256>>>(DATA(x), length);
}
__global__ void rowsOfSides(float *x, int length) {
  for (int i = threadIdx.x; i < length; i += 256) x[int(blockIdx.x) * length + i] = 0;
}
void clearMatrix(at::Tensor x) { rowsOfSides<<<x.size(0), 256>>>(DATA(x), x.size(1)); }
__global__ void oneOfTwoWide(float *out, const float *in, int64_t stride, int length) {
  for (int i = threadIdx.x; i < length; i += 256)
    out[blockIdx.x * length + i] = in[blockIdx.x * stride + i]; // expect: index-overflow warning
}
void pack(at::Tensor out, at::Tensor in) {
  oneOfTwoWide<<<in.size(0), 256>>>(DATA(out), DATA(in), in.stride(0), in.size(1));
}
__global__ void narrowSides(float *x, int width, int height) {
  int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  if (column < width && row < height) x[row * width + column] = 0; // expect: index-overflow warning
}
void clearImage(float *x, size_t width, size_t height) {
  narrowSides<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(x, width, height);
}
__global__ void pageStart(float *cache, const int *pages, int length) {
  int64_t start = pages[blockIdx.x] * length; // expect: index-overflow warning
  cache[start + threadIdx.x] = 0;
}
__global__ void smallTable(float *cache, const int *pages, int length) {
  cache[pages[blockIdx.x] * length + threadIdx.x] = 0;
}
void clearPages(float *cache, const int *pages, int count, int length) {
  pageStart<<<count, 64>>>(cache, pages, length);
  smallTable<<<count, 64>>>(cache, pages, length);
}
__global__ void neverLaunched(float *x, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect: index-overflow warning
  if (i < n) x[i] = 0;
}
template <class Count> __global__ void strided(float *x, Count n) {
  for (int64_t i = int64_t(blockIdx.x) * 256 + threadIdx.x; i < n; i += int64_t(gridDim.x) * 256) x[i] = 0;
}
void cutForKernel(at::Tensor x) {
  int64_t n = x.numel();
  strided<int><<<std::min<int64_t>((n + 255) / 256, 4096), 256>>>(DATA(x), n); // expect: index-overflow warning
}
void widenedTooLate(float *x, int rows, int columns) {
  int64_t n = rows * columns; // expect: index-overflow warning
  strided<<<4096, 256>>>(x, n);
}
__global__ void flat(float *x, int rows, int columns) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < rows * columns) x[i] = 0;
}
void countFailsFirst(int rows, int columns) {
  float *x;
  cudaMalloc(&x, size_t(rows) * columns * sizeof(float));
  flat<<<(rows * columns + 255) / 256, 256>>>(x, rows, columns); // expect: index-overflow warning
}
__global__ void flatAgain(float *x, int rows, int columns) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < rows * columns) x[i] = 0; // expect: index-overflow warning
}
void boundFailsFirst(int rows, int columns) {
  const size_t n = size_t(rows) * columns;
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  flatAgain<<<(n + 255) / 256, 256>>>(x, rows, columns);
}
__global__ void words(unsigned *x) { x[blockIdx.x * 64 + threadIdx.x] = 0; }
void cutBeforeAnyUse(size_t fileBytes) {
  const unsigned bytes = fileBytes;
  unsigned *x;
  cudaMalloc(&x, (bytes + 255) / 256 * 256);
  words<<<(bytes + 255) / 256, 64>>>(x);
}

__global__ void inFours(float *x, int n) {
  int i = 4 * (blockIdx.x * 256 + threadIdx.x);
  if (i < n) *reinterpret_cast<float4 *>(x + i) = make_float4(0, 0, 0, 0); // expect: out-of-bounds warning
}
void anyCount(at::Tensor x) { int n = x.numel(); inFours<<<(n + 1023) / 1024, 256>>>(DATA(x), n); }
__global__ void inFoursChecked(float *x, int n) {
  int i = 4 * (blockIdx.x * 256 + threadIdx.x);
  if (i < n) *reinterpret_cast<float4 *>(x + i) = make_float4(0, 0, 0, 0);
}
void roundRows(at::Tensor x) {
  TORCH_CHECK(x.size(-1) % 4 == 0);
  int n = x.numel();
  inFoursChecked<<<(n + 1023) / 1024, 256>>>(DATA(x), n);
}

__global__ void mark(float *x) { x[0] = 1; }
__global__ void markAll(float *x, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = 1;
}
void tall(float *x, int batch, int length, int width) {
  mark<<<dim3((width + 31) / 32, (batch * length + 31) / 32), dim3(32, 32)>>>(x); // expect: launch-limits warning
  mark<<<dim3(1, (length + 63) / 64), dim3(4, 64)>>>(x); // expect: launch-limits warning
  mark<<<dim3((width + 31) / 32, (length + 31) / 32), dim3(32, 32)>>>(x);
}
void blockForLoop(float *x, int items) { markAll<<<1, items>>>(x, items); } // expect: launch-limits warning
void swapped(float *x, int cells) { markAll<<<256, (cells + 255) / 256>>>(x, cells); } // expect: launch-limits warning
void forward(float *x, int boxes) {
  if (boxes == 0) return;
  mark<<<boxes, 64>>>(x);
}
void backward(float *x, int boxes) { mark<<<boxes, 64>>>(x); } // expect: launch-limits note

__global__ void fromPitched(float *dense, const char *pitched, size_t pitch, int width) {
  dense[blockIdx.x * width + threadIdx.x] = reinterpret_cast<const float *>(pitched + blockIdx.x * pitch)[threadIdx.x];
}
__global__ void spin(int64_t *left, int64_t ticks) { *left = ticks; }
void noSigns(float *dense, const char *pitched, size_t pitch, int64_t *left, int rows, int width) {
  fromPitched<<<rows, 64>>>(dense, pitched, pitch, width);
  spin<<<1, 1>>>(left, rows * width);
}

// The witness has large sizes, and no list with billions of items.
__global__ void sumLists(size_t count, float *items, const unsigned *lengths, int most, int width) {
  const int list = blockIdx.x * blockDim.x + threadIdx.x;
  if (list >= count)
    return;
  const int length = lengths[list];
  const int first = list * most * width; // expect: index-overflow warning
  for (int part = 0; part < width; ++part)
    for (int item = 1; item < length; ++item)
      items[first + part] += items[first + item * width + part];
}

void sumAllLists(const unsigned *count, float *items, const unsigned *lengths, int most, int width) {
  sumLists<<<(*count + 255) / 256, 256>>>(*count, items, lengths, most, width);
}
