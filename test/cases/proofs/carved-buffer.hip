// One allocation that is divided by a table of sizes, of which an empty one gets no pointer.
#include <hip/hip_runtime.h>
#include <cstdlib>

#define FILL { int i = blockIdx.x * 256 + threadIdx.x; if (i < n) x[i] = 0; }
__global__ void ownSize(float *x, int n) FILL  // bounds: proved
__global__ void pastTheEnd(float *x, int n) FILL  // expect: out-of-bounds error
__global__ void emptyPart(float *x, int n) FILL  // bounds: undecided

int main(int, char **argv) {
  const int rows = atoi(argv[1]), columns = atoi(argv[2]), extra = atoi(argv[3]);
  const int sizes[3] = {extra, rows, rows * columns};
  float *all, *parts[3];
  hipMalloc(&all, (sizes[0] + sizes[1] + sizes[2]) * sizeof(float));
  for (int i = 0; i < 3; ++i) {
    if (sizes[i] == 0) {
      parts[i] = nullptr;
    } else {
      parts[i] = all;
      all += sizes[i];
    }
  }
  ownSize<<<(sizes[2] + 255) / 256, 256>>>(parts[2], sizes[2]);
  pastTheEnd<<<(sizes[2] + 256) / 256, 256>>>(parts[2], sizes[2] + 1);
  emptyPart<<<(rows + 255) / 256, 256>>>(parts[0], rows);
  return hipGetLastError();
}
