// The count overflows only with a block that the device refuses.
// silent: index-overflow
__global__ void clear(float *x, size_t count) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) x[i] = 0;
}
void clearAll(float *x, unsigned short blocks, unsigned threads) {
  unsigned count = blocks * threads;
  clear<<<blocks, threads>>>(x, count);
}
