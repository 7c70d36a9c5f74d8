// Enough of PyTorch's tensors that the launches in an extension compile.
#pragma once

#include <dcu/blas.h>
#include <dcu/c10.h>
#include <dcu/torch_macros.h>

namespace at {
using namespace c10;

template <class T> struct DefaultPtrTraits {
  typedef T *PtrType;
};
template <class T> struct RestrictPtrTraits {
  typedef T *__restrict__ PtrType;
};

/// The axes of a contiguous tensor, outermost first.
template <size_t Rank, class Index> struct __Axes {
  Index length, step;
  __Axes<Rank - 1, Index> inner;
  template <class Whole> static __Axes of(const Whole &tensor, int64_t axis) {
    const __Axes<Rank - 1, Index> rest = __Axes<Rank - 1, Index>::of(tensor, axis + 1);
    return {Index(tensor.size(axis)), rest.elements(), rest};
  }
  __DCU_HD Index elements() const { return length * step; }
  __DCU_HD Index size(Index axis) const { return axis == 0 ? length : inner.size(axis - 1); }
  __DCU_HD Index stride(Index axis) const { return axis == 0 ? step : inner.stride(axis - 1); }
};
template <class Index> struct __Axes<0, Index> {
  template <class Whole> static __Axes of(const Whole &, int64_t) { return {}; }
  __DCU_HD Index elements() const { return 1; }
  __DCU_HD Index size(Index) const { return 1; }
  __DCU_HD Index stride(Index) const { return 1; }
};

template <class T, size_t Rank, class Index> struct __Elements {
  T *__start;
  __Axes<Rank, Index> __axes;
  __DCU_HD Index size(Index axis) const { return __axes.size(axis); }
  __DCU_HD Index stride(Index axis) const { return __axes.stride(axis); }
  __DCU_HD T *data() const { return __start; }
};
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor : __Elements<T, Rank, Index> {
  __DCU_HD TensorAccessor<T, Rank - 1, Traits, Index> operator[](Index index) const {
    // A narrow accessor is refused for a tensor that its indices cannot reach.
    return {{this->__start + int64_t(index) * this->__axes.step, this->__axes.inner}};
  }
};
template <class T, template <class> class Traits, class Index>
struct TensorAccessor<T, 1, Traits, Index> : __Elements<T, 1, Index> {
  __DCU_HD T &operator[](Index index) const { return this->__start[index]; }
};
#define __DCU_ACCESSOR(name, ...)                                                                  \
  template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits, ##__VA_ARGS__> \
  using name
__DCU_ACCESSOR(GenericPackedTensorAccessor,
               class Index = int64_t) = TensorAccessor<T, Rank, Traits, Index>;
__DCU_ACCESSOR(PackedTensorAccessor,
               class Index = int64_t) = TensorAccessor<T, Rank, Traits, Index>;
__DCU_ACCESSOR(PackedTensorAccessor32) = TensorAccessor<T, Rank, Traits, int32_t>;
__DCU_ACCESSOR(PackedTensorAccessor64) = TensorAccessor<T, Rank, Traits, int64_t>;

/// What the old `Tensor::type()` returns.
struct DeprecatedTypeProperties {
  operator ScalarType() const;
  operator TensorOptions() const;
  ScalarType scalarType() const;
  bool is_cuda() const;
  std::string toString() const;
};

namespace indexing {
struct TensorIndex {
  template <class T> TensorIndex(const T &);
};
struct Slice {
  template <class... Bounds> Slice(const Bounds &...);
};
constexpr struct {
} None, Ellipsis;
} // namespace indexing

// An operation takes any arguments. In the `SHAPE` forms the first may be a braced list.
#define __DCU_TENSOR_METHOD(name)                                                                  \
  template <class... Arguments> Tensor name(const Arguments &...) const
#define __DCU_SHAPE_METHOD(name)                                                                   \
  template <class... Arguments> Tensor name(IntArrayRef, const Arguments &...) const
#define __DCU_TENSOR_FUNCTION(name) template <class... Arguments> Tensor name(const Arguments &...)
#define __DCU_SHAPE_FUNCTION(name)                                                                 \
  template <class... Arguments> Tensor name(IntArrayRef, const Arguments &...)

class Tensor {
  void *__impl;

public:
  int64_t numel() const;
  int64_t dim() const;
  int64_t ndimension() const;
  int64_t size(int64_t dimension) const;
  int64_t stride(int64_t dimension) const;
  int64_t element_size() const;
  int64_t storage_offset() const;
  int64_t get_device() const;
  size_t itemsize() const;
  size_t nbytes() const;
  IntArrayRef sizes() const;
  IntArrayRef strides() const;
  ScalarType scalar_type() const;
  TypeMeta dtype() const;
  DeprecatedTypeProperties &type() const;
  Device device() const;
  Layout layout() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;
  bool defined() const;
  bool is_cuda() const;
  bool is_cpu() const;
  bool is_sparse() const;
  bool is_pinned() const;
  bool is_floating_point() const;
  bool requires_grad() const;
  bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  bool is_non_overlapping_and_dense() const;
  bool is_complex() const;
  bool is_same_size(const Tensor &) const;

