// A copy of a vector has elements of its own, and a caller's containers hold the same at each look.
#include <hip/hip_runtime.h>
#include <memory>
#include <vector>

#define BODY(test) { const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i test n) x[i] = 0; }
#define RUN(kernel, count, length)                    \
  int *x;                                             \
  hipMalloc(&x, (count) * sizeof(int));               \
  kernel<<<((length) + 255) / 256, 256>>>(x, length); \
  hipFree(x);

struct Shape { std::vector<int> sides; };

__global__ void afterCopy(int *x, int n) BODY(<) // bounds: faulty // expect: out-of-bounds error
void writeToCopy() {
  std::vector<int> sides{100};
  std::vector<int> copy = sides;
  copy[0] = 10;
  RUN(afterCopy, copy[0], sides[0])
}

__global__ void afterCopyOfHolder(int *x, int n) BODY(<) // bounds: faulty // expect: out-of-bounds error
void writeToCopyOfHolder() {
  Shape shape, copy;
  shape.sides = {100};
  shape.sides.resize(1);
  shape.sides[0] = 100;
  copy = shape;
  copy.sides[0] = 10;
  RUN(afterCopyOfHolder, 10, shape.sides[0])
}

__global__ void afterCopyOfCallers(int *x, int n) BODY(<) // bounds: faulty // expect: out-of-bounds error
void halveInCopy(const Shape &shape) {
  Shape half = shape;
  half.sides[0] /= 2;
  RUN(afterCopyOfCallers, half.sides[0], shape.sides[0])
}

__global__ void bySides(int *x, int n) BODY(<) // bounds: proved
void firstSide(const Shape &shape) { RUN(bySides, shape.sides.at(0), shape.sides[0]) }
void lastSide(Shape &shape) { RUN(bySides, shape.sides.back(), shape.sides.back()) }
void ofPointed(const std::vector<Shape *> &all) { RUN(bySides, all[0]->sides[1], all[0]->sides[1]) }
void ofUnique(std::unique_ptr<Shape> &shape) { RUN(bySides, shape->sides.size(), (*shape).sides.size()) }
void ofShared(std::shared_ptr<Shape> shape) { RUN(bySides, shape->sides[2], shape.get()->sides[2]) }

__global__ void oneTooMany(int *x, int n) BODY(<=) // bounds: faulty // expect: out-of-bounds error
void pastSide(std::shared_ptr<Shape> shape) { RUN(oneTooMany, shape->sides[1], shape->sides[1]) }
