// Code that runs with no plain call in the text, and changes a size.
#include <hip/hip_runtime.h>
#include <functional>

static float *eight() {
  float *x;
  hipMalloc(&x, 8 * sizeof(float));
  return x;
}
#define KERNEL(name) __global__ void name(float *x) { x[blockIdx.x] = 0; }

KERNEL(afterLocalOverride)  // bounds: conditional
struct Base { virtual int blocks() { return 8; } };
static int blocksOf(Base &base) { return base.blocks(); }
void launchAfterLocalOverride() {
  struct Local : Base { int blocks() override { return 9; } } local;
  afterLocalOverride<<<blocksOf(local), 64>>>(eight());
}

KERNEL(afterMutableLambda)  // bounds: undecided
void launchAfterMutableLambda() {
  std::function<int()> next = [count = 7]() mutable { return ++count; };
  next();
  afterMutableLambda<<<next(), 64>>>(eight());
}

static int counted;
struct Counted {
  Counted() { ++counted; }
};
struct Pooled {
  static void *operator new(size_t bytes) { ++counted; return malloc(bytes); }
};
static void count(int *) { ++counted; }

KERNEL(afterArray)  // bounds: conditional
KERNEL(afterNewArray)  // bounds: conditional
KERNEL(afterAllocator)  // bounds: conditional
KERNEL(afterCleanup)  // bounds: conditional
void launchAfterCounting() {
  counted = 8;
  struct { Counted member; } array[1];
  afterArray<<<counted, 64>>>(eight());
  counted = 8;
  new Counted[1];
  afterNewArray<<<counted, 64>>>(eight());
  counted = 8;
  new Pooled;
  afterAllocator<<<counted, 64>>>(eight());
  counted = 8;
  { int scoped __attribute__((cleanup(count))) = 0; }
  afterCleanup<<<counted, 64>>>(eight());
}

KERNEL(afterComputedGoto)  // bounds: undecided
void launchAfterComputedGoto() {
  int blocks = 9;
  void *target = &&launch;
  goto *target;
  blocks = 8;
launch:
  afterComputedGoto<<<blocks, 64>>>(eight());
}

KERNEL(afterStartUp)  // bounds: conditional
static int early = 8;
__attribute__((constructor)) static void startUp() { early = 9; }
int main() { afterStartUp<<<early, 64>>>(eight()); }
