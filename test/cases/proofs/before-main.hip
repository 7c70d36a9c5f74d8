// A global that a static initializer changes no longer has the value that it is declared with.
#include <hip/hip_runtime.h>

#define FILL { if (threadIdx.x < n) x[threadIdx.x] = 0; }
__global__ void untouched(float *x, int n) FILL  // bounds: proved
__global__ void fromLastRound(float *x, int n) FILL  // bounds: undecided
__global__ void registered(float *x, int n) FILL  // bounds: conditional
__global__ void launchedEarly(float *x, int n) FILL  // bounds: undecided

static float *early;
static int started = (hipMalloc(&early, 4), launchedEarly<<<1, 256>>>(early, 500), 0);

static int plain = 100, raised = 100;
static void raise() { raised = 500; }
static struct Registration {
  Registration() { raise(); }
} registration;

int main(int argc, char **) {
  float *x;
  hipMalloc(&x, 100 * sizeof(float));
  untouched<<<1, 256>>>(x, plain);
  launchedEarly<<<1, 256>>>(x, 100);
  int n;
  for (int round = 0; round < argc; ++round) {
    if (round == 0) n = 100;
    fromLastRound<<<1, 256>>>(x, n);
    n = 500;
  }
  registered<<<1, 256>>>(x, raised);
}
