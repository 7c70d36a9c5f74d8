#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void clear(float *x, int n) { if (GID < n) x[GID] = 0; }

struct Layer {
  float *scratch = nullptr;
  int batch = 0;
  void forward(int n);
  void careless(int n);
};
void Layer::forward(int n) {
  if (batch != n) {
    batch = n;
    cudaFree(scratch);
    cudaMalloc(&scratch, n * sizeof(float));
  }
  clear<<<(n + 255) / 256, 256>>>(scratch, n);
}
void Layer::careless(int n) {
  if (batch != n)
    cudaFree(scratch);
  clear<<<(n + 255) / 256, 256>>>(scratch, n); // expect: use-after-free warning
}

void withoutStreams(float *x, int n, cudaStream_t stream) {
#ifdef WITH_STREAMS
  clear<<<(n + 255) / 256, 256, 0, stream>>>(x, n);
#else
  clear<<<(n + 255) / 256, 256>>>(x, n);
#endif
}
void forgetsStream(float *x, int n, cudaStream_t stream) {
  clear<<<(n + 255) / 256, 256>>>(x, n); // expect: stream-race warning
}

struct Table {
  int rows = 0;
  int *starts = nullptr;
  ~Table() {
    if (rows != 0)
      delete[] starts;
  }
};
void dropTable(Table *onDevice) {
  Table view;
  cudaMemcpy(&view, onDevice, sizeof(Table), cudaMemcpyDeviceToHost);
  cudaFree(view.starts);
}

__constant__ float densities[10];
__global__ void byPhase(const unsigned short *codes, float *out) {
  out[threadIdx.x] = densities[codes[threadIdx.x] & 0x7ff];
  out[threadIdx.x] += densities[codes[threadIdx.x] & 0xf]; // expect: out-of-bounds error
}
void runByPhase(unsigned short *codes, float *out) { byPhase<<<1, 64>>>(codes, out); }
