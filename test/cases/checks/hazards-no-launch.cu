// What a kernel shows of itself, with no launch in view.

__global__ void transpose(const float *in, float *out, int w, int h) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  if (x < w && y < h)
    tile[threadIdx.y][threadIdx.x] = in[y * w + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  if (x < h && y < w)
    out[y * h + x] = tile[threadIdx.x][threadIdx.y]; // expect: bank-conflict warning
}

__global__ void sumWithTail(const float *x, float *y, int n) {
  __shared__ float part[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    part[threadIdx.x] = x[i];
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step)
      part[threadIdx.x] += part[threadIdx.x + step]; // expect: uninitialized-read warning
    __syncthreads();
  }
  if (threadIdx.x == 0)
    y[blockIdx.x] = part[0];
}

__global__ void sumWithZeros(const float *x, float *y, int n) {
  __shared__ float part[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? x[i] : 0;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step)
      part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    y[blockIdx.x] = part[0];
}

__global__ void smoothInPlace(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1)
    a[i] = a[i - 1] + a[i + 1]; // expect: global-race warning
}

__global__ void addUpperHalf(float *a, int half) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < half)
    a[i] += a[i + half];
}

__global__ void largest(float *most, const float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > *most)
    *most = x[i]; // expect: global-race warning
}

__global__ void wordOfPixel(const unsigned char *rgb, unsigned *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = *reinterpret_cast<const unsigned *>(rgb + 3 * i); // expect: misaligned-access warning
}

__global__ void lastOfFour(const float *x, float *y, int n) {
  __shared__ float part[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    part[threadIdx.x] = x[i];
  __syncthreads();
  if (i < n)
    y[i] = part[threadIdx.x / 4 * 4 + 3];
}
