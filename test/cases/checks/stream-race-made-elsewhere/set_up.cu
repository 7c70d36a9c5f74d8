// The program's only stream is a blocking one.
#include <cuda_runtime.h>

cudaStream_t workStream;
void setUp() { cudaStreamCreate(&workStream); }
