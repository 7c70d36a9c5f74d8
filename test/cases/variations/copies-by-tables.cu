// Copies whose pointers are entries of a table, and rows whose width has no unit.
#include <cstdlib>
#include <cuda_runtime.h>

struct Planes {
  float *onDevice[4], *onHost[4];
  size_t bytes;
};
void allocate(Planes *planes, int i) {
  cudaMalloc(&planes->onDevice[i], planes->bytes);
  planes->onHost[i] = (float *)malloc(planes->bytes);
}
void fetch(Planes *planes, int i, float **table) {
  cudaMemcpy(planes->onHost[i], planes->onDevice[i], planes->bytes, cudaMemcpyDeviceToHost);
  cudaMemcpy(planes->onDevice[i], planes->onHost[i], planes->bytes, cudaMemcpyDeviceToHost); // expect: memcpy-misuse warning
  cudaMemcpy(table, planes->onDevice, sizeof(planes->onDevice), cudaMemcpyHostToDevice);
}
void copyMatrix(void *to, int toRow, const void *from, int fromRow, int columns, int rows, size_t item) {
  cudaMemcpy2D(to, toRow * item, from, fromRow * item, columns * item, rows, cudaMemcpyDefault);
  cudaMemcpy2D(to, toRow * item, from, fromRow * item, item, rows, cudaMemcpyDefault);
  cudaMemcpy2D(to, toRow * item, from, fromRow * item, columns, rows, cudaMemcpyDefault); // expect: memcpy-misuse warning
}
void upload(float3 *to, const float3 *from, float **table, float **rows, int n) {
  cudaMemcpy(to, from, n * sizeof(from), cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
  cudaMemcpy(to, from, n * sizeof(*from), cudaMemcpyHostToDevice);
  cudaMemcpy(table, rows, n * sizeof(from), cudaMemcpyHostToDevice);
}
