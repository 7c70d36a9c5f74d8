// args: -- -UPROJECT_WITH_CUDA
#ifdef PROJECT_WITH_CUDA
__global__ void fill(float *x) { // bounds: compiled-out
  x[threadIdx.x - 1] = 0;
}
#endif
