// Sizes that lack the size of an element, where no allocation is in view to hold them against.
#include <cuda_runtime.h>

struct Table {
  float *onHost, *onDevice;
  int *offsets;
  long count, bytes;
};

void create(Table &table, long rows) {
  table.count = rows * 2;
  table.bytes = rows * 8;
  cudaMalloc(&table.onDevice, table.count * sizeof(float));
}

void upload(const Table &table) {
  cudaMemcpy(table.onDevice, table.onHost, table.count, cudaMemcpyHostToDevice); // expect: memcpy-misuse warning
}

void download(const Table &table) {
  cudaMemcpy(table.onHost, table.onDevice, table.bytes, cudaMemcpyDeviceToHost);
}

void withoutParentheses(Table &table, int rows) {
  cudaMalloc(&table.offsets, rows + 1 * sizeof(int)); // expect: out-of-bounds warning
}

void clearWithoutParentheses(int *offsets, int rows) {
  cudaMemset(offsets, 0, rows + 1 * sizeof(int)); // expect: memcpy-misuse warning
}

void clearWithEnd(int *offsets, size_t bytes, int rows) {
  cudaMemset(offsets, 0, bytes + sizeof(int));
  cudaMemset(offsets, 0, (rows + 1) * sizeof(int));
  cudaMemset(offsets, 0, rows * 4 + 2 * sizeof(int));
}
