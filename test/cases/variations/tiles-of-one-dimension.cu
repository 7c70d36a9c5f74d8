// A block of one dimension is cut into rows and columns.
#define BLOCKS(n, piece) (((n) + (piece) - 1) / (piece))

template <int Twin> __global__ void clear(float *c, int rows, int columns) {
  const int column = blockIdx.x * 64 + threadIdx.x % 64, row = blockIdx.y * 4 + threadIdx.x / 64;
  if (row < rows && column < columns)
    c[row * columns + column] = 0;
}
void right(float *c, int rows, int columns) {
  clear<0><<<dim3(BLOCKS(columns, 64), BLOCKS(rows, 4)), 256>>>(c, rows, columns);
}
void forWiderTiles(float *c, int rows, int columns) {
  const dim3 grid(BLOCKS(columns, 128), BLOCKS(rows, 4));
  clear<1><<<grid, 256>>>(c, rows, columns); // expect: incomplete-grid warning
}

// Each thread takes four elements, so it is no fault that none starts at the second.
__global__ void inFours(float *c, int columns) {
  const int column = blockIdx.x * 256 + threadIdx.x * 4 % 256;
  if (column < columns)
    c[column] = 0;
}
void fours(float *c, int columns) { inFours<<<BLOCKS(columns, 256), 64>>>(c, columns); }

// The caller says how many blocks share a tile.
__global__ void inGroups(float *c, int columns, int group) {
  const int column = blockIdx.x / group * 64 + threadIdx.x % 64;
  if (column < columns)
    atomicAdd(&c[column], 1);
}
void groups(float *c, int columns, int group, int copies) {
  inGroups<<<BLOCKS(columns, 64) * copies, 256>>>(c, columns, group);
}
