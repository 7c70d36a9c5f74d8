// CUB and hipCUB, which are one library here.
#pragma once

#include <dcu/half.h>
#include <iostream>
#include <iterator>

#define CUB_VERSION 200300
#define HIPCUB_VERSION 300300
#define CUB_PTX_WARP_THREADS warpSize
#define HIPCUB_WARP_THREADS warpSize
#define HIPCUB_DEVICE_WARP_THREADS warpSize
#define HIPCUB_HOST_WARP_THREADS warpSize
#define CubDebugExit(status) (void)(status)

namespace hipcub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};
enum WarpLoadAlgorithm {
  WARP_LOAD_DIRECT,
  WARP_LOAD_STRIPED,
  WARP_LOAD_VECTORIZE,
  WARP_LOAD_TRANSPOSE
};
enum WarpStoreAlgorithm {
  WARP_STORE_DIRECT,
  WARP_STORE_STRIPED,
  WARP_STORE_VECTORIZE,
  WARP_STORE_TRANSPOSE
};
enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };
enum CacheLoadModifier {
  LOAD_DEFAULT,
  LOAD_CA,
  LOAD_CG,
  LOAD_CS,
  LOAD_CV,
  LOAD_LDG,
  LOAD_VOLATILE
};

struct NullType {};
template <int Value> struct Int2Type {
  enum { VALUE = Value };
};
template <class K, class V> struct KeyValuePair {
  typedef K Key;
  typedef V Value;
  K key;
  V value;
  KeyValuePair() = default;
  __DCU_HD KeyValuePair(const K &key, const V &value) : key(key), value(value) {}
};
template <class T> struct DoubleBuffer {
  T *d_buffers[2];
  int selector;
  __DCU_HD DoubleBuffer(T *current = nullptr, T *alternate = nullptr);
  __DCU_HD T *Current();
  __DCU_HD T *Alternate();
};
struct CachingDeviceAllocator {
  template <class... Settings> explicit CachingDeviceAllocator(Settings...);
  template <class... Arguments> hipError_t DeviceAllocate(Arguments...);
  template <class... Arguments> hipError_t DeviceFree(Arguments...);
};

#define __DCU_CUB_OPERATION(name, result)                                                          \
  struct name {                                                                                    \
    template <class T> __DCU_HD auto operator()(T a, T b) const { return result; }                 \
  }
__DCU_CUB_OPERATION(Sum, T(a + b));
__DCU_CUB_OPERATION(Difference, T(a - b));
__DCU_CUB_OPERATION(Min, b < a ? b : a);
__DCU_CUB_OPERATION(Max, a < b ? b : a);
__DCU_CUB_OPERATION(ArgMin, b.value < a.value ? b : a);
__DCU_CUB_OPERATION(ArgMax, a.value < b.value ? b : a);
__DCU_CUB_OPERATION(Equality, a == b);
__DCU_CUB_OPERATION(Inequality, a != b);

template <class T> struct __Iterator {
  typedef T value_type;
  template <class... Arguments> __DCU_HD explicit __Iterator(Arguments...);
  __DCU_HD T operator*() const;
  __DCU_HD T operator[](ptrdiff_t) const;
  __DCU_HD __Iterator operator+(ptrdiff_t) const;
};
template <class T, class...> using CountingInputIterator = __Iterator<T>;
template <class T, class...> using ConstantInputIterator = __Iterator<T>;
template <class T, class...> using TransformInputIterator = __Iterator<T>;

template <class A, class B> __DCU_HD constexpr A DivideAndRoundUp(A a, B b) {
  return (a + b - 1) / b;
}
__device__ inline unsigned LaneId() { return __lane_id(); }
__device__ inline void CTA_SYNC() { __syncthreads(); }
template <int Width, class T> __device__ T ShuffleIndex(T value, int lane, unsigned long long mask);
template <CacheLoadModifier, class T> __device__ T ThreadLoad(const T *address) { return *address; }

