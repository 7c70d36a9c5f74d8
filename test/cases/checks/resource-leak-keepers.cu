// Fields, globals and arrays keep a resource only if something releases it from there.
#include <cuda_runtime.h>

#include <cstdlib>
#include <map>
#include <vector>

__global__ void fill(float *x) { x[threadIdx.x] = 1; }

template <class T> T *allocated(size_t count) {
  T *memory;
  cudaMalloc(&memory, count * sizeof(T)); // expect: resource-leak warning
  return memory;
}

class Filter {
public:
  explicit Filter(int taps);
  ~Filter();
  void apply();

private:
  float *weights, *history;
  cudaStream_t queue;
};
Filter::Filter(int taps) {
  weights = allocated<float>(taps);
  history = allocated<float>(taps);
  cudaStreamCreate(&queue); // expect: resource-leak warning
}
Filter::~Filter() {
  cudaStreamSynchronize(queue);
  cudaFree(weights);
}

class Delegating {
public:
  Delegating();
  ~Delegating();
  void dropTheRest();

private:
  float *first, *second;
};
Delegating::Delegating() {
  cudaMalloc(&first, 1024);
  cudaMalloc(&second, 1024);
}
Delegating::~Delegating() {
  cudaFree(first);
  dropTheRest();
}

class HasNoDestructor {
public:
  HasNoDestructor() { cudaMalloc(&cells, 1024); } // expect: resource-leak warning

private:
  float *cells;
};

struct Mesh {
  float *points, *normals, *colours;
};
void openMesh(Mesh *mesh, size_t bytes) {
  cudaMalloc(&mesh->points, bytes);
  cudaMalloc(&mesh->normals, bytes);
  cudaMalloc(&mesh->colours, bytes); // expect: resource-leak warning
}
void closeMesh(Mesh *mesh) {
  cudaFree(mesh->points);
  cudaFree(mesh->normals);
}

static float *reals, *imaginaries, *phases;
void startUp() {
  cudaMalloc(&reals, 1024);
  cudaMalloc(&imaginaries, 1024);
  cudaMalloc(&phases, 1024); // expect: resource-leak warning
}
void shutDown() {
  cudaFree(reals);
  cudaFree(imaginaries);
}

class Layer {
public:
  ~Layer() {
    cudaFree(scratch);
    cudaFree(growing);
    cudaFree(replaced);
    cudaFree(cached);
  }
  void makesScratchEachTime() {
    cudaMalloc(&scratch, 1024); // expect: resource-leak warning
    fill<<<1, 256>>>(scratch);
  }
  void growsWithoutARelease(size_t bytes) {
    if (bytes > capacity) {
      cudaMalloc(&growing, bytes); // expect: resource-leak warning
      capacity = bytes;
    }
  }
  void growsWithARelease(size_t bytes) {
    if (bytes > otherCapacity) {
      cudaFree(replaced);
      cudaMalloc(&replaced, bytes);
      otherCapacity = bytes;
    }
  }
  void makesScratchOnce() {
    if (!cached)
      cudaMalloc(&cached, 1024);
    fill<<<1, 256>>>(cached);
  }

private:
  float *scratch = nullptr, *growing = nullptr, *replaced = nullptr, *cached = nullptr;
  size_t capacity = 0, otherCapacity = 0;
};

struct Pair {
  int method;
  float *left, *right;
};
void losesAFieldOfALocal() {
  Pair pair;
  cudaMalloc(&pair.left, 1024);
  cudaMalloc(&pair.right, 1024); // expect: resource-leak warning
  cudaFree(pair.left);
}
Pair returnsALocal() {
  Pair pair;
  cudaMalloc(&pair.left, 1024);
  return pair;
}
void fillsWhatItHasHandedOut(Pair **result) {
  Pair *pair = static_cast<Pair *>(malloc(sizeof(Pair)));
  *result = pair;
  cudaMalloc(&pair->left, 1024);
}
void fallsThroughBehindAPointer(Pair *pair) {
  switch (pair->method) {
  case 1:
    cudaMalloc(&pair->left, 1024); // expect: resource-leak warning
  case 2:
    cudaMalloc(&pair->left, 2048);
  }
}

void destroysOnlyItsStreams(int count) {
  cudaStream_t *streams = new cudaStream_t[count];
  std::vector<cudaEvent_t> events(count);
  for (int i = 0; i < count; ++i) {
    cudaStreamCreate(&streams[i]);
    cudaEventCreate(&events[i]); // expect: resource-leak warning
  }
  for (int i = 0; i < count; ++i)
    cudaStreamDestroy(streams[i]);
  delete[] streams;
}
cudaStream_t *returnsItsStreams(int count) {
  cudaStream_t *streams = new cudaStream_t[count];
  for (int i = 0; i < count; ++i)
    cudaStreamCreate(&streams[i]);
  return streams;
}
void keepsAStreamInAMap(std::map<int, cudaStream_t> &streams, int key) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  streams[key] = stream;
}

// What a struct holds counts once, however often it is reached.
struct Linked {
  float *cells;
  Linked *self;
};
void linksAStructOften() {
  Linked one;
  cudaMalloc(&one.cells, 1024); // expect: resource-leak warning
  one.self = &one;
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j)
      one.self = &one;
}

// Most of what it makes lasts, so it is called once.
static float *lastingFirst, *lastingSecond, *madeInSetUp;
__global__ void clearOne(float *x) { *x = 0; }
void setsUp() {
  cudaMalloc(&lastingFirst, 1024);
  cudaMalloc(&lastingSecond, 1024);
  cudaMalloc(&madeInSetUp, 1024);
  clearOne<<<1, 1>>>(madeInSetUp);
}
void usesWhatLasts(float *out) {
  cudaMemcpy(out, lastingFirst, 1024, cudaMemcpyDeviceToHost);
  cudaMemcpy(out, lastingSecond, 1024, cudaMemcpyDeviceToHost);
}
