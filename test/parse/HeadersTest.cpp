#include "test/parse/Project.h"

namespace dcu::test {
namespace {

using Headers = Project;

TEST_F(Headers, BothRuntimesAreThereWithNoInclude) {
  expectClean("a.cpp", R"(
    static_assert(warpSize == 64 && sizeof(__ballot(1)) == 8 && alignof(float4) == 16);
    typedef hipStream_t cudaStream_t;
    __constant__ float table[4];
    __global__ void __launch_bounds__(256, 2) k(float4 *p, double *sum, int n) {
      HIP_DYNAMIC_SHARED(float, tile)
      assert(n > 0);
      p[hipThreadIdx_x] += 2 * make_float4(sqrt(n), std::exp(1.0), __expf(1), std::abs(-1L));
      atomicAdd(sum, max(n, 2u) + __shfl_down_sync(0xffffffff, tile[0], 1));
      printf("%d", std::min(n, 1));
    }
    void run(float4 *p, cudaStream_t stream) {
      struct cudaDeviceProp properties;
      cudaMalloc(&p, 64);
      hipMemcpyToSymbol(HIP_SYMBOL(table), p, sizeof table);
      hipLaunchKernelGGL(k, dim3(1, 2), min(properties.warpSize, 64), 0, stream, p, nullptr, 1);
    })",
              1);
}

TEST_F(Headers, AProgramsOwnHelpersWinOverOurs) {
  expectClean("a.cu", R"(
    inline __host__ __device__ float2 operator+(float2 a, float2 b) { return a; }
    template <class T> __host__ __device__ T min(T a, T b) { return a; }
    inline float rsqrtf(float x) { return x; }
    __device__ int __vsubss4(int a, int b) { return a; }
    typedef unsigned short half;
    __global__ void k(float2 *p, int n) { p[min(n, __vsubss4(n, n))] = p[0] + p[1]; })",
              0);
}

TEST_F(Headers, AreUsedEvenIfAFlagNamesAToolkit) {
  write("cuda/include/cuda_runtime.h", "#error the toolkit's own");
  options.flags = {"-I" + pathOf("cuda/include")};
  expectClean("a.cu", "#include <cuda_runtime.h>\n", 0);
}

TEST_F(Headers, DoNotHideAProjectsOwn) {
  write("include/hip/hip_helpers.h", "int helper;");
  write("include/torch/ops.h", "int op;");
  EXPECT_EQ(parse("src/a.hip", "#include <hip/hip_helpers.h>\n#include \"torch/ops.h\"\n").hostCode,
            "inthelperintop");
}

TEST_F(Headers, SmallFloatsAndTextures) {
  expectClean("a.cu", R"(#include <cuda_bf16.h>
    #include <cuda_fp8.h>
    #include <hip/hip_fp16.h>
    #include <mma.h>
    __device__ nv_bfloat162 __float2bfloat162_rn(float a) { return {a, a}; }
    __device__ bool mixed(half h) { return 0.5f * h + h / 2 > half(nv_bfloat16(1)); }
    texture<uchar4, cudaTextureType2D, cudaReadModeNormalizedFloat> image;
    __global__ void k(half2 *h, nv_bfloat16 *b, __nv_fp8_e4m3 *q, cudaTextureObject_t t) {
      h[0] = __hfma2(h[1], __float2half2_rn(tex2D(image, 0, 0).w), __shfl_xor(h[2], 1));
      b[0] += __float2bfloat16(float(q[0]) + tex1Dfetch<float>(t, 0));
      nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> c;
      nvcuda::wmma::fill_fragment(c, 0.0f);
    }
    void bind(cudaArray *array) {
      image.filterMode = cudaFilterModeLinear;
      cudaBindTextureToArray(image, array, cudaCreateChannelDesc<uchar4>());
    })",
              0);
}

TEST_F(Headers, CooperativeGroupsAndCub) {
  expectClean("a.hip", R"(#include <hip/hip_cooperative_groups.h>
    #include <hipcub/hipcub.hpp>
    namespace cg = cooperative_groups;
    namespace cub = hipcub;
    __global__ void k(float *p) {
      cg::thread_block block = cg::this_thread_block();
      cg::thread_block_tile<32> tile = cg::tiled_partition<32>(block);
      auto sub = cg::tiled_partition<8>(block);
      cg::thread_block_tile<8, cg::thread_block> &exact = sub;
      cg::thread_block_tile<8> &erased = sub;
      using Reduce = cub::BlockReduce<float, 256>;
      __shared__ Reduce::TempStorage storage;
      p[block.thread_rank()] = Reduce(storage).Reduce(cg::reduce(tile, p[0], cg::plus<float>()), cub::Max());
      cg::sync(cg::this_grid());
    })",
              0);
}

TEST_F(Headers, ThrustAndTheMathsLibraries) {
  expectClean("a.cu", R"(#include <cublas_v2.h>
    #include <curand_kernel.h>
    #include <thrust/device_vector.h>
    #include <thrust/iterator/zip_iterator.h>
    __global__ void k(float *p, curandState *s, cuComplex z) { *p = curand_uniform(s) * cuCabsf(z); }
    void run(cublasHandle_t handle, thrust::host_vector<float> host) {
      thrust::device_vector<float> v = host;
      auto zipped = thrust::make_zip_iterator(thrust::make_tuple(v.begin(), v.begin()));
      thrust::sort(thrust::device, zipped, zipped + 2);
      int n = thrust::unique(v.begin(), v.end()) - v.begin() + thrust::reduce(v.begin(), v.end());
      k<<<n, 64>>>(thrust::raw_pointer_cast(v.data()), nullptr, make_cuComplex(0, 1));
      cublasSscal(handle, n, &host[0], v.data().get(), 1);
    })",
              1);
}

TEST_F(Headers, PyTorch) {
  expectClean("a.cu", R"(#include <ATen/cuda/CUDAContext.h>
    #include <torch/extension.h>
    template <class T>
    __global__ void k(T *p, torch::PackedTensorAccessor32<T, 2, torch::RestrictPtrTraits> a) {
      gpuAtomicAdd(p, a[0][threadIdx.x] * 2 + p[1]);
      at::native::fastAtomicAdd(p, 1, 2, p[0], true);
    }
    torch::Tensor run(torch::Tensor x) {
      TORCH_CHECK(x.is_cuda() && x.dtype() == torch::kHalf, "got ", x.sizes());
      at::checkDim("run", {x, "x", 1}, at::native::canUse32BitIndexMath(x) ? 2 : 3);
      const at::cuda::OptionalCUDAGuard guard(device_of(x));
      auto y = torch::zeros({x.size(0), 4}, x.options().dtype(at::kFloat));
      AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "k", ([&] {
        k<<<1, 64, 0, at::cuda::getCurrentCUDAStream()>>>(y.data_ptr<scalar_t>(), x.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>());
      }));
      AT_DISPATCH_SWITCH(x.scalar_type(), "k", AT_DISPATCH_CASE(at::ScalarType::Half, [&] {
        k<<<1, 64>>>(y.data_ptr<scalar_t>(), x.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>());
      }));
      C10_CUDA_KERNEL_LAUNCH_CHECK();
      return y.view({-1, 2}) * 2;
    }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run, py::arg("x")); })",
              2);
}

} // namespace
} // namespace dcu::test
