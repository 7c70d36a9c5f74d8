// Sizes that pass through loops, arrays, files and libraries on their way to a launch.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <hip/hip_runtime.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <vector>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void option(int *x) { x[GID] = 0; }    // expect: missing-bounds-check error
__global__ void parsed(int *x) { x[GID] = 0; }    // expect: missing-bounds-check error
__global__ void product(int *x) { x[GID] = 0; }   // expect: missing-bounds-check error
__global__ void level(int *x) { x[GID] = 0; }     // expect: missing-bounds-check error
__global__ void passing(int *x) { x[GID] = 0; }   // expect: missing-bounds-check error
__global__ void compacted(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void counted(int *x) { x[GID] = 0; }   // expect: missing-bounds-check error
__global__ void header(int *x) { x[GID] = 0; }    // expect: missing-bounds-check error
__global__ void batch(int *x) { x[GID] = 0; }     // expect: missing-bounds-check error
__global__ void length(int *x) { x[GID] = 0; }    // expect: missing-bounds-check error
__global__ void shard(int *x) { x[GID] = 0; }     // expect: missing-bounds-check warning
__global__ void late(int *x) { x[GID] = 0; }      // expect: missing-bounds-check error
__global__ void whole(int *x) { x[GID] = 0; }

static void over(void (*kernel)(int *), int n) {
  int *x;
  hipMalloc(&x, n * sizeof(int));
  kernel<<<(n + 255) / 256, 256>>>(x);
}

int nextOption();
void fromOptionLoop(char **argv) {
  int n = 4096;
  while (true) {
    const int letter = nextOption();
    if (letter == -1) break;
    if (letter == 'n') n = atoi(argv[1]);
  }
  over(option, n);
}

static int valueOf(int argc, char **argv, const char *name) {
  int value = -1;
  for (int i = 1; i < argc; ++i) {
    if (strcmp(argv[i], name) != 0) continue;
    value = i + 1 < argc ? atoi(argv[i + 1]) : 0;
  }
  return value;
}
void fromParser(int argc, char **argv) { over(parsed, valueOf(argc, argv, "-n")); }

void fromShape(int rank, int side) {
  std::vector<int> shape;
  for (int axis = 0; axis < rank; ++axis) shape.push_back(side);
  int n = 1;
  for (int axis = 0; axis < rank; ++axis) n *= shape[axis];
  over(product, n);
}

void fromPyramid(int width, int levels) {
  int *widths = new int[levels];
  widths[levels - 1] = width;
  for (int l = levels - 1; l > 0; --l) widths[l - 1] = widths[l] / 2;
  for (int l = 0; l < levels; ++l) over(level, widths[l]);
}

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2; }
};
void fromFilters(const int *values, int *kept, int n) {
  int positive = 0;
  for (int i = 0; i < n; ++i)
    if (values[i] > 0) ++positive;
  over(passing, positive);
  over(compacted, thrust::copy_if(thrust::device, values, values + n, kept, IsOdd()) - kept);
  over(counted, thrust::count_if(thrust::device, values, values + n, IsOdd()));
}

static void mustRead(void *to, size_t size, size_t count, FILE *file) {
  if (fread(to, size, count, file) != count) exit(1);
}
int readBatch(float *into, int most, FILE *file);
void fromFiles(FILE *file, float *values, std::ifstream &stream) {
  int fields[8];
  mustRead(fields, sizeof(int), 8, file);
  mustRead(values, sizeof(float), fields[2], file);
  over(header, fields[2]);
  over(batch, readBatch(values, 4096, file));
  over(length, stream.tellg());
}

struct Shard {
  int count;
  int *data;
};
void fromShards(Shard *shards, int devices) {
  for (int d = 0; d < devices; ++d) shard<<<(shards[d].count + 255) / 256, 256>>>(shards[d].data);
}

void afterAVeryLongLoop(char *bytes, int n) {
  for (long i = 0; i < 3000000000L; ++i) bytes[i] = 0;
  over(late, n);
}

// What is known to be round stays round, also in an array.
void roundSizes(int n, int parts) {
  int *constant = new int[parts];
  int *padded = new int[parts];
  for (int p = 0; p < parts; ++p) {
    constant[p] = 1024;
    padded[p] = (n + 255) / 256 * 256;
  }
  int doubled = 256;
  for (int p = 0; p < parts; ++p) {
    over(whole, constant[p]);
    over(whole, padded[p]);
    doubled *= 2;
  }
  over(whole, doubled);
  for (int size : std::vector<int>{256, 512}) over(whole, size);
}
void checkedSizes(int n, int parts) {
  if (n % 256 != 0) return;
  int *sizes = new int[parts];
  for (int p = 0; p < parts; ++p) sizes[p] = n;
  for (int p = 0; p < parts; ++p) over(whole, sizes[p]);
}

// A count of the elements that were kept is no larger than the array that they came from.
__global__ void gather(const int *kept, int *out, int all, int count) {
  if (GID < count) out[GID] = kept[GID] % all;
}
void useKept(const int *values, int *out, int all) {
  int *kept;
  hipMalloc(&kept, all * sizeof(int));
  const int count = thrust::copy_if(thrust::device, values, values + all, kept, IsOdd()) - kept;
  gather<<<(count + 255) / 256, 256>>>(kept, out, all, count);
}
void useKeptTwice(const int *values, int *out, int all) {
  int *kept;
  hipMalloc(&kept, all * sizeof(int));
  const int count = thrust::copy_if(thrust::device, values, values + all, kept, IsOdd()) - kept;
  if (count != thrust::count_if(thrust::device, values, values + all, IsOdd())) abort();
  gather<<<(count + 255) / 256, 256>>>(kept, out, all, count);
}

__global__ void records(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
void fromRecords(FILE *file) {
  int n = 0;
  for (int record; fread(&record, sizeof record, 1, file) == 1;) ++n;
  over(records, n);
}
void checkedInAnotherLoop(const int *sizes, int parts, int *x) {
  for (int p = 0; p < parts; ++p)
    if (sizes[p] % 256 != 0) abort();
  for (int p = 0; p < parts; ++p) whole<<<sizes[p] / 256, 256>>>(x);
}
void roundProducts(const int *shape, int rank, int side) {
  int scaled = 256;
  for (int axis = 0; axis < rank; ++axis) scaled *= shape[axis];
  over(whole, scaled);
  if (side % 256 != 0) return;
  int power = 1;
  for (int axis = 0; axis <= rank; ++axis) power *= side;
  over(whole, power);
}
void paddedVector() {
  std::vector<int> values(1000);
  while (values.size() % 256 != 0) values.push_back(0);
  over(whole, values.size());
}

// Tests of a pointer and of a read's success put no limit on a size.
char *arena(int bytes);
int paddedLength(int n);
__global__ void aligned(int *x) { x[GID] = 0; } // expect: missing-bounds-check error
void afterOtherChecks(FILE *file, int n) {
  char *second = arena(n) + n;
  if (!second || (size_t)second % 16 != 0) abort();
  mustRead(second, 1, paddedLength(n), file);
  over(aligned, n);
}
