// A launcher that is called in view with a small size, and out of view with any.
#include <hip/hip_runtime.h>
#include <algorithm>
#include <vector>

static float *eight() {
  float *x;
  hipMalloc(&x, 8 * sizeof(float));
  return x;
}
#define KERNEL(name) __global__ void name(float *x) { x[blockIdx.x] = 0; }

KERNEL(inView)  // bounds: proved
static void launchInView(int n) { inView<<<n, 64>>>(eight()); }

KERNEL(byAlgorithm)  // bounds: conditional
static void launchByAlgorithm(int n) { byAlgorithm<<<n, 64>>>(eight()); }

KERNEL(byFunctor)  // bounds: conditional
struct Functor { void operator()(int n) { byFunctor<<<n, 64>>>(eight()); } };

KERNEL(byMemberPointer)  // bounds: conditional
struct Member { void run(int n) { byMemberPointer<<<n, 64>>>(eight()); } };

KERNEL(byVirtualCall)  // bounds: conditional
struct Task { virtual void run(int n) = 0; };
struct Virtual : Task { void run(int n) override { byVirtualCall<<<n, 64>>>(eight()); } };
void schedule(Task *task);

KERNEL(byContainer)  // bounds: conditional
struct Element { Element(int n) { byContainer<<<n, 64>>>(eight()); } };

KERNEL(byArray)  // expect: missing-bounds-check error
static int launchByArray(int n) { byArray<<<n, 64>>>(eight()); return n; }
struct Initialized { int n = launchByArray(9); };

KERNEL(beforeMain)  // bounds: conditional
struct Early { Early(int n) { beforeMain<<<n, 64>>>(eight()); } };
Early early(9);

KERNEL(byDestructor)  // bounds: conditional
struct Late { int n = 8; ~Late() { byDestructor<<<n, 64>>>(eight()); } };

KERNEL(afterCallback)  // bounds: conditional
static int blocks = 8;
static void grow() { blocks = 9; }
void onEvent(void (*callback)());
void poll();

KERNEL(byWeakDefinition)  // bounds: conditional
__attribute__((weak)) int defaultBlocks() { return 8; }

int main() {
  const int sizes[] = {9};
  launchInView(8);
  launchByAlgorithm(8);
  std::for_each(sizes, sizes + 1, launchByAlgorithm);
  Functor{}(8);
  std::for_each(sizes, sizes + 1, Functor{});
  Member member;
  member.run(8);
  const auto method = &Member::run;
  (member.*method)(9);
  Virtual task;
  task.run(8);
  schedule(&task);
  Element element(8);
  std::vector<Element> elements;
  elements.emplace_back(9);
  launchByArray(8);
  Initialized initialized[2];
  Early notEarly(8);
  Late late;
  delete new Late{9};
  onEvent(grow);
  blocks = 8;
  poll();
  afterCallback<<<blocks, 64>>>(eight());
  byWeakDefinition<<<defaultBlocks(), 64>>>(eight());
}
