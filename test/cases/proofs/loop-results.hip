// Indices and pointers that a loop leaves behind.
#include <hip/hip_runtime.h>

__global__ void nearest(const float *distance, int *votes, int k) {  // bounds: proved
  int best = 0;
  for (int i = 1; i < k; ++i)
    if (distance[i] < distance[best]) best = i;
  atomicAdd(&votes[best], 1);
}

__global__ void perhapsNone(const float *distance, int *votes, int k) {  // bounds: undecided
  int best = -1;
  for (int i = 0; i < k; ++i)
    if (distance[i] < 1) best = i;
  atomicAdd(&votes[best], 1);
}

__global__ void oneAfter(const float *distance, int *votes, int k) {  // bounds: undecided
  int next = 0;
  for (int i = 0; i < k; ++i)
    if (distance[i] < 1) next = i + 1;
  atomicAdd(&votes[next], 1);
}

__global__ void firstZero(const float *distance, int *votes, int k) {  // bounds: proved
  int i = k - 1;
  while (i > 0 && distance[i] != 0) --i;
  atomicAdd(&votes[i], 1);
}

__global__ void pastTheLast(const float *distance, int *votes, int k) {  // bounds: undecided
  int i = 0;
  for (; i < k; ++i)
    if (distance[i] == 0) break;
  atomicAdd(&votes[i], 1);
}

__global__ void limitFalls(const float *distance, int *votes, int k) {  // bounds: undecided
  int i = 0, end = 5000;
  for (; i < end; ++i)
    if (distance[0] > i) end = 0;
  if (end == 0) atomicAdd(&votes[i], 1);
}

__global__ void fill(float *x, int n) {  // bounds: proved
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}

struct Parts {
  float *a, *b, *c, *d, *e, *f, *g, *h, *i, *j;
};

int main(int, char **argv) {
  const int k = atoi(argv[1]);
  if (k < 1) return 1;
  float *distance;
  int *votes;
  hipMalloc(&distance, k * sizeof(float));
  hipMalloc(&votes, k * sizeof(int));
  hipMemset(distance, 0, k * sizeof(float));
  hipMemset(votes, 0, k * sizeof(int));
  nearest<<<1, 64>>>(distance, votes, k);
  perhapsNone<<<1, 64>>>(distance, votes, k);
  oneAfter<<<1, 64>>>(distance, votes, k);
  firstZero<<<1, 64>>>(distance, votes, k);
  pastTheLast<<<1, 64>>>(distance, votes, k);
  limitFalls<<<1, 64>>>(distance, votes, k);

  Parts parts;
  float **table[] = {&parts.a, &parts.b, &parts.c, &parts.d, &parts.e,
                     &parts.f, &parts.g, &parts.h, &parts.i, &parts.j};
  const int sizes[] = {k, k, k, k, k, k, k, k, k, 3 * k};
  int total = 0;
  for (int i = 0; i < 10; ++i) total += sizes[i];
  float *next;
  hipMalloc(&next, total * sizeof(float));
  for (int i = 0; i < 10; ++i) {
    *table[i] = next;
    next += sizes[i];
  }
  fill<<<(3 * k + 255) / 256, 256>>>(parts.j, 3 * k);
}
