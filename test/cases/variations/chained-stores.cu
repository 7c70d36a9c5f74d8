// The value of an assignment is not read back from memory.
__global__ void clearBoth(int *out) {
  __shared__ float first, second;
  first = second = 0;
  __syncthreads();
  out[threadIdx.x] = first + second;
}
void run(int *out) { clearBoth<<<1, 256>>>(out); }
