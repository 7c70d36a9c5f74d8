// Each block loads the pointer to its item, or the item's length.
#include <cuda_runtime.h>

__global__ void oneRowTooMany(float **tiles, int rows) {
  float *tile = tiles[blockIdx.x];
  for (int row = threadIdx.x; row <= rows; row += blockDim.x)
    tile[row] = 0; // expect: out-of-bounds warning
}
// The blocks write at one index, and each in its own tile.
__global__ void clears(float **tiles, int rows) { // bounds: undecided
  float *tile = tiles[blockIdx.x];
  for (int row = threadIdx.x; row < rows; row += blockDim.x)
    tile[row] = row + blockIdx.x;
}
__global__ void oneFrameTooMany(float *energies, const int *lengths, int longest) {
  const int frame = blockIdx.x;
  if (frame > lengths[blockIdx.y])
    return;
  if (threadIdx.x == 0)
    energies[blockIdx.y * longest + frame] = 0; // expect: out-of-bounds warning
}
void run(float **tiles, float *energies, int *lengths, int batch, int rows) {
  oneRowTooMany<<<batch, min(rows, 1024)>>>(tiles, rows);
  clears<<<batch, 256>>>(tiles, rows);
  oneFrameTooMany<<<dim3(rows, 8), 64>>>(energies, lengths, rows);
}
