// Releases that are far from the allocation, or from the work.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <thrust/device_vector.h>

#include <cstdio>
#include <cstdlib>

__global__ void fill(float *x) { x[threadIdx.x] = 1; }

class Mailbox {
public:
  Mailbox() { cuMemAllocHost(reinterpret_cast<void **>(&flags), 64); }
  ~Mailbox() { free(flags); } // expect: use-after-free error

private:
  int *flags;
};
void opensAMailbox() { delete new Mailbox; }

class Registered {
public:
  Registered() {
    cells = static_cast<int *>(malloc(4096));
    cudaHostRegister(cells, 4096, 0);
  }
  ~Registered() {
    cudaHostUnregister(cells);
    free(cells);
  }

private:
  int *cells;
};

void releasesOnAnotherStream(cudaStream_t first, cudaStream_t second) {
  float *x;
  cudaMallocAsync(&x, 1024, first);
  fill<<<1, 256, 0, first>>>(x);
  cudaFreeAsync(x, second); // expect: use-after-free warning
}

void releasesOnItsStream(cudaStream_t stream) {
  float *x;
  cudaMallocAsync(&x, 1024, stream);
  fill<<<1, 256, 0, stream>>>(x);
  cudaFreeAsync(x, stream);
}

void scalesWhatIsGone(cublasHandle_t blas, float factor) {
  float *x;
  cudaMalloc(&x, 1024);
  cudaFree(x);
  printf("%p\n", x);
  cublasSscal(blas, 256, &factor, x, 1); // expect: use-after-free error
}

struct Staging {
  float *pinned, *plain, *either;
};
void openStaging(Staging *staging, bool pins) {
  cudaMallocHost(&staging->pinned, 1024);
  staging->plain = new float[256];
  if (pins)
    cudaMallocHost(&staging->either, 1024);
  else
    staging->either = new float[256];
}
void closeStaging(Staging *staging, bool pins) {
  delete[] staging->pinned; // expect: use-after-free error
  cudaFreeHost(staging->plain); // expect: use-after-free error
  if (pins)
    cudaFreeHost(staging->either);
  else
    delete[] staging->either;
}

void releasesAVectorsMemory() {
  thrust::device_vector<float> cells(256);
  cudaFree(thrust::raw_pointer_cast(cells.data())); // expect: use-after-free error
}

__global__ void touchFirst(int *x) { *x = 0; }
struct Growing {
  int *cells;
  size_t capacity;
};
void growsThenLaunches(Growing &list, size_t size) {
  if (size > list.capacity) {
    int *larger;
    cudaMalloc(&larger, size * sizeof(int));
    cudaFree(list.cells);
    list.cells = larger;
  }
  touchFirst<<<1, 1>>>(list.cells);
}
