// Cooperative groups, in terms of the thread indices, the barrier and the shuffles.
#pragma once

// The simulator follows the threads of every group. The analysis follows blocks and their tiles.
#ifdef __DCU_SIMULATED
#define __DCU_GROUP_STATE(...) __VA_ARGS__
#define __DCU_GROUP_SHAPE(...)
#else
#define __DCU_GROUP_STATE(...)
#define __DCU_GROUP_SHAPE(...) __VA_ARGS__
#endif

namespace cooperative_groups {

/// A group whose kind is known only at run time.
class thread_group {
public:
  __device__ unsigned size() const;
  __device__ unsigned num_threads() const;
  __device__ unsigned thread_rank() const;
  __device__ bool is_valid() const;
  __device__ void sync() const;
  // It is these lanes of the wave, or if there are none, so many consecutive threads.
  __DCU_GROUP_STATE(unsigned long long __lanes = 0;)
  __DCU_GROUP_STATE(size_t __threads = blockDim.x * blockDim.y * blockDim.z;)
  // The threads of a tile, or one of these.
  __DCU_GROUP_SHAPE(enum : int{__Other = 0, __Block = -1}; int __tile = __Other;)
};

class thread_block : public thread_group {
public:
  __DCU_GROUP_SHAPE(__device__ thread_block() { __tile = __Block; })
  __device__ static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  __device__ static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  __device__ static dim3 group_dim() { return {blockDim.x, blockDim.y, blockDim.z}; }
  __device__ static dim3 dim_threads() { return group_dim(); }
  __device__ static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static void sync() { __syncthreads(); }
};

/// A barrier for the whole grid.
__device__ void __grid_sync();
/// One for some waves of a block.
__device__ void __group_sync();

class grid_group : public thread_group {
public:
  __DCU_GROUP_STATE(__device__ grid_group() { __threads = size(); })
  __device__ static dim3 group_dim() { return {gridDim.x, gridDim.y, gridDim.z}; }
  __device__ static dim3 dim_blocks() { return group_dim(); }
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
  __device__ static size_t block_rank() {
    return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static size_t size() { return num_blocks() * thread_block::size(); }
  __device__ static size_t num_threads() { return size(); }
  __device__ static size_t thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static void sync() {
    __syncthreads();
    __grid_sync();
  }
};

class multi_grid_group : public thread_group {
public:
  __device__ unsigned num_grids() const;
  __device__ unsigned grid_rank() const;
};

class coalesced_group : public thread_group {
public:
  __DCU_GROUP_STATE(unsigned __metaRank = 0, __metaSize = 1;)
  __device__ unsigned meta_group_rank() const;
  __device__ unsigned meta_group_size() const;
  template <class T> __device__ T shfl(T value, int rank) const;
  template <class T> __device__ T shfl_up(T value, unsigned delta) const;
  template <class T> __device__ T shfl_down(T value, unsigned delta) const;
  __device__ int any(int predicate) const;
  __device__ int all(int predicate) const;
  __device__ unsigned long long ballot(int predicate) const;
  template <class T> __device__ unsigned long long match_any(T value) const;
  template <class T> __device__ unsigned long long match_all(T value, int &predicate) const;
};

// Numbers go through the wavefront's own shuffle, at the tile's width.
#define __DCU_TILE_SHUFFLE(name)                                                                   \
  template <class T>                                                                               \
  __device__ static auto name##_(T value, int lane, int) -> decltype(T(__##name(value, lane))) {   \
    return __##name(value, lane, Size);                                                            \
  }                                                                                                \
  template <class T> __device__ static T name##_(T value, int lane, long);                         \
  template <class T> __device__ T name(T value, int lane) const {                                  \
    return name##_(value, lane, 0);                                                                \
  }                                                                                                \
  static_assert(true, "")

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size, void> {};
template <unsigned Size> class thread_block_tile<Size, void> : public coalesced_group {
public:
  __DCU_GROUP_STATE(__device__ thread_block_tile();)
  __DCU_GROUP_SHAPE(__device__ thread_block_tile() { __tile = Size; })
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  __device__ unsigned meta_group_rank() const {
    return (__parent ? thread_block::thread_rank() % __parent : thread_block::thread_rank()) / Size;
  }
  __device__ unsigned meta_group_size() const {
    return ((__parent ? __parent : thread_block::size()) + Size - 1) / Size;
  }
  __device__ static void sync() { Size > warpSize ? __group_sync() : __syncwarp(); }
  __DCU_TILE_SHUFFLE(shfl);
  __DCU_TILE_SHUFFLE(shfl_up);
  __DCU_TILE_SHUFFLE(shfl_down);
  __DCU_TILE_SHUFFLE(shfl_xor);

  // The threads of the tile that it is a part of, if it is.
  unsigned __parent = 0;
};

template <unsigned Size> __device__ unsigned __threadsOf(const thread_block_tile<Size> *) {
  return Size;
}
__device__ inline unsigned __threadsOf(const void *) { return 0; }

template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

__device__ inline thread_block this_thread_block() { return {}; }
template <unsigned Size> __device__ thread_block this_thread_block(block_tile_memory<Size> &) {
  return {};
}
__device__ inline grid_group this_grid() { return {}; }
__device__ multi_grid_group this_multi_grid();
__device__ thread_block_tile<1> this_thread();
__device__ coalesced_group coalesced_threads();
template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  thread_block_tile<Size, Parent> tile;
  tile.__parent = __threadsOf(&parent);
  return tile;
}
__device__ coalesced_group tiled_partition(const thread_group &parent, unsigned size);
__device__ coalesced_group binary_partition(const thread_group &parent, bool predicate);
template <class Label>
__device__ coalesced_group labeled_partition(const thread_group &parent, Label label);

