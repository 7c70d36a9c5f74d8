#include <hip/hip_runtime.h>
#include <vector>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *x, int n) { if (GID < n) x[GID] = 0; }
__global__ void narrow(float *x, size_t n) {
  int i = GID; // expect: index-overflow warning
  if (i < n) x[i] = 0;
}
__global__ void wide(float *x, size_t n) { size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; if (i < n) x[i] = 0; }
__global__ void transpose(const float *in, float *out, int n) {
  int x = GID, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}
__global__ void hugeTile(float *x) { __shared__ float tile[130][130]; tile[0][threadIdx.x] = x[0]; }

void copies(int n) {
  std::vector<float> host(n);
  float *device, *managed, *pinned, stack[16];
  hipMalloc(&device, n * sizeof(float));
  hipMallocManaged(&managed, n * sizeof(float));
  hipHostMalloc(&pinned, n * sizeof(float));
  hipMemcpy(device, host.data(), n * sizeof(double), hipMemcpyHostToDevice); // expect: memcpy-misuse error
  hipMemcpy(host.data(), device, n, hipMemcpyDeviceToHost); // expect: memcpy-misuse warning
  hipMemset(device, 0, n); // expect: memcpy-misuse warning
  hipMemcpy(host.data(), device, n / 2 * sizeof(float), hipMemcpyDeviceToHost);
  hipMemcpy(stack, device, sizeof stack, hipMemcpyDeviceToHost);
  hipMemcpy(stack, device, 20 * sizeof(float), hipMemcpyDeviceToHost); // expect: memcpy-misuse error
  fill<<<(n + 63) / 64, 64>>>(host.data(), n); // expect: host-device-pointer error
  fill<<<1, 64>>>(stack, 16); // expect: host-device-pointer error
  fill<<<(n + 63) / 64, 64>>>(managed, n);
  fill<<<(n + 63) / 64, 64>>>(pinned, n);
  hipDeviceSynchronize();
  managed[0] = pinned[0];
  printf("%f\n", device[0]); // expect: host-device-pointer error
}
void sizes(float *x, size_t n, int side) {
  narrow<<<(n + 255) / 256, 256>>>(x, n);
  wide<<<int((n + 255) / 256), 256>>>(x, n);
  transpose<<<dim3((side + 15) / 16, (side + 15) / 16), dim3(16, 16)>>>(x, x, side);
  hugeTile<<<1, 64>>>(x); // expect: launch-limits error
}
