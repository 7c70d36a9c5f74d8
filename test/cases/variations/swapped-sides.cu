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
