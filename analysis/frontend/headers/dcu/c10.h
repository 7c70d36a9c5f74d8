// PyTorch's basic types, and its streams and guards.
#pragma once

#include <algorithm>
#include <array>
#include <dcu/bfloat16.h>
#include <iostream>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

namespace c10 {

#define __DCU_TORCH_FLOAT(name, Native)                                                            \
  struct name {                                                                                    \
    unsigned short x;                                                                              \
    name() = default;                                                                              \
    __DCU_HD name(float value) : name(Native(value)) {}                                            \
    __DCU_HD name(const Native &value) : x(__builtin_bit_cast(unsigned short, value)) {}           \
    __DCU_HD operator Native() const { return __builtin_bit_cast(Native, x); }                     \
    __DCU_HD operator float() const { return __builtin_bit_cast(Native, x); }                      \
    __DCU_HD name operator-() const { return -float(*this); }                                      \
    __DCU_HD name &operator+=(float other) { return *this = float(*this) + other; }                \
    __DCU_HD name &operator-=(float other) { return *this = float(*this) - other; }                \
    __DCU_HD name &operator*=(float other) { return *this = float(*this) * other; }                \
    __DCU_HD name &operator/=(float other) { return *this = float(*this) / other; }                \
  }
__DCU_TORCH_FLOAT(Half, __half);
__DCU_TORCH_FLOAT(BFloat16, __hip_bfloat16);

template <class T>
constexpr bool __IsSmall = std::is_same<T, Half>::value || std::is_same<T, BFloat16>::value;
template <class A, class B, class Result>
using __IfSmall = typename std::enable_if<(__IsSmall<A> || __IsSmall<B>) &&
                                              std::is_convertible<A, float>::value &&
                                              std::is_convertible<B, float>::value,
                                          Result>::type;
#define __DCU_TORCH_OPERATOR(op, Result)                                                           \
  template <class A, class B> __DCU_HD __IfSmall<A, B, Result> operator op(A a, B b) {             \
    return float(a) op float(b);                                                                   \
  }                                                                                                \
  static_assert(true, "")
__DCU_TORCH_OPERATOR(+, float);
__DCU_TORCH_OPERATOR(-, float);
__DCU_TORCH_OPERATOR(*, float);
__DCU_TORCH_OPERATOR(/, float);
__DCU_TORCH_OPERATOR(==, bool);
__DCU_TORCH_OPERATOR(!=, bool);
__DCU_TORCH_OPERATOR(<, bool);
__DCU_TORCH_OPERATOR(<=, bool);
__DCU_TORCH_OPERATOR(>, bool);
__DCU_TORCH_OPERATOR(>=, bool);

#define __DCU_TORCH_FP8(name)                                                                      \
  struct name {                                                                                    \
    unsigned char x;                                                                               \
    name() = default;                                                                              \
    __DCU_HD name(float);                                                                          \
    __DCU_HD operator float() const;                                                               \
  }
__DCU_TORCH_FP8(Float8_e5m2);
__DCU_TORCH_FP8(Float8_e4m3fn);
__DCU_TORCH_FP8(Float8_e4m3fnuz);

#if __cplusplus >= 201703L
using std::nullopt;
using std::optional;
#endif

enum class ScalarType : int8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  ComplexHalf,
  ComplexFloat,
  ComplexDouble,
  Bool,
  BFloat16,
  Float8_e5m2,
  Float8_e4m3fn,
  Float8_e4m3fnuz,
  QInt8,
  QUInt8,
  QInt32,
  UInt16,
  UInt32,
  UInt64,
  Undefined
};
constexpr ScalarType kByte = ScalarType::Byte, kUInt8 = kByte;
constexpr ScalarType kChar = ScalarType::Char, kInt8 = kChar;
constexpr ScalarType kShort = ScalarType::Short, kInt16 = kShort;
constexpr ScalarType kInt = ScalarType::Int, kInt32 = kInt;
constexpr ScalarType kLong = ScalarType::Long, kInt64 = kLong;
constexpr ScalarType kHalf = ScalarType::Half, kFloat16 = kHalf;
constexpr ScalarType kFloat = ScalarType::Float, kFloat32 = kFloat;
constexpr ScalarType kDouble = ScalarType::Double, kFloat64 = kDouble;
constexpr ScalarType kComplexHalf = ScalarType::ComplexHalf;
constexpr ScalarType kComplexFloat = ScalarType::ComplexFloat;
constexpr ScalarType kComplexDouble = ScalarType::ComplexDouble;
constexpr ScalarType kBool = ScalarType::Bool;
constexpr ScalarType kBFloat16 = ScalarType::BFloat16;
constexpr ScalarType kFloat8_e5m2 = ScalarType::Float8_e5m2;
constexpr ScalarType kFloat8_e4m3fn = ScalarType::Float8_e4m3fn;
constexpr ScalarType kFloat8_e4m3fnuz = ScalarType::Float8_e4m3fnuz;
const char *toString(ScalarType);
size_t elementSize(ScalarType);
std::ostream &operator<<(std::ostream &, ScalarType);

