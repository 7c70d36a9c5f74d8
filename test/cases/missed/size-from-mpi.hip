#include <hip/hip_runtime.h>
#include <mpi.h>
__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] *= 2;  // expect: missing-bounds-check error
}
static void run(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(x, n);
  hipFree(x);
}
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  run(100000 / ranks);
  MPI_Finalize();
}
