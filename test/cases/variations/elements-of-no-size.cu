// A struct of nothing but a zero-length array takes no bytes, and so does an access to it.
struct Tag {
  int none[0];
};

__global__ void shift(Tag *tags) {
  __shared__ Tag tile[64];
  tile[threadIdx.x] = tags[threadIdx.x];
  tags[threadIdx.x] = tile[threadIdx.x + 1];
}

void run(Tag *tags) {
  shift<<<1, 64>>>(tags);
}
