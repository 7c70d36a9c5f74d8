// Whole warps may wait at other barriers than the rest, if they wait as often.
__global__ void asOften(float *x) {
  __shared__ float tile[128];
  if (threadIdx.x < 128) {
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads(); // expect: barrier-divergence note
    x[threadIdx.x] = tile[127 - threadIdx.x];
    __syncthreads();
  } else {
    __syncthreads(); // expect: barrier-divergence note
    __syncthreads();
  }
}

__global__ void lessOften(float *x) {
  __shared__ float tile[128];
  if (threadIdx.x < 128) {
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads(); // expect: barrier-divergence warning
  } else {
    __syncthreads();
    __syncthreads();
  }
}

void run(float *x) {
  asOften<<<1, 256>>>(x);
  lessOften<<<1, 256>>>(x);
}
