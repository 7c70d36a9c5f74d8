// args: -- -std=c++20
// A size changes through a library's object that refers to it, some time after that was made.
#include <cuda_runtime.h>
#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <span>
#include <vector>

#define FILL { if (threadIdx.x < n) x[threadIdx.x] = 0; }
__global__ void byWrapper(float *x, int n) FILL  // bounds: undecided
__global__ void byConversion(float *x, int n) FILL  // bounds: undecided
__global__ void bySpan(float *x, int n) FILL  // bounds: undecided
__global__ void byPartOfSpan(float *x, int n) FILL  // bounds: undecided
__global__ void bySpanOfVector(float *x, int n) FILL  // bounds: undecided
__global__ void byLoopOverSpan(float *x, int n) FILL  // bounds: conditional
__global__ void readThroughView(float *x, int n) FILL  // bounds: conditional
__global__ void byInserter(float *x, int n) FILL  // bounds: conditional
__global__ void byWeakPointer(float *x, int n) FILL  // bounds: conditional
__global__ void byListedClosure(float *x, int n) FILL  // bounds: conditional
__global__ void byClosureInMap(float *x, int n) FILL  // bounds: conditional
__global__ void byListedWrapper(float *x, int n) FILL  // bounds: undecided
__global__ void viewUnused(float *x, int n) FILL  // bounds: proved

static float *allocate(int n) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  return x;
}

void wrapper() {
  int n;
  auto view = std::ref(n);
  n = 100;
  view.get() = 200;
  byWrapper<<<1, 256>>>(allocate(100), n);
}

void conversion() {
  int n;
  std::reference_wrapper<int> view(n);
  int &same = view;
  n = 100;
  same = 200;
  byConversion<<<1, 256>>>(allocate(100), n);
}

void span() {
  int sizes[2];
  std::span<int> view(sizes);
  sizes[0] = 100;
  view[0] = 200;
  bySpan<<<1, 256>>>(allocate(100), sizes[0]);
}

void partOfSpan() {
  int sizes[2];
  auto view = std::span<int>(sizes, 2).subspan(1);
  sizes[1] = 100;
  *view.data() = 200;
  byPartOfSpan<<<1, 256>>>(allocate(100), sizes[1]);
}

void spanOfVector() {
  std::vector<int> sizes(2);
  int *first = sizes.data();
  std::span<int> view(sizes);
  first[0] = 100;
  view.front() = 200;
  bySpanOfVector<<<1, 256>>>(allocate(100), first[0]);
}

void loopOverSpan() {
  int sizes[2];
  std::span<int> view(sizes);
  sizes[0] = 100;
  for (int &size : view) size = 200;
  byLoopOverSpan<<<1, 256>>>(allocate(100), sizes[0]);
}

void constantView() {
  int n = 100;
  const auto view = std::cref(n);
  float *x = allocate(view.get());
  n = 200;
  readThroughView<<<1, 256>>>(x, view.get());
}

void inserter() {
  std::vector<int> items;
  auto end = std::back_inserter(items);
  items.resize(100);
  float *x = allocate(items.size());
  *end++ = 1;
  byInserter<<<1, 256>>>(x, items.size());
}

struct Sizes {
  explicit Sizes(int n) : n(n) {}
  int n;
};

void weakPointer() {
  auto sizes = std::make_shared<Sizes>(1);
  std::weak_ptr<Sizes> view = sizes;
  sizes->n = 100;
  view.lock()->n = 200;
  byWeakPointer<<<1, 256>>>(allocate(100), sizes->n);
}

void listedClosure() {
  int n;
  std::vector<std::function<void()>> steps;
  steps.push_back([&] { n = 200; });
  n = 100;
  for (auto &step : steps) step();
  byListedClosure<<<1, 256>>>(allocate(100), n);
}

void closureInMap() {
  int n;
  std::map<int, std::function<void()>> steps;
  steps[1] = [&] { n = 200; };
  n = 100;
  steps[1]();
  byClosureInMap<<<1, 256>>>(allocate(100), n);
}

void listedWrapper() {
  int n;
  std::vector<std::reference_wrapper<int>> views;
  views.push_back(n);
  n = 100;
  views[0].get() = 200;
  byListedWrapper<<<1, 256>>>(allocate(100), n);
}

void unused() {
  int n;
  auto view = std::ref(n);
  n = 100;
  viewUnused<<<1, 256>>>(allocate(100), n);
}
