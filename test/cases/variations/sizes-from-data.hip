// Sizes that come from files, other translation units and real arithmetic.
#include <hip/hip_runtime.h>
#include <cstdio>
#include <vector>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
struct Graph { int nodes; int *edges; };
Graph readGraph(const char *path);
void readCount(const char *path, int &count);
void padInPlace(int &count);
__global__ void a(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void b(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void c(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void d(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void e(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void f(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void g(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void h(int *x) { x[GID] = 0; } // expect: missing-bounds-check warning
__global__ void flat(int *x, int n) { int i = GID + blockIdx.y * gridDim.x * blockDim.x; if (i < n) x[i] = 0; }
__global__ void exact(int *x) { x[GID] = 0; }
__global__ void total(int *sum, int n) { if (GID < n) atomicAdd(sum, 1); }

static void over(void (*kernel)(int *), int n) {
  int *x;
  hipMalloc(&x, n * sizeof(int));
  kernel<<<(n + 255) / 256, 256>>>(x);
}
void fromOtherFiles(const char *path, int n) {
  over(a, readGraph(path).nodes);
  int count;
  readCount(path, count);
  over(b, count);
  padInPlace(n);
  over(exact, n);
}
void load(Graph &graph, int format);
void fromLoader(int capacity) {
  Graph graph;
  load(graph, 2);
  over(g, graph.nodes);
  int *x;
  hipMalloc(&x, capacity * sizeof(int));
  h<<<(graph.nodes + 255) / 256, 256>>>(x);
  flat<<<graph.nodes / 256, 256>>>(x, graph.nodes); // expect: grid-floor-division error
}
void fromLines(FILE *file) {
  char line[80];
  int lines = 0;
  std::vector<int> kept;
  while (fgets(line, sizeof line, file)) {
    ++lines;
    if (line[0] != '#') kept.push_back(1);
  }
  over(c, lines);
  over(d, kept.size());
}
void fromDevice(const int *counter) {
  int found;
  hipMemcpy(&found, counter, sizeof found, hipMemcpyDeviceToHost);
  over(e, found);
}
void afterStatus(const int *status, int *sum, int n) {
  int badCell;
  hipMemcpy(&badCell, status, sizeof badCell, hipMemcpyDeviceToHost);
  if (badCell >= 0) exit(1);
  total<<<n / 256, 256>>>(sum, n); // expect: grid-floor-division warning
}
void fromReals(int n) {
  over(f, int(1.0 / 1e-3));
  over(exact, int(8.0 / 1e-7));
  while (n % 256) ++n;
  over(exact, n);
}
void counted(int *sum, int n) { total<<<n / 256, 256>>>(sum, n); } // expect: grid-floor-division warning