// A thread's items are next to each other if blocked, and a block's size apart if striped.
template <class From, class T, int Items>
__device__ void LoadDirectBlocked(int thread, From from, T (&items)[Items]) {
  for (int item = 0; item < Items; ++item)
    items[item] = from[thread * Items + item];
}
template <class From, class T, int Items, class... Filler>
__device__ void LoadDirectBlocked(int thread, From from, T (&items)[Items], int valid,
                                  Filler... filler) {
  for (int item = 0; item < Items; ++item) {
    ((items[item] = filler), ...);
    if (thread * Items + item < valid)
      items[item] = from[thread * Items + item];
  }
}
template <int Threads, class From, class T, int Items>
__device__ void LoadDirectStriped(int thread, From from, T (&items)[Items]) {
  for (int item = 0; item < Items; ++item)
    items[item] = from[item * Threads + thread];
}
template <int Threads, class From, class T, int Items, class... Filler>
__device__ void LoadDirectStriped(int thread, From from, T (&items)[Items], int valid,
                                  Filler... filler) {
  for (int item = 0; item < Items; ++item) {
    ((items[item] = filler), ...);
    if (item * Threads + thread < valid)
      items[item] = from[item * Threads + thread];
  }
}
template <class To, class T, int Items>
__device__ void StoreDirectBlocked(int thread, To to, T (&items)[Items]) {
  for (int item = 0; item < Items; ++item)
    to[thread * Items + item] = items[item];
}
template <class To, class T, int Items>
__device__ void StoreDirectBlocked(int thread, To to, T (&items)[Items], int valid) {
  for (int item = 0; item < Items; ++item)
    if (thread * Items + item < valid)
      to[thread * Items + item] = items[item];
}
template <int Threads, class To, class T, int Items>
__device__ void StoreDirectStriped(int thread, To to, T (&items)[Items]) {
  for (int item = 0; item < Items; ++item)
    to[item * Threads + thread] = items[item];
}
template <int Threads, class To, class T, int Items>
__device__ void StoreDirectStriped(int thread, To to, T (&items)[Items], int valid) {
  for (int item = 0; item < Items; ++item)
    if (item * Threads + thread < valid)
      to[item * Threads + thread] = items[item];
}

// The collectives.
#define __DCU_CUB_COLLECTIVE(name)                                                                 \
  struct TempStorage {                                                                             \
    char bytes[4];                                                                                 \
  };                                                                                               \
  __device__ name();                                                                               \
  __device__ name(TempStorage &)
#define __DCU_CUB_REDUCTION(name) template <class... Arguments> __device__ T name(Arguments &&...)
// A caller may spell out how many items a thread has.
#define __DCU_CUB_OF_ITEMS(Result, name)                                                           \
  template <int Items, class Item, class... Others>                                                \
  __device__ Result name(Item(&)[Items], Others &&...) const
#define __DCU_CUB_METHOD(name) template <class... Arguments> __device__ void name(Arguments &&...)

// The analysis keeps the storage in these, which their methods must leave alone.
template <class T, int...> struct BlockReduce {
  __DCU_CUB_COLLECTIVE(BlockReduce);
  __DCU_CUB_REDUCTION(Sum) const;
  __DCU_CUB_REDUCTION(Reduce) const;
  __DCU_CUB_OF_ITEMS(T, Sum);
  __DCU_CUB_OF_ITEMS(T, Reduce);
};

template <class T, int...> struct WarpReduce {
  __DCU_CUB_COLLECTIVE(WarpReduce);
  __DCU_CUB_REDUCTION(Sum);
  __DCU_CUB_REDUCTION(Reduce);
  __DCU_CUB_REDUCTION(HeadSegmentedSum);
  __DCU_CUB_REDUCTION(HeadSegmentedReduce);
};

