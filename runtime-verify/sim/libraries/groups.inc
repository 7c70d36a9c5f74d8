// Cooperative groups whose threads are chosen at run time.
#ifdef __DCU_GROUP_STATE
namespace cooperative_groups {
namespace dcu_groups {

using Lanes = unsigned long long;

__device__ inline int laneOf(Lanes lanes, unsigned rank) {
  for (; rank > 0; --rank)
    lanes &= lanes - 1;
  return lanes ? __builtin_ctzll(lanes) : __lane_id();
}

/// A bit for each rank in place of one for each lane.
__device__ inline Lanes byRank(Lanes chosen, Lanes lanes) {
  Lanes packed = 0;
  for (unsigned rank = 0; lanes; lanes &= lanes - 1, ++rank)
    packed |= Lanes((chosen & lanes & -lanes) != 0) << rank;
  return packed;
}

template <class T> __device__ T readLane(T value, int lane) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words)
    word = __shfl(word, lane);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

/// The parent's threads in this wave that have the same label.
template <class Label> __device__ coalesced_group alike(const thread_group &parent, Label label) {
  coalesced_group part;
  part.__lanes = __match_any((long long)label) & (parent.__lanes ? parent.__lanes : ~0ULL);
  return part;
}

/// Of the values of the first `count` ranks. A group of several waves has no definition.
__device__ void combine_across_waves();
template <class T, class Join>
__device__ T combine(const thread_group &group, T value, unsigned count, Join join) {
  if (!group.__lanes)
    combine_across_waves();
  T total{};
  for (unsigned rank = 0; rank < group.size(); ++rank) {
    const T other = readLane(value, laneOf(group.__lanes, rank));
    if (rank < count)
      total = rank ? join(total, other) : other;
  }
  return total;
}

template <class T> __device__ plus<T> joinOf() { return {}; }
template <class T, class Join> __device__ Join joinOf(Join join) { return join; }

} // namespace dcu_groups

__device__ unsigned thread_group::size() const {
  return __lanes ? __builtin_popcountll(__lanes) : __threads;
}
__device__ unsigned thread_group::num_threads() const { return size(); }
__device__ unsigned thread_group::thread_rank() const {
  return __lanes ? __builtin_popcountll(__lanes & __lanemask_lt())
                 : grid_group::thread_rank() % __threads;
}
__device__ bool thread_group::is_valid() const { return true; }
__device__ void thread_group::sync() const {
  if (__lanes)
    return;
  if (__threads != thread_block::size())
    __grid_sync();
  __syncthreads();
}

__device__ unsigned coalesced_group::meta_group_rank() const { return __metaRank; }
__device__ unsigned coalesced_group::meta_group_size() const { return __metaSize; }
template <class T> __device__ T coalesced_group::shfl(T value, int rank) const {
  return dcu_groups::readLane(value, dcu_groups::laneOf(__lanes, rank % size()));
}
template <class T> __device__ T coalesced_group::shfl_up(T value, unsigned delta) const {
  return shfl(value, thread_rank() - (thread_rank() >= delta ? delta : 0));
}
template <class T> __device__ T coalesced_group::shfl_down(T value, unsigned delta) const {
  return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0));
}
__device__ int coalesced_group::any(int predicate) const { return ballot(predicate) != 0; }
__device__ int coalesced_group::all(int predicate) const { return ballot(!predicate) == 0; }
__device__ unsigned long long coalesced_group::ballot(int predicate) const {
  return dcu_groups::byRank(__ballot(predicate), __lanes);
}
template <class T> __device__ unsigned long long coalesced_group::match_any(T value) const {
  return dcu_groups::byRank(__match_any(value), __lanes);
}
template <class T>
__device__ unsigned long long coalesced_group::match_all(T value, int &predicate) const {
  predicate = match_any(value) == ballot(1);
  return predicate ? match_any(value) : 0;
}

template <unsigned Size> __device__ thread_block_tile<Size, void>::thread_block_tile() {
  __threads = Size;
  if (Size <= warpSize)
    __lanes = ~0ULL >> (64 - Size) % 64 << (__lane_id() & -Size);
}

__device__ thread_block_tile<1> this_thread() { return {}; }
__device__ coalesced_group coalesced_threads() {
  coalesced_group group;
  group.__lanes = __activemask();
  return group;
}
__device__ coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  coalesced_group tile = dcu_groups::alike(parent, parent.thread_rank() / size);
  tile.__lanes = size > warpSize ? 0 : tile.__lanes;
  tile.__threads = size;
  tile.__metaRank = parent.thread_rank() / size;
  tile.__metaSize = (parent.size() + size - 1) / size;
  return tile;
}
__device__ coalesced_group binary_partition(const thread_group &parent, bool predicate) {
  return dcu_groups::alike(parent, predicate);
}
template <class Label>
__device__ coalesced_group labeled_partition(const thread_group &parent, Label label) {
  return dcu_groups::alike(parent, label);
}

template <class T, class Operation>
__device__ T reduce(const thread_group &group, T value, Operation join) {
  return dcu_groups::combine(group, value, group.size(), join);
}
template <class T, class... Operation>
__device__ T inclusive_scan(const thread_group &group, T value, Operation... join) {
  return dcu_groups::combine(group, value, group.thread_rank() + 1, dcu_groups::joinOf<T>(join...));
}
template <class T, class... Operation>
__device__ T exclusive_scan(const thread_group &group, T value, Operation... join) {
  return dcu_groups::combine(group, value, group.thread_rank(), dcu_groups::joinOf<T>(join...));
}

} // namespace cooperative_groups
#endif