#ifndef __DCU_SIMULATED
__device__ unsigned __group_size(unsigned thread);
__device__ unsigned __group_rank(unsigned thread);

__device__ inline unsigned thread_group::size() const {
  return __tile == __Block   ? thread_block::size()
         : __tile == __Other ? __group_size(thread_block::thread_rank())
                             : __tile;
}
__device__ inline unsigned thread_group::num_threads() const { return size(); }
__device__ inline unsigned thread_group::thread_rank() const {
  const unsigned rank = thread_block::thread_rank();
  return __tile == __Block ? rank : __tile == __Other ? __group_rank(rank) : rank % __tile;
}
__device__ inline void thread_group::sync() const {
  if (__tile == __Block)
    __syncthreads();
  else if (__tile == __Other || __tile > warpSize)
    __group_sync();
  else
    __syncwarp();
}
__device__ inline coalesced_group coalesced_threads() { return {}; }
__device__ inline coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  coalesced_group tile;
  if (parent.__tile != thread_group::__Other)
    tile.__tile = size;
  return tile;
}
#endif

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ void synchronize(const Group &group) { group.sync(); }
template <class Group> __device__ auto group_size(const Group &group) { return group.size(); }
template <class Group> __device__ auto thread_rank(const Group &group) {
  return group.thread_rank();
}
template <class Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned Stage, class Group> __device__ void wait_prior(const Group &group) {
  group.sync();
}
template <class... Arguments> __device__ void memcpy_async(const Arguments &...);

#define __DCU_GROUP_OPERATION(name, result)                                                        \
  template <class T> struct name {                                                                 \
    __device__ T operator()(T a, T b) const { return result; }                                     \
  }
__DCU_GROUP_OPERATION(plus, a + b);
__DCU_GROUP_OPERATION(less, b < a ? b : a);
__DCU_GROUP_OPERATION(greater, a < b ? b : a);
__DCU_GROUP_OPERATION(bit_and, (a & b));
__DCU_GROUP_OPERATION(bit_or, a | b);
__DCU_GROUP_OPERATION(bit_xor, a ^ b);

template <class T, class Operation> __device__ T reduce(const thread_group &, T value, Operation);
template <unsigned Size, class Parent, class T, class Operation>
__device__ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operation operation) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = operation(value, tile.shfl_xor(value, distance));
  return value;
}
template <class T, class... Operation>
__device__ T inclusive_scan(const thread_group &, T value, Operation...);
template <class T, class... Operation>
__device__ T exclusive_scan(const thread_group &, T value, Operation...);

} // namespace cooperative_groups
