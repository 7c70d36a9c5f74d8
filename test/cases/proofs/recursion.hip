// A recursive function is judged once, for any arguments.
#include <hip/hip_runtime.h>

struct Hit {
  float distance[3];
};
__constant__ float Weights[8];

__device__ float bounce(Hit *hit, unsigned depth) {
  hit->distance[0] = Weights[depth % 8];
  return depth < 100 ? bounce(hit, depth + 1) : hit->distance[2];
}
__global__ void inBoundsAtAnyDepth() { // bounds: proved
  Hit hit;
  bounce(&hit, 0);
}

__device__ float sink(unsigned depth) { return Weights[depth] + (depth < 100 ? sink(depth + 1) : 0); }
__global__ void inBoundsAtFirst() { sink(0); } // bounds: undecided

__device__ void walk(Hit *hit, int left) {
  hit->distance[0] = 0;
  if (left > 0)
    walk(hit + 1, left - 1);
}
__global__ void pointerMovesOn(int count) { // bounds: undecided
  Hit hits[2];
  walk(hits, count);
}
