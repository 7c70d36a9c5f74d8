// Static shared variables lie one after the other, each at its own alignment.

__global__ void afterScalar(const float4 *x, float *y) {
  __shared__ float scale;
  __shared__ float row[256 * 4];
  scale = 2;
  reinterpret_cast<float4 *>(row)[threadIdx.x] = x[threadIdx.x]; // expect: misaligned-access warning
  __syncthreads();
  y[threadIdx.x] = row[threadIdx.x] * scale;
}

__global__ void declaredAligned(const float4 *x, float *y) {
  __shared__ float scale;
  __shared__ __align__(16) float row[256 * 4];
  scale = 2;
  reinterpret_cast<float4 *>(row)[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = row[threadIdx.x] * scale;
}

__global__ void beforeScalar(const float4 *x, float *y) {
  __shared__ float row[256 * 4];
  __shared__ float scale;
  scale = 2;
  reinterpret_cast<float4 *>(row)[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = row[threadIdx.x] * scale;
}
