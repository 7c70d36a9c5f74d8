// The caller passes each grid. The other kernels show that such a grid has spare threads.
#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void add(float *x, int n) { if (GID < n) x[GID] += 1; }
__global__ void scale(float *x, int n) { if (GID < n) x[GID] *= 2; }
__global__ void clear(float *x, int n) { x[GID] = 0; } // expect: missing-bounds-check warning
__global__ void byRows(float *x, int pitch) { x[blockIdx.x * pitch + threadIdx.x] = 0; }

void runAdd(dim3 grid, dim3 block, float *x, int n) { add<<<grid, block>>>(x, n); }
void runScale(dim3 grid, dim3 block, float *x, int n) { scale<<<grid, block>>>(x, n); }
void runClear(dim3 grid, dim3 block, float *x, int n) { clear<<<grid, block>>>(x, n); }
void runByRows(dim3 grid, dim3 block, float *x, int pitch) { byRows<<<grid, block>>>(x, pitch); }
