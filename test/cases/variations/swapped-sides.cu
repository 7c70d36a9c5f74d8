__global__ void fill(float *image, int height, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    image[y * width + x] = 1;
}

void byHeightFirst(float *image, int height, int width) {
  dim3 grid((height + 15) / 16, (width + 15) / 16);
  fill<<<grid, dim3(16, 16)>>>(image, height, width); // expect: incomplete-grid warning
}
void byWidthFirst(float *image, int height, int width) {
  fill<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(image, height, width);
}

__global__ void clearRows(float *x, int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < columns)
    x[blockIdx.y * columns + column] = 0;
}
void batchFirst(float *x, int batch, int columns) {
  clearRows<<<dim3(batch, (columns + 255) / 256), 256>>>(x, columns); // expect: incomplete-grid warning
}

__global__ void clear(float *image, int height, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    image[y * width + x] = 0;
}
void blockFirst(float *image, int height, int width) {
  dim3 block(8, 8), grid(width / block.x + 1, height / block.y + 1);
  clear<<<block, grid>>>(image, height, width); // expect: launch-limits warning
}

// The columns to the right of the diagonal are left out by the kernel, however many blocks there are.
__global__ void copyLower(const float *from, float *to, int rows, int columns, int pitch) {
  int row = blockIdx.x * 64 + threadIdx.x, first = blockIdx.y * 32;
  if (row < rows && row + 64 > first)
    for (int j = 0; j < 32 && first + j < columns && row >= first + j; ++j)
      to[row + (first + j) * pitch] = from[row + (first + j) * pitch];
}
void lowerTriangle(const float *from, float *to, int rows, int columns, int pitch) {
  copyLower<<<dim3((rows + 63) / 64, (columns + 31) / 32), 64>>>(from, to, rows, columns, pitch);
}
__global__ void clearUpper(float *to, int rows, int columns) {
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  if (row <= column && row < rows && column < columns)
    to[row * columns + column] = 0;
}
void upperTriangle(float *to, int rows, int columns) {
  clearUpper<<<dim3((columns + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(to, rows, columns);
}

#define WINDOW(name, inside)                                                                   \
  __global__ void name(float *out, const float *image, int height, int width, int radius) {   \
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;                  \
    if (x >= width || y >= height)                                                             \
      return;                                                                                  \
    for (int row = y - radius; row <= y + radius; ++row)                                       \
      for (int column = x - radius; column <= x + radius; ++column)                            \
        if (row >= 0 && column >= 0 && (inside))                                               \
          out[y * width + x] += image[row * width + column];                                   \
  }
WINDOW(blur, row < height && column < width)
WINDOW(blurCrosswise, row < width && column < height) // expect: out-of-bounds warning
void blurBoth(float *out, const float *image, int height, int width, int radius) {
  const dim3 grid((width + 15) / 16, (height + 15) / 16);
  blur<<<grid, dim3(16, 16)>>>(out, image, height, width, radius);
  blurCrosswise<<<grid, dim3(16, 16)>>>(out, image, height, width, radius);
}
