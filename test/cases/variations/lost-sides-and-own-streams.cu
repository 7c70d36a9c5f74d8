// A block made of sizes that were lost, and a stream that a function uses only for itself.
struct Shape {
  long sides[4];
};
const Shape *shapeOf(int operand);

__global__ void fillTable(const float **table, const float *data, long rows, long columns) {
  if (threadIdx.x < rows && threadIdx.y < columns)
    table[threadIdx.x * columns + threadIdx.y] = data;
}

void blockFromLostSides(const float **table, const float *data, int operand) {
  const Shape *shape = shapeOf(operand);
  const long rows = shape ? shape->sides[2] : 0;
  const long columns = shape ? shape->sides[3] : 0;
  if (shapeOf(operand + 1)->sides[1] % 2 != 0)
    return;
  fillTable<<<1, dim3(rows, columns)>>>(table, data, rows, columns); // expect: launch-limits warning
}

cudaStream_t uploads[4];
void open(int slot) { cudaStreamCreateWithFlags(&uploads[slot], cudaStreamNonBlocking); }

__global__ void twice(float *x) { x[threadIdx.x] *= 2; }

void afterUpload(float *x, float *weights, const float *from, int slot) {
  cudaMemcpyAsync(weights, from, 256, cudaMemcpyHostToDevice, uploads[slot]);
  cudaStreamSynchronize(uploads[slot]);
  twice<<<1, 64>>>(x);
}
