// One struct type serves both sides, so a field's one allocation in view says nothing of the other.
#include <cstdlib>

struct Sparse {
  int *columns;
  double *values;
};
void convert(Sparse *);

void upload(Sparse *onDevice, int *spare, int n) {
  Sparse onHost;
  convert(&onHost);
  cudaMalloc(&onDevice->columns, n * sizeof(int));
  cudaMemcpy(onDevice->columns, onHost.columns, n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(spare, onHost.columns, n * sizeof(int), cudaMemcpyHostToDevice);
}

struct Rows {
  long *starts;
};
void allocate(Rows *rows, int n) { rows->starts = (long *)calloc(n + 1, sizeof(long)); }
void releaseOnDevice(const Rows *onDevice) {
  Rows copy;
  cudaMemcpy(&copy, onDevice, sizeof(Rows), cudaMemcpyDeviceToHost);
  cudaFree(copy.starts);
}

struct OnlyOnHost {
  long *starts;
};
void allocate(OnlyOnHost *rows, int n) { rows->starts = (long *)calloc(n + 1, sizeof(long)); }
void release(OnlyOnHost *rows) {
  cudaFree(rows->starts); // expect: use-after-free error
}
