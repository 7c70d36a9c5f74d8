#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define FIELDS 3
#define AT_U 0
#define AT_V 1
#define AT_SIZE 2

template <typename T, int BATCH>
__global__ void nearestBall(const T* __restrict__ balls, int count, int cols, int rows, T* __restrict__ gap) {
  const int u = blockIdx.x * blockDim.x + threadIdx.x;
  const int v = blockIdx.y * blockDim.y + threadIdx.y;
  __shared__ T staged[BATCH * FIELDS];
  T best = 1e30;

  for (int first = 0; first < count; first += BATCH) {
    const int me = threadIdx.y * blockDim.x + threadIdx.x;
    if (me < BATCH && first + me < count) {
#pragma unroll
      for (int f = 0; f < FIELDS; ++f) staged[me * FIELDS + f] = balls[(first + me) * FIELDS + f];  // expect: shared-race warning
    }
    __syncthreads();
    const int held = min(BATCH, count - first);
    for (int b = 0; b < held; ++b) {
      const T du = staged[b * FIELDS + AT_U] - u, dv = staged[b * FIELDS + AT_V] - v;
      const T distance = sqrt(du * du + dv * dv) - staged[b * FIELDS + AT_SIZE];
      if (distance < best) best = distance;
    }
  }
  if (u < cols && v < rows) gap[v * cols + u] = best;
}

template <typename T>
int trial(int count, int cols, int rows) {
  std::vector<T> balls(count * FIELDS), gap(cols * rows);
  for (T& value : balls) value = rand() % 100;
  T *ballsD, *gapD;
  cudaMalloc((void**)&ballsD, balls.size() * sizeof(T));
  cudaMalloc((void**)&gapD, gap.size() * sizeof(T));
  cudaMemcpy(ballsD, balls.data(), balls.size() * sizeof(T), cudaMemcpyHostToDevice);
  dim3 threads(16, 16), blocks((cols + 15) / 16, (rows + 15) / 16);
  nearestBall<T, 256><<<blocks, threads>>>(ballsD, count, cols, rows, gapD);
  const cudaError_t state = cudaMemcpy(gap.data(), gapD, gap.size() * sizeof(T), cudaMemcpyDeviceToHost);
  printf("%f\n", (double)gap[0]);
  cudaFree(ballsD);
  cudaFree(gapD);
  return state != cudaSuccess;
}

int main(int argc, char** argv) {
  if (argc != 4) return 1;
  return trial<float>(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]));
}
