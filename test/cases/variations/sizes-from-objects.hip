// Sizes that a constructor or a set-up function leaves behind, and sizes that are lost track of.
#include <cassert>
#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void decay(float *x) { x[GID] *= 0.5f; } // expect: missing-bounds-check error
__global__ void drift(float *x, int n) { if (GID < n) x[GID] += 1; }
__global__ void exact(float *x) { x[GID] = 0; }

struct Field {
  explicit Field(int cells);
  ~Field();
  void step();
  int cells, blocks;
  float *values;
};
Field::Field(int count) : cells(count), blocks((count + 127) / 128) {
  hipMalloc(&values, cells * sizeof(float));
}
Field::~Field() { hipFree(values); values = nullptr; }
void Field::step() { decay<<<blocks, 128>>>(values); }

struct Aligned {
  explicit Aligned(int cells);
  void clear();
  int blocks;
  float *values;
};
Aligned::Aligned(int cells) : blocks(cells / 128) {
  assert(cells % 128 == 0);
  hipMalloc(&values, cells * sizeof(float));
}
void Aligned::clear() { exact<<<blocks, 128>>>(values); }

// Another method changes the fields, so what the constructor gave them says nothing.
struct Growing {
  explicit Growing(int cells);
  void pad();
  void clear();
  int blocks;
  float *values;
};
Growing::Growing(int cells) : blocks((cells + 127) / 128) { hipMalloc(&values, cells * sizeof(float)); }
void Growing::pad() { hipMalloc(&values, blocks * 128 * sizeof(float)); }
void Growing::clear() {
  pad();
  exact<<<blocks, 128>>>(values);
}

static int particles, particleBlocks;
static float *positions;
extern "C" void setUp(const int *count) {
  particles = *count;
  particleBlocks = particles / 256; // expect: grid-floor-division error
  hipMalloc(&positions, particles * sizeof(float));
}
extern "C" void advance() { drift<<<particleBlocks, 256>>>(positions, particles); }

struct Mesh {
  int nodes, faces;
  float *heights;
};
Mesh *makeMesh(int side);
__global__ void lift(float *x) { x[GID] += 1; } // expect: missing-bounds-check warning
__global__ void tilt(float *x, int n) { if (GID < n) x[GID] += 1; }
void lostAndExpectedToBeOdd() {
  const Mesh *mesh = makeMesh(50);
  lift<<<(mesh->nodes + 255) / 256, 256>>>(mesh->heights);
  tilt<<<mesh->faces / 256, 256>>>(mesh->heights, mesh->faces); // expect: grid-floor-division warning
}
void require(bool);
void lostButPerhapsRound() {
  const Mesh *mesh = makeMesh(64);
  exact<<<mesh->nodes / 256, 256>>>(mesh->heights);
  assert(mesh->nodes % 256 == 0);
  require(mesh->faces % 256 == 0);
  hipMemset(mesh->heights, 0, 4);
  exact<<<(mesh->nodes + 255) / 256, 256>>>(mesh->heights);
  tilt<<<mesh->faces / 256, 256>>>(mesh->heights, mesh->faces);
}
void lostWithATail() {
  const Mesh *mesh = makeMesh(50);
  tilt<<<mesh->faces / 256, 256>>>(mesh->heights, mesh->faces);
  hipMemset(mesh->heights, 0, 4);
  tilt<<<1, 256>>>(mesh->heights + mesh->faces / 256 * 256, mesh->faces % 256);
}