  void *data_ptr() const;
  void *mutable_data_ptr() const;
  const void *const_data_ptr() const;
  template <class T> T *data_ptr() const;
  template <class T> T *mutable_data_ptr() const;
  template <class T> const T *const_data_ptr() const;
  template <class T> T *data() const;
  template <class T> T item() const;
  Scalar item() const;
  template <class T, size_t Rank> TensorAccessor<T, Rank> accessor() const;
  template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  TensorAccessor<T, Rank, Traits, Index> packed_accessor() const {
    return {{data_ptr<T>(), __Axes<Rank, Index>::of(*this, 0)}};
  }
  template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  TensorAccessor<T, Rank, Traits, Index> generic_packed_accessor() const {
    return packed_accessor<T, Rank, Traits, Index>();
  }
  template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, Rank, Traits> packed_accessor32() const {
    return packed_accessor<T, Rank, Traits, int32_t>();
  }
  template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, Rank, Traits> packed_accessor64() const {
    return packed_accessor<T, Rank, Traits, int64_t>();
  }

  Tensor &operator=(const Scalar &);
  Tensor operator-() const;
  template <class Index> Tensor operator[](const Index &) const;
  Tensor index(std::initializer_list<indexing::TensorIndex>) const;
  template <class T>
  Tensor index_put_(std::initializer_list<indexing::TensorIndex>, const T &) const;
  __DCU_SHAPE_METHOD(as_strided);
  __DCU_SHAPE_METHOD(expand);
  __DCU_SHAPE_METHOD(new_empty);
  __DCU_SHAPE_METHOD(new_full);
  __DCU_SHAPE_METHOD(new_ones);
  __DCU_SHAPE_METHOD(new_zeros);
  __DCU_SHAPE_METHOD(permute);
  __DCU_SHAPE_METHOD(repeat);
  __DCU_SHAPE_METHOD(reshape);
  __DCU_SHAPE_METHOD(resize_);
  __DCU_SHAPE_METHOD(sum);
  __DCU_SHAPE_METHOD(view);
  __DCU_TENSOR_METHOD(abs);
  __DCU_TENSOR_METHOD(add);
  __DCU_TENSOR_METHOD(add_);
  __DCU_TENSOR_METHOD(addmm);
  __DCU_TENSOR_METHOD(addmm_);
  __DCU_TENSOR_METHOD(all);
  __DCU_TENSOR_METHOD(any);
  __DCU_TENSOR_METHOD(argmax);
  __DCU_TENSOR_METHOD(argmin);
  __DCU_TENSOR_METHOD(argsort);
  __DCU_TENSOR_METHOD(bmm);
  __DCU_TENSOR_METHOD(ceil);
  __DCU_TENSOR_METHOD(clamp);
  __DCU_TENSOR_METHOD(clamp_);
  __DCU_TENSOR_METHOD(clamp_max);
  __DCU_TENSOR_METHOD(clamp_min);
  __DCU_TENSOR_METHOD(clone);
  __DCU_TENSOR_METHOD(contiguous);
  __DCU_TENSOR_METHOD(copy_);
  __DCU_TENSOR_METHOD(cos);
  __DCU_TENSOR_METHOD(cpu);
  __DCU_TENSOR_METHOD(cuda);
  __DCU_TENSOR_METHOD(cumsum);
  __DCU_TENSOR_METHOD(detach);
  __DCU_TENSOR_METHOD(div);
  __DCU_TENSOR_METHOD(div_);
  __DCU_TENSOR_METHOD(eq);
  __DCU_TENSOR_METHOD(exp);
  __DCU_TENSOR_METHOD(expand_as);
  __DCU_TENSOR_METHOD(fill_);
  __DCU_TENSOR_METHOD(flatten);
  __DCU_TENSOR_METHOD(floor);
  __DCU_TENSOR_METHOD(gather);
  __DCU_TENSOR_METHOD(ge);
  __DCU_TENSOR_METHOD(gt);
  __DCU_TENSOR_METHOD(index_add_);
  __DCU_TENSOR_METHOD(index_copy_);
  __DCU_TENSOR_METHOD(index_select);
  __DCU_TENSOR_METHOD(le);
  __DCU_TENSOR_METHOD(log);
  __DCU_TENSOR_METHOD(lt);
  __DCU_TENSOR_METHOD(masked_fill);
  __DCU_TENSOR_METHOD(masked_fill_);
  __DCU_TENSOR_METHOD(masked_select);
  __DCU_TENSOR_METHOD(matmul);
  __DCU_TENSOR_METHOD(mean);
  __DCU_TENSOR_METHOD(mm);
  __DCU_TENSOR_METHOD(mul);
  __DCU_TENSOR_METHOD(mul_);
  __DCU_TENSOR_METHOD(narrow);
  __DCU_TENSOR_METHOD(ne);
  __DCU_TENSOR_METHOD(neg);
  __DCU_TENSOR_METHOD(nonzero);
  __DCU_TENSOR_METHOD(pow);
  __DCU_TENSOR_METHOD(prod);
  __DCU_TENSOR_METHOD(relu);
  __DCU_TENSOR_METHOD(reshape_as);
  __DCU_TENSOR_METHOD(resize_as_);
  __DCU_TENSOR_METHOD(scatter_);
  __DCU_TENSOR_METHOD(scatter_add_);
  __DCU_TENSOR_METHOD(select);
  __DCU_TENSOR_METHOD(sigmoid);
  __DCU_TENSOR_METHOD(sin);
  __DCU_TENSOR_METHOD(slice);
  __DCU_TENSOR_METHOD(softmax);
  __DCU_TENSOR_METHOD(sqrt);
  __DCU_TENSOR_METHOD(squeeze);
  __DCU_TENSOR_METHOD(squeeze_);
  __DCU_TENSOR_METHOD(sub);
  __DCU_TENSOR_METHOD(sub_);
  __DCU_TENSOR_METHOD(t);
  __DCU_TENSOR_METHOD(tanh);
  __DCU_TENSOR_METHOD(to);
  __DCU_TENSOR_METHOD(toType);
  __DCU_TENSOR_METHOD(transpose);
  __DCU_TENSOR_METHOD(transpose_);
  __DCU_TENSOR_METHOD(type_as);
  __DCU_TENSOR_METHOD(unsqueeze);
  __DCU_TENSOR_METHOD(unsqueeze_);
  __DCU_TENSOR_METHOD(view_as);
  __DCU_TENSOR_METHOD(where);
  __DCU_TENSOR_METHOD(zero_);
  Tensor view(ScalarType) const;
  Tensor to(Device, bool nonBlocking = false) const;
  Tensor sum() const;
  Tensor max() const;
  Tensor min() const;
  template <class... Arguments>
  std::tuple<Tensor, Tensor> max(int64_t dimension, Arguments...) const;
  template <class... Arguments>
  std::tuple<Tensor, Tensor> min(int64_t dimension, Arguments...) const;
  template <class... Arguments> std::tuple<Tensor, Tensor> sort(Arguments...) const;
  template <class... Arguments> std::tuple<Tensor, Tensor> topk(Arguments...) const;
};
typedef Tensor TensorBase;
typedef ArrayRef<Tensor> TensorList;
std::ostream &operator<<(std::ostream &, const Tensor &);

#define __DCU_TENSOR_OPERATOR(op)                                                                  \
  Tensor operator op(const Tensor &, const Tensor &);                                              \
  Tensor operator op(const Tensor &, const Scalar &);                                              \
  Tensor operator op(const Scalar &, const Tensor &)
__DCU_TENSOR_OPERATOR(+);
__DCU_TENSOR_OPERATOR(-);
__DCU_TENSOR_OPERATOR(*);
__DCU_TENSOR_OPERATOR(/);
__DCU_TENSOR_OPERATOR(+=);
__DCU_TENSOR_OPERATOR(-=);
__DCU_TENSOR_OPERATOR(*=);
__DCU_TENSOR_OPERATOR(/=);
__DCU_TENSOR_OPERATOR(==);
__DCU_TENSOR_OPERATOR(!=);
__DCU_TENSOR_OPERATOR(<);
__DCU_TENSOR_OPERATOR(<=);
__DCU_TENSOR_OPERATOR(>);
__DCU_TENSOR_OPERATOR(>=);

__DCU_SHAPE_FUNCTION(empty);
__DCU_SHAPE_FUNCTION(zeros);
__DCU_SHAPE_FUNCTION(ones);
__DCU_SHAPE_FUNCTION(full);
__DCU_SHAPE_FUNCTION(rand);
__DCU_SHAPE_FUNCTION(randn);
__DCU_TENSOR_FUNCTION(arange);
__DCU_TENSOR_FUNCTION(empty_like);
__DCU_TENSOR_FUNCTION(zeros_like);
__DCU_TENSOR_FUNCTION(ones_like);
__DCU_TENSOR_FUNCTION(full_like);
__DCU_TENSOR_FUNCTION(rand_like);
__DCU_TENSOR_FUNCTION(addmm_out);
__DCU_TENSOR_FUNCTION(bmm);
__DCU_TENSOR_FUNCTION(bmm_out);
__DCU_TENSOR_FUNCTION(cumsum);
__DCU_TENSOR_FUNCTION(index_select);
__DCU_TENSOR_FUNCTION(index_select_out);
__DCU_TENSOR_FUNCTION(matmul);
__DCU_TENSOR_FUNCTION(mm);
__DCU_TENSOR_FUNCTION(mm_out);
__DCU_TENSOR_FUNCTION(sum);
__DCU_TENSOR_FUNCTION(where);
template <class... Arguments> Tensor from_blob(void *, IntArrayRef, const Arguments &...);
Tensor cat(TensorList, int64_t dimension = 0);
Tensor stack(TensorList, int64_t dimension = 0);
template <class... Arguments> std::tuple<Tensor, Tensor> sort(const Arguments &...);
template <class... Arguments> std::tuple<Tensor, Tensor> _unique(const Arguments &...);
template <class... Arguments> std::tuple<Tensor, Tensor, Tensor> unique_dim(const Arguments &...);
Device device_of(const Tensor &);

struct TensorArg {
  TensorArg(const Tensor &, const char *name, int position);
};
typedef const char *CheckedFrom;
void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg>);
void checkAllSameType(CheckedFrom, ArrayRef<TensorArg>);
void checkAllContiguous(CheckedFrom, ArrayRef<TensorArg>);
void checkContiguous(CheckedFrom, const TensorArg &);
void checkDim(CheckedFrom, const TensorArg &, int64_t dim);
void checkDimRange(CheckedFrom, const TensorArg &, int64_t least, int64_t end);
void checkSameDim(CheckedFrom, const TensorArg &, const TensorArg &);
void checkSameGPU(CheckedFrom, const TensorArg &, const TensorArg &);
void checkSameType(CheckedFrom, const TensorArg &, const TensorArg &);
void checkScalarType(CheckedFrom, const TensorArg &, ScalarType);
void checkScalarTypes(CheckedFrom, const TensorArg &, ArrayRef<ScalarType>);

