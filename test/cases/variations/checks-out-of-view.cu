// A check that cannot be read hides no fault, unless it may ask for a round size.
#include <cuda_runtime.h>
#include <utility>
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

bool isSupported(int n);
bool holds(bool condition);

__global__ void afterCheck(float *x) { x[GLOBAL] = 0; }  // expect: missing-bounds-check warning
void checked(float *x, int n) {
  if (!isSupported(n)) return;
  afterCheck<<<(n + 255) / 256, 256>>>(x);
}

__global__ void afterRoundCheck(float *x) { x[GLOBAL] = 0; }
void checkedForRoundness(float *x, int n) {
  if (!holds(n % 256 == 0)) return;
  afterRoundCheck<<<(n + 255) / 256, 256>>>(x);
}

__global__ void inOneBlock(float *x, int n) { if (GLOBAL < n) x[GLOBAL] = 0; }
void checkedForSize(float *x, int n) {
  if (holds(n <= 1024)) inOneBlock<<<1, n>>>(x, n);
}

__global__ void inPieces(float *x, int count) { x[GLOBAL] = 0; }  // expect: missing-bounds-check warning
void pieceByPiece(float *x, int rows, int piece, int width) {
  for (int round = 0, start = 0; round * piece < rows; ++round) {
    const int length = min(piece, rows - start);
    inPieces<<<(length * width + 255) / 256, 256>>>(x + start * width, length * width);
    start += length;
  }
}

__global__ void withRoom(float *x) { x[GLOBAL] = 0; }  // expect: missing-bounds-check warning
void checkedForRoom(size_t capacity, float *x, int rows, int width, int depth) {
  if (capacity < 4 * size_t(rows) * width * depth * 64) return;
  withRoom<<<(rows * width * depth + 255) / 256, 256>>>(x);
}

struct Cells { float *x; int count, stamp; };
__global__ void whenUnset(Cells cells) { cells.x[GLOBAL] = 0; }  // expect: missing-bounds-check warning
void checkedForMark(Cells cells) {
  if (cells.stamp == -1) whenUnset<<<(cells.count + 255) / 256, 256>>>(cells);
}

__global__ void forwarded(float *x, int n) { if (GLOBAL < n) x[GLOBAL] = 0; }
void takesPack(float *x, int n) { forwarded<<<n / 256, 256>>>(x, n); }  // expect: grid-floor-division warning
template <class... Arguments> void forward(Arguments... arguments) { takesPack(arguments...); }
