// Thrust's pointers keep their buffer and their place in it.
#include <thrust/device_vector.h>
#include <thrust/universal_vector.h>

#define CLEAR(name)                                       \
  __global__ void name(float *x, int n) {                 \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;  \
    if (i < n)                                            \
      x[i] = 0;                                           \
  }

CLEAR(clearsTheRest)  // bounds: proved
CLEAR(clearsOneTooMany)  // expect: out-of-bounds error
CLEAR(clearsUniversal)  // expect: out-of-bounds error

int main() {
  thrust::device_vector<float> values(1000);
  clearsTheRest<<<4, 256>>>(thrust::raw_pointer_cast(values.data() + 1), 999);
  clearsOneTooMany<<<4, 256>>>(thrust::raw_pointer_cast(values.data() + 1), 1000);
  thrust::universal_vector<float> shared(999);
  clearsUniversal<<<4, 256>>>(shared.data().get(), 1000);
}
