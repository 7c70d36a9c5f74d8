#include <cuda_runtime.h>
#include <cstdint>

struct Plane {
  uint8_t* bytes;
  int pitch;  // a multiple of 256, as cudaMallocPitch gives it
  int width;
  int height;
};

template <typename T>
static inline T roundUpDiv(T a, T b) {
  return (a + b - 1) / b;
}

template <typename Sample>
__device__ Sample brightness(Sample r, Sample g, Sample b) {
  return static_cast<Sample>(0.21f * r + 0.72f * g + 0.07f * b);
}

template <typename Sample>
__global__ void toGrey(uint8_t* __restrict__ grey, int outPitch, int width, int height,
                       const uint8_t* __restrict__ red, const uint8_t* __restrict__ green,
                       const uint8_t* __restrict__ blue, int inPitch) {
  const int RUN = 4;
  struct __align__(sizeof(Sample) * 4) Run {
    Sample v[4];
  };
  const int col = (blockIdx.x * blockDim.x + threadIdx.x) * RUN;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col + RUN - 1 < width && row < height) {  // expect: incomplete-grid warning
    const int at = row * inPitch + col * sizeof(Sample);
    const Run r = *reinterpret_cast<const Run*>(red + at);
    const Run g = *reinterpret_cast<const Run*>(green + at);
    const Run b = *reinterpret_cast<const Run*>(blue + at);
    Run result;
    for (int k = 0; k < RUN; ++k) result.v[k] = brightness(r.v[k], g.v[k], b.v[k]);
    *reinterpret_cast<Run*>(grey + row * outPitch + col * sizeof(Sample)) = result;
  }
}

template <typename Sample>
cudaError_t convert(Plane* out, const Plane* rgb, cudaStream_t stream) {
  if (out->width <= 0 || out->height <= 0) return cudaSuccess;
  const dim3 block(64, 4);
  const dim3 grid(roundUpDiv<int>(out->width, block.x * 4), roundUpDiv<int>(out->height, block.y));
  toGrey<Sample><<<grid, block, 0, stream>>>(out->bytes, out->pitch, out->width, out->height, rgb[0].bytes,
                                             rgb[1].bytes, rgb[2].bytes, rgb[0].pitch);
  return cudaGetLastError();
}

template cudaError_t convert<uint8_t>(Plane*, const Plane*, cudaStream_t);
template cudaError_t convert<uint16_t>(Plane*, const Plane*, cudaStream_t);
