__global__ void histogram(int *out, const int *in) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  bins[in[threadIdx.x] & 255]++; // expect: shared-race warning
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void permute(int *out, const int *order) {
  __shared__ int moved[256];
  moved[order[threadIdx.x] & 255] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = moved[threadIdx.x];
}

__global__ void largest(float *out, const float *in) {
  __shared__ float most;
  if (threadIdx.x == 0)
    most = 0;
  __syncthreads();
  if (in[threadIdx.x] > most)
    most = in[threadIdx.x]; // expect: shared-race warning
  __syncthreads();
  out[threadIdx.x] = most;
}

void runHistogram(int *out, int *in) { histogram<<<1, 256>>>(out, in); }
void runPermute(int *out, int *order) { permute<<<1, 256>>>(out, order); }
void runLargest(float *out, float *in) { largest<<<1, 256>>>(out, in); }
