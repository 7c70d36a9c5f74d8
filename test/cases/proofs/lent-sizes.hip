// A size changes between the allocation and the launch, in code that is not followed.
#include <hip/hip_runtime.h>
#include <algorithm>
#include <functional>
#include <map>
#include <thread>
#include <vector>

#define FILL { if (threadIdx.x < n) x[threadIdx.x] = 0; }
__global__ void byComparer(float *x, int n) FILL  // bounds: conditional
__global__ void byThread(float *x, int n) FILL  // bounds: conditional
__global__ void byFunctor(float *x, int n) FILL  // bounds: conditional
__global__ void throughVector(float *x, int n) FILL  // bounds: conditional
__global__ void throughMap(float *x, int n) FILL  // bounds: conditional
__global__ void byBinding(float *x, int n) FILL  // bounds: conditional
__global__ void byMemberPointer(float *x, int n) FILL  // bounds: undecided
__global__ void byEitherFunction(float *x, int n) FILL  // bounds: conditional
__global__ void throughTable(float *x, int n) FILL  // bounds: undecided
__global__ void throughShuffledTable(float *x, int n) FILL  // bounds: undecided
__global__ void throughTwoPointers(float *x, int n) FILL  // bounds: conditional
__global__ void byAtomic(float *x, int n) FILL  // bounds: undecided
__global__ void rebuilt(float *x, int n) FILL  // bounds: undecided
__global__ void onlyRead(float *x, int n) FILL  // bounds: proved
__global__ void summed(float *x, int n) FILL  // bounds: conditional

void elsewhere(int **size);

static int compared = 100, threaded = 100;
static int compare(const void *, const void *) { return compared = 500; }
static void work() { threaded = 500; }
static void toFive(int &n) { n = 500; }
static void toSix(int &n) { n = 600; }
static void through(int *n) { *n = 500; }

struct Setter {
  int *size;
  void operator()(int) const { *size = 500; }
};

struct Sizes {
  int n = 100;
};

void sumUp(const std::vector<int> &parts) {
  float *x;
  hipMalloc(&x, 100 * sizeof(float));
  int total = 0;
  std::for_each(parts.begin(), parts.end(), [&](int) { total += 50; });
  summed<<<1, 1024>>>(x, total);
  hipFree(x);
}

int main(int argc, char **) {
  float *x;
  hipMalloc(&x, 100 * sizeof(float));
  std::vector<int> numbers(3);

  qsort(numbers.data(), 3, sizeof(int), compare);
  byComparer<<<1, 1024>>>(x, compared);

  std::thread(work).join();
  byThread<<<1, 1024>>>(x, threaded);

  int a = 100;
  std::for_each(numbers.begin(), numbers.end(), Setter{&a});
  byFunctor<<<1, 1024>>>(x, a);

  int b = 100;
  std::vector<int *> list;
  list.insert(list.begin(), &b);
  *list.back() = 500;
  throughVector<<<1, 1024>>>(x, b);

  int c = 100;
  std::map<int, int *> table{{1, &c}};
  *table[1] = 500;
  throughMap<<<1, 1024>>>(x, c);

  int d = 100;
  std::bind(through, &d)();
  byBinding<<<1, 1024>>>(x, d);

  Sizes sizes;
  int Sizes::*member = &Sizes::n;
  sizes.*member = 500;
  byMemberPointer<<<1, 1024>>>(x, sizes.n);

  int e = 100;
  (argc > 1 ? toFive : toSix)(e);
  byEitherFunction<<<1, 1024>>>(x, e);

  int first = 100, second = 100;
  struct { int *size; } entries[20] = {{&first}, {&second}};
  for (int i = 0; i < argc; ++i) *entries[i].size = 500;
  throughTable<<<1, 1024>>>(x, second);

  int third = 100, fourth = 100;
  int *order[] = {&third, &fourth};
  std::reverse(order, order + 2);
  *order[0] = 500;
  throughShuffledTable<<<1, 1024>>>(x, fourth);

  int g = 100, *toG = &g;
  elsewhere(&toG);
  throughTwoPointers<<<1, 1024>>>(x, g);

  int h = 100;
  __atomic_fetch_add(&h, 400, __ATOMIC_RELAXED);
  byAtomic<<<1, 1024>>>(x, h);

  int j = 100;
  new (&j) int(500);
  rebuilt<<<1, 1024>>>(x, j);

  int f = 100;
  std::vector<const int *> watched;
  watched.push_back(static_cast<const int *>(&f));
  onlyRead<<<1, 1024>>>(x, f);
}