template <class T>
using opmath_type = typename std::conditional<std::is_class<T>::value, float, T>::type;
template <class T, bool OnDevice>
using acc_type =
    typename std::conditional<std::is_integral<T>::value, int64_t, opmath_type<T>>::type;

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties();
cudaDeviceProp *getDeviceProperties(DeviceIndex);
cublasHandle_t getCurrentCUDABlasHandle();
inline int warp_size() { return warpSize; }
template <class T> __DCU_HD constexpr T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
namespace detail {
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
  return (count + threads - 1) / threads;
}
bool canUse32BitIndexMath(const Tensor &, int64_t limit = INT_MAX);
template <class T, class Index> struct TensorInfo {
  T *data;
  Index sizes[25], strides[25];
  int dims;
  void reduceDim(int dim);
  int collapseDims(int kept = -1);
};
template <class T, class Index> TensorInfo<T, Index> __shapeOf(const Tensor &);
template <class T, class Index> TensorInfo<T, Index> getTensorInfo(const Tensor &tensor) {
  TensorInfo<T, Index> info = __shapeOf<T, Index>(tensor);
  info.data = tensor.data_ptr<T>();
  return info;
}
template <class T, class Index, int Dims> struct IndexToOffset {
  __DCU_HD static Index get(Index position, const TensorInfo<T, Index> &);
};
} // namespace detail
} // namespace cuda
namespace hip = cuda;
namespace native {
namespace memory {
template <class T, int Size> struct alignas(sizeof(T) * Size) aligned_vector {
  T val[Size];
};
} // namespace memory
using cuda::detail::canUse32BitIndexMath;
using memory::aligned_vector;
} // namespace native

} // namespace at