enum class DeviceType : int8_t { CPU, CUDA, HIP = 6, COMPILE_TIME_MAX_DEVICE_TYPES = 21 };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kHIP = DeviceType::HIP;
std::string DeviceTypeName(DeviceType, bool lowerCase = false);
enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
typedef int8_t DeviceIndex;

struct Device {
  Device(DeviceType type, DeviceIndex index = -1);
  Device(const char *name);
  DeviceType type() const;
  DeviceIndex index() const;
  bool has_index() const;
  bool is_cuda() const;
  bool is_cpu() const;
  bool is_meta() const;
  bool operator==(const Device &) const;
  bool operator!=(const Device &) const;
};

template <class T> struct ArrayRef {
  ArrayRef();
  ArrayRef(const T &one);
  ArrayRef(const T *first, size_t count);
  ArrayRef(const std::initializer_list<T> &);
  ArrayRef(const std::vector<T> &);
  template <size_t Size> ArrayRef(const std::array<T, Size> &);
  size_t size() const;
  bool empty() const;
  const T &operator[](size_t) const;
  const T &front() const;
  const T &back() const;
  const T *data() const;
  const T *begin() const;
  const T *end() const;
  ArrayRef slice(size_t start, size_t count = 0) const;
  std::vector<T> vec() const;
  bool equals(ArrayRef) const;
  bool operator==(ArrayRef) const;
  bool operator!=(ArrayRef) const;
};
typedef ArrayRef<int64_t> IntArrayRef, IntList;

struct Scalar {
  template <class T, class = typename std::enable_if<std::is_convertible<T, double>::value>::type>
  Scalar(T);
  template <class T> T to() const;
  float toFloat() const;
  double toDouble() const;
  int toInt() const;
  int64_t toLong() const;
};

struct TypeMeta {
  operator ScalarType() const;
  ScalarType toScalarType() const;
  size_t itemsize() const;
  const char *name() const;
};

struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType);
  TensorOptions(TypeMeta);
  TensorOptions(Device);
  TensorOptions(DeviceType);
  TypeMeta dtype() const;
  Device device() const;
  TensorOptions dtype(ScalarType) const;
  template <class T> TensorOptions dtype() const;
  TensorOptions device(Device) const;
  TensorOptions device(DeviceType, DeviceIndex) const;
  TensorOptions layout(Layout) const;
  TensorOptions requires_grad(bool) const;
  TensorOptions pinned_memory(bool) const;
  TensorOptions memory_format(MemoryFormat) const;
};
TensorOptions dtype(ScalarType);
TensorOptions device(Device);

struct Error : std::exception {};
template <class... Parts> std::string str(const Parts &...);
template <class A, class B> __DCU_HD constexpr A ceil_div(A a, B b) { return (a + b - 1) / b; }
template <class A, class B> __DCU_HD constexpr A round_up(A a, B b) { return ceil_div(a, b) * b; }

struct DeviceGuard {
  template <class... Where> explicit DeviceGuard(const Where &...);
  template <class Where> void set_device(const Where &);
  void set_index(DeviceIndex);
};
typedef DeviceGuard OptionalDeviceGuard;

namespace cuda {
struct CUDAStream {
  operator hipStream_t() const;
  hipStream_t stream() const;
  void synchronize() const;
  DeviceIndex device_index() const;
};
typedef CUDAStream HIPStream;
typedef DeviceGuard CUDAGuard, OptionalCUDAGuard, CUDAStreamGuard, HIPGuard, OptionalHIPGuard,
    HIPGuardMasqueradingAsCUDA, OptionalHIPGuardMasqueradingAsCUDA;
CUDAStream getCurrentCUDAStream(DeviceIndex device = -1);
CUDAStream getCurrentHIPStream(DeviceIndex device = -1);
CUDAStream getCurrentHIPStreamMasqueradingAsCUDA(DeviceIndex device = -1);
CUDAStream getDefaultCUDAStream(DeviceIndex device = -1);
CUDAStream getStreamFromPool(bool highPriority = false, DeviceIndex device = -1);
void setCurrentCUDAStream(CUDAStream);
DeviceIndex current_device();
DeviceIndex device_count();
void set_device(DeviceIndex);
inline void device_synchronize() { hipDeviceSynchronize(); }
} // namespace cuda
namespace hip = cuda;

} // namespace c10

namespace std {
template <> struct numeric_limits<c10::Half> : numeric_limits<float> {};
template <> struct numeric_limits<c10::BFloat16> : numeric_limits<float> {};
} // namespace std