template <class T, int...> struct BlockScan {
  __DCU_CUB_COLLECTIVE(BlockScan);
  __DCU_CUB_METHOD(InclusiveSum) const;
  __DCU_CUB_METHOD(ExclusiveSum) const;
  __DCU_CUB_METHOD(InclusiveScan) const;
  __DCU_CUB_METHOD(ExclusiveScan) const;
  __DCU_CUB_OF_ITEMS(void, InclusiveSum);
  __DCU_CUB_OF_ITEMS(void, ExclusiveSum);
  __DCU_CUB_OF_ITEMS(void, InclusiveScan);
  __DCU_CUB_OF_ITEMS(void, ExclusiveScan);
};

template <class T, int...> struct WarpScan {
  __DCU_CUB_COLLECTIVE(WarpScan);
  __DCU_CUB_REDUCTION(Broadcast);
  __DCU_CUB_METHOD(InclusiveSum);
  __DCU_CUB_METHOD(ExclusiveSum);
  __DCU_CUB_METHOD(InclusiveScan);
  __DCU_CUB_METHOD(ExclusiveScan);
  __DCU_CUB_METHOD(Scan);
};

/// The elements that a block moves, in an order that is true to its bounds and to nothing else.
template <int Threads> struct __Tile {
  __device__ static void __mayWait();
  __device__ static int __element(int item) {
    return item * Threads + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
};

template <class T, int X, int Items, int = 0, int Y = 1, int Z = 1, int...>
struct BlockLoad : __Tile<X * Y * Z> {
  __DCU_CUB_COLLECTIVE(BlockLoad);
  __DCU_CUB_METHOD(Load);
#ifdef __DCU_DECLARATIONS_ONLY
  template <class U, class Count = int, class Filler = T>
  __device__ void Load(U *from, T (&items)[Items], Count valid = X * Y * Z * Items,
                       Filler = Filler()) {
    for (int item = 0; item < Items; ++item)
      if (this->__element(item) < valid)
        items[item] = from[this->__element(item)];
    this->__mayWait();
  }
#endif
};

template <class T, int X, int Items, int = 0, int Y = 1, int Z = 1, int...>
struct BlockStore : __Tile<X * Y * Z> {
  __DCU_CUB_COLLECTIVE(BlockStore);
  __DCU_CUB_METHOD(Store);
#ifdef __DCU_DECLARATIONS_ONLY
  template <class U, class Count = int>
  __device__ void Store(U *to, T (&items)[Items], Count valid = X * Y * Z * Items) {
    this->__mayWait();
    for (int item = 0; item < Items; ++item)
      if (this->__element(item) < valid)
        to[this->__element(item)] = items[item];
  }
#endif
};

template <class T, int...> struct WarpLoad {
  __DCU_CUB_COLLECTIVE(WarpLoad);
  __DCU_CUB_METHOD(Load);
};

template <class T, int...> struct WarpStore {
  __DCU_CUB_COLLECTIVE(WarpStore);
  __DCU_CUB_METHOD(Store);
};

template <class T, int...> struct BlockExchange {
  __DCU_CUB_COLLECTIVE(BlockExchange);
  __DCU_CUB_METHOD(BlockedToStriped) const;
  __DCU_CUB_METHOD(StripedToBlocked) const;
  __DCU_CUB_METHOD(BlockedToWarpStriped) const;
  __DCU_CUB_METHOD(WarpStripedToBlocked) const;
  __DCU_CUB_METHOD(ScatterToBlocked) const;
  __DCU_CUB_METHOD(ScatterToStriped) const;
};

template <class T, int...> struct BlockDiscontinuity {
  __DCU_CUB_COLLECTIVE(BlockDiscontinuity);
  __DCU_CUB_METHOD(FlagHeads) const;
  __DCU_CUB_METHOD(FlagTails) const;
  __DCU_CUB_METHOD(FlagHeadsAndTails) const;
};

template <class T, int...> struct BlockAdjacentDifference {
  __DCU_CUB_COLLECTIVE(BlockAdjacentDifference);
  __DCU_CUB_METHOD(SubtractLeft) const;
  __DCU_CUB_METHOD(SubtractRight) const;
  __DCU_CUB_METHOD(SubtractLeftPartialTile) const;
  __DCU_CUB_METHOD(SubtractRightPartialTile) const;
};

template <class T, int...> struct BlockHistogram {
  __DCU_CUB_COLLECTIVE(BlockHistogram);
  __DCU_CUB_METHOD(InitHistogram);
  __DCU_CUB_METHOD(Histogram);
  __DCU_CUB_METHOD(Composite);
};

template <class T, int, int, class = NullType, int...> struct BlockRadixSort {
  __DCU_CUB_COLLECTIVE(BlockRadixSort);
  __DCU_CUB_METHOD(Sort) const;
  __DCU_CUB_METHOD(SortDescending) const;
  __DCU_CUB_METHOD(SortBlockedToStriped) const;
  __DCU_CUB_METHOD(SortDescendingBlockedToStriped) const;
};

template <class T, int, int, class = NullType, int...> struct BlockMergeSort {
  __DCU_CUB_COLLECTIVE(BlockMergeSort);
  __DCU_CUB_METHOD(Sort);
  __DCU_CUB_METHOD(StableSort);
};

#define __DCU_CUB_DEVICE(name) template <class... Arguments> static hipError_t name(Arguments &&...)
struct DeviceReduce {
  __DCU_CUB_DEVICE(Reduce);
  __DCU_CUB_DEVICE(Sum);
  __DCU_CUB_DEVICE(Min);
  __DCU_CUB_DEVICE(Max);
  __DCU_CUB_DEVICE(ArgMin);
  __DCU_CUB_DEVICE(ArgMax);
  __DCU_CUB_DEVICE(ReduceByKey);
};
struct DeviceSegmentedReduce {
  __DCU_CUB_DEVICE(Reduce);
  __DCU_CUB_DEVICE(Sum);
  __DCU_CUB_DEVICE(Min);
  __DCU_CUB_DEVICE(Max);
  __DCU_CUB_DEVICE(ArgMin);
  __DCU_CUB_DEVICE(ArgMax);
};
struct DeviceScan {
  __DCU_CUB_DEVICE(InclusiveSum);
  __DCU_CUB_DEVICE(ExclusiveSum);
  __DCU_CUB_DEVICE(InclusiveScan);
  __DCU_CUB_DEVICE(ExclusiveScan);
};
struct DeviceRadixSort {
  __DCU_CUB_DEVICE(SortKeys);
  __DCU_CUB_DEVICE(SortKeysDescending);
  __DCU_CUB_DEVICE(SortPairs);
  __DCU_CUB_DEVICE(SortPairsDescending);
};
struct DeviceSegmentedRadixSort {
  __DCU_CUB_DEVICE(SortKeys);
  __DCU_CUB_DEVICE(SortKeysDescending);
  __DCU_CUB_DEVICE(SortPairs);
  __DCU_CUB_DEVICE(SortPairsDescending);
};
struct DeviceSegmentedSort {
  __DCU_CUB_DEVICE(SortKeys);
  __DCU_CUB_DEVICE(SortKeysDescending);
  __DCU_CUB_DEVICE(SortPairs);
  __DCU_CUB_DEVICE(SortPairsDescending);
};
struct DeviceMergeSort {
  __DCU_CUB_DEVICE(SortKeys);
  __DCU_CUB_DEVICE(SortPairs);
};
struct DeviceSelect {
  __DCU_CUB_DEVICE(If);
  __DCU_CUB_DEVICE(Flagged);
  __DCU_CUB_DEVICE(Unique);
};
struct DevicePartition {
  __DCU_CUB_DEVICE(If);
  __DCU_CUB_DEVICE(Flagged);
};
struct DeviceRunLengthEncode {
  __DCU_CUB_DEVICE(Encode);
};
struct DeviceHistogram {
  __DCU_CUB_DEVICE(HistogramEven);
  __DCU_CUB_DEVICE(HistogramRange);
};

} // namespace hipcub

// Many ports declare this same alias.
namespace cub = hipcub;
