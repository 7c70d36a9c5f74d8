// A helper that takes any `thread_group` is read for the group that it is given.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ int sum(cg::thread_group group, int *room, int value) {
  const int lane = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    room[lane] = value;
    group.sync();
    if (lane < half)
      value += room[lane + half];
    group.sync();
  }
  return value;
}

__device__ int hastySum(cg::thread_group group, int *room, int value) {
  const int lane = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    room[lane] = value; // expect: shared-race warning
    if (lane < half)
      value += room[lane + half];
    group.sync();
  }
  return value;
}

__global__ void ofBlock(int *x) {
  __shared__ int room[256];
  x[threadIdx.x] = sum(cg::this_thread_block(), room, x[threadIdx.x]);
}

__global__ void ofTiles(int *x) {
  __shared__ int room[256];
  const cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), 16);
  x[threadIdx.x] = sum(tile, room + threadIdx.x / 16 * 16, x[threadIdx.x]);
}

__global__ void inHaste(int *x) {
  __shared__ int room[256];
  x[threadIdx.x] = hastySum(cg::this_thread_block(), room, x[threadIdx.x]);
}

void run(int *x) {
  ofBlock<<<1, 256>>>(x);
  ofTiles<<<1, 256>>>(x);
  inHaste<<<1, 256>>>(x);
}
