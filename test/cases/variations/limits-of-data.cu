// An index from data may be anything that the kernel's own test or clamp lets through.
#define EACH const int i = blockIdx.x * 256 + threadIdx.x; if (i >= n) return
#define GRID (n + 255) / 256, 256

__global__ void countPastLast(const float *x, int *bins, int n, int count) {
  EACH;
  atomicAdd(&bins[max(0, min(int(x[i] * count), count))], 1); // expect: out-of-bounds warning
}
__global__ void countToLast(const float *x, int *bins, int n, int count) {
  EACH;
  atomicAdd(&bins[max(0, min(int(x[i] * count), count - 1))], 1);
}
// A limit that is far from the buffer's length is about something else.
__global__ void countPlausible(const float *x, int *bins, int n, int count) {
  EACH;
  const int bin = x[i] * count;
  if (bin >= 0 && bin < 4 * count)
    atomicAdd(&bins[bin], 1);
}
void histogram(const float *x, int n, int count) {
  int *bins;
  cudaMalloc(&bins, count * sizeof(int));
  cudaMemset(bins, 0, count * sizeof(int));
  countPastLast<<<GRID>>>(x, bins, n, count);
  countToLast<<<GRID>>>(x, bins, n, count);
  countPlausible<<<GRID>>>(x, bins, n, count);
  cudaFree(bins);
}

__global__ void appendPastEnd(const int *flags, int *queue, int *length, int n, int room) {
  EACH;
  if (flags[i])
    if (const int at = atomicAdd(length, 1); at <= room)
      queue[at] = i; // expect: out-of-bounds warning
}
__global__ void append(const int *flags, int *queue, int *length, int n, int room) {
  EACH;
  if (flags[i])
    if (const int at = atomicAdd(length, 1); at < room)
      queue[at] = i;
}
void collect(const int *flags, int *length, int n, int room) {
  int *queue;
  cudaMalloc(&queue, room * sizeof(int));
  appendPastEnd<<<GRID>>>(flags, queue, length, n, room);
  append<<<GRID>>>(flags, queue, length, n, room);
  cudaFree(queue);
}

__global__ void pickPastRow(const int *labels, const float *scores, float *out, int n, int classes) {
  EACH;
  if (labels[i] >= 0 && labels[i] <= classes)
    out[i] = scores[i * classes + labels[i]]; // expect: out-of-bounds warning
}
void pick(const int *labels, const float *scores, float *out, int n, int classes) {
  pickPastRow<<<GRID>>>(labels, scores, out, n, classes);
}

__global__ void sampleToEdge(const float2 *at, const float *image, float *out, int n, int w, int h) {
  EACH;
  const float x = at[i].x, y = at[i].y;
  if (x < 0 || x > w - 1 || y < 0 || y > h - 1)
    return;
  out[i] = image[int(y) * w + int(x)] + image[(int(y) + 1) * w + int(x)]; // expect: out-of-bounds warning
}
__global__ void sampleInside(const float2 *at, const float *image, float *out, int n, int w, int h) {
  EACH;
  const float x = at[i].x, y = at[i].y;
  if (x < 0 || x >= w - 1 || y < 0 || y >= h - 1)
    return;
  out[i] = image[int(y) * w + int(x)] + image[(int(y) + 1) * w + int(x) + 1];
}
void sample(const float2 *at, const float *image, float *out, int n, int w, int h) {
  sampleToEdge<<<GRID>>>(at, image, out, n, w, h);
  sampleInside<<<GRID>>>(at, image, out, n, w, h);
}
