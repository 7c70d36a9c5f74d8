__device__ void sortBitonic(float *keys) {
  const int t = threadIdx.x;
  for (int run = 2; run <= 256; run *= 2) {
    for (int step = run / 2; step > 0; step /= 2) {
      const int partner = t ^ step;
      if (partner > t && ((t & run) == 0) == (keys[t] > keys[partner])) {
        const float own = keys[t];
        keys[t] = keys[partner]; // expect: shared-race warning
        keys[partner] = own; // expect: shared-race warning
      }
    }
    __syncthreads();
  }
}
__global__ void sortInHaste(float *x) {
  __shared__ float keys[256];
  keys[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  sortBitonic(keys);
  x[threadIdx.x] = keys[threadIdx.x];
}
void sort(float *x) { sortInHaste<<<1, 256>>>(x); }

__global__ void searchAtOnce(const float *table, float *x, int length) {
  extern __shared__ float staged[];
  for (int i = threadIdx.x; i < length; i += blockDim.x)
    staged[i] = table[i]; // expect: shared-race warning
  int low = 0;
  for (int high = length - 1; low < high;)
    if (const int middle = (low + high) / 2; staged[middle] < x[threadIdx.x])
      low = middle + 1;
    else
      high = middle;
  x[threadIdx.x] = low;
}
void search(const float *table, float *x, int length) {
  searchAtOnce<<<1, 256, length * sizeof(float)>>>(table, x, length);
}