namespace torch {
using namespace at;
constexpr ScalarType kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong,
                     kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;
struct NoGradGuard {};
/// Stands for a Python module, and for a library of operators.
struct Library {
  template <class... Arguments> Library &def(const Arguments &...);
  template <class... Arguments> Library &impl(const Arguments &...);
  std::string &doc();
};
} // namespace torch

namespace pybind11 {
typedef torch::Library module, module_;
struct arg {
  explicit arg(const char *name);
  template <class T> arg &operator=(const T &);
};
} // namespace pybind11
namespace py = pybind11;

template <class T> __DCU_HD constexpr T THCCeilDiv(T a, T b) { return (a + b - 1) / b; }

// The types that have no atomic of their own.
__device__ at::Half atomicAdd(at::Half *address, at::Half value);
__device__ at::BFloat16 atomicAdd(at::BFloat16 *address, at::BFloat16 value);
template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type>
__device__ T atomicAdd(T *address, typename __dcu::Identity<T>::Type value);
#define __DCU_TORCH_ATOMIC(name, atomic)                                                           \
  template <class T> __device__ T name(T *address, typename __dcu::Identity<T>::Type value) {      \
    return atomic(address, value);                                                                 \
  }                                                                                                \
  static_assert(true, "")
__DCU_TORCH_ATOMIC(gpuAtomicAdd, atomicAdd);
__DCU_TORCH_ATOMIC(gpuAtomicAddNoReturn, atomicAdd);
__DCU_TORCH_ATOMIC(gpuAtomicMax, atomicMax);
__DCU_TORCH_ATOMIC(gpuAtomicMin, atomicMin);
namespace at::native {
template <class T, class Index>
__device__ void fastAtomicAdd(T *data, Index position, Index /*count*/, T value, bool /*mayPair*/) {
  gpuAtomicAdd(data + position, value);
}
} // namespace at::native
