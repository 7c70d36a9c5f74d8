// CUB's block and warp primitives. They give CUB's results by the plainest means, in shared memory
// of their own.
#ifdef CUB_VERSION
namespace dcu_cub {

__device__ inline int thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// The threads that work together. Those of a warp are in lockstep, and need no barrier.
struct Team {
  int size;
  bool isBlock;

  __device__ int rank() const { return thread() % size; }
  __device__ void wait() const {
    if (isBlock)
      __syncthreads();
  }
  template <class T, int Items = 1> __device__ T *board() const {
    struct Slot {
      alignas(T) char bytes[sizeof(T) * Items];
    };
    __shared__ Slot TempStorage[1024];
    return (T *)(TempStorage + (thread() - rank()));
  }
};

__device__ inline Team block() { return {int(blockDim.x * blockDim.y * blockDim.z), true}; }
__device__ inline Team warp(int lanes = warpSize, int = 0) { return {lanes, false}; }

// A single value counts as an array of one.
template <class T> __device__ T *itemsOf(T &value) { return &value; }
template <class T, int N> __device__ T *itemsOf(T (&values)[N]) { return values; }
template <class T> __device__ constexpr int countOf(T &) { return 1; }
template <class T, int N> __device__ constexpr int countOf(T (&)[N]) { return N; }

template <class T> struct Totals {
  /// Of the threads before this one, if there are any, and of all.
  T before, all;
};

template <class T, class In, class Join>
__device__ Totals<T> totals(Team team, In &in, Join join, int valid = 1024) {
  T own = itemsOf(in)[0];
  for (int item = 1; item < countOf(in); ++item)
    own = join(own, T(itemsOf(in)[item]));
  T *board = team.board<T>();
  const int last = (valid < team.size ? valid : team.size) - 1;
  board[team.rank()] = own;
  team.wait();
  for (int rank = 1; team.rank() == 0 && rank <= last; ++rank)
    board[rank] = join(board[rank - 1], board[rank]);
  team.wait();
  const Totals<T> result{board[team.rank() ? team.rank() - 1 : 0], board[last < 0 ? 0 : last]};
  team.wait();
  return result;
}

template <class T, class In> __device__ T sum(Team team, In &in, int valid = 1024) {
  return totals<T>(team, in, hipcub::Sum(), valid).all;
}

template <class T> __device__ T broadcast(Team team, T value, int from) {
  T *board = team.board<T>();
  board[team.rank()] = value;
  team.wait();
  value = board[from];
  team.wait();
  return value;
}

/// `start` is null if nothing comes before the first item. `last` is nothing, a variable for the
/// total, or a callback that turns the total into the start.
template <class T, bool IsInclusive, class In, class Out, class Join, class... Last>
__device__ void scan(Team team, In &in, Out &out, const T *start, Join join, Last &...last) {
  const Totals<T> sums = totals<T>(team, in, join);
  T running = start ? *start : sums.before;
  bool hasStarted = start != nullptr;
  [[maybe_unused]] const auto finish = [&](auto &argument) {
    if constexpr (__is_assignable(decltype(argument), T)) {
      argument = sums.all;
    } else {
      running = broadcast<T>(team, team.rank() < warpSize ? T(argument(sums.all)) : running, 0);
      hasStarted = true;
    }
  };
  (finish(last), ...);
  if (team.rank() > 0)
    running = hasStarted ? T(join(running, sums.before)) : sums.before;
  hasStarted |= team.rank() > 0;
  for (int item = 0; item < countOf(in); ++item) {
    const T value = itemsOf(in)[item];
    const T next = hasStarted || item > 0 ? T(join(running, value)) : value;
    itemsOf(out)[item] = IsInclusive ? next : running;
    running = next;
  }
}

template <class T, class In, class Out, class... Last>
__device__ void InclusiveSum(Team team, In &in, Out &out, Last &...last) {
  scan<T, true>(team, in, out, (T *)nullptr, hipcub::Sum(), last...);
}
template <class T, class In, class Out, class... Last>
__device__ void ExclusiveSum(Team team, In &in, Out &out, Last &...last) {
  const T zero{};
  scan<T, false>(team, in, out, &zero, hipcub::Sum(), last...);
}
template <class T, class In, class Out, class... Rest>
__device__ void InclusiveScan(Team team, In &in, Out &out, Rest &...rest) {
  scan<T, true>(team, in, out, (T *)nullptr, rest...);
}
template <class T, class In, class Out, class First, class... Rest>
__device__ void ExclusiveScan(Team team, In &in, Out &out, First &first, Rest &...rest) {
  if constexpr (__is_convertible(First, T)) {
    const T start = first;
    scan<T, false>(team, in, out, &start, rest...);
  } else {
    scan<T, false>(team, in, out, (T *)nullptr, first, rest...);
  }
}

template <int Items> __device__ int placeOf(Team team, int item, bool isStriped) {
  return isStriped ? item * team.size + team.rank() : team.rank() * Items + item;
}

template <class From, class T, int Items, class... Filler>
__device__ void load(Team team, bool isStriped, From from, T (&items)[Items],
                     long long valid = 1 << 30, Filler... filler) {
  for (int item = 0; item < Items; ++item)
    if (placeOf<Items>(team, item, isStriped) < valid)
      items[item] = from[placeOf<Items>(team, item, isStriped)];
    else
      ((items[item] = filler), ...);
}

template <class To, class T, int Items>
__device__ void store(Team team, bool isStriped, To to, T (&items)[Items],
                      long long valid = 1 << 30) {
  for (int item = 0; item < Items; ++item)
    if (placeOf<Items>(team, item, isStriped) < valid)
      to[placeOf<Items>(team, item, isStriped)] = items[item];
}

template <class T, int Items, class U>
__device__ void exchange(bool toStriped, T (&in)[Items], U (&out)[Items]) {
  U *board = block().board<U, Items>();
  store(block(), !toStriped, board, in);
  block().wait();
  load(block(), toStriped, board, out);
  block().wait();
}
template <class T, int Items> __device__ void exchange(bool toStriped, T (&items)[Items]) {
  exchange(toStriped, items, items);
}

template <class T, int Items>
__device__ void move(bool toStriped, const int (&places)[Items], T (&items)[Items]) {
  T *board = block().board<T, Items>();
  for (int item = 0; item < Items; ++item)
    board[places[item]] = items[item];
  block().wait();
  load(block(), toStriped, board, items);
  block().wait();
}

/// Each key's place is the count of those that come before it.
template <class Key, int Items, class... Value>
__device__ void sort(bool descends, bool toStriped, Key (&keys)[Items], Value (&...values)[Items]) {
  Key *board = block().board<Key, Items>();
  store(block(), false, board, keys);
  block().wait();
  int places[Items] = {};
  for (int other = 0; other < block().size * Items; ++other)
    for (int item = 0; item < Items; ++item)
      places[item] += board[other] == keys[item] ? other < thread() * Items + item
                                                 : (board[other] < keys[item]) != descends;
  block().wait();
  move(toStriped, places, keys);
  (move(toStriped, places, values), ...);
}

/// Applies `combine` to each item and its neighbour, `step` places on. The item that has none gets
/// the one given, or else `alone`.
template <class T, int Items, class Out, class Combine, class Alone, class... Neighbour>
__device__ void pairUp(int step, T (&in)[Items], Out (&out)[Items], Combine combine, Alone alone,
                       Neighbour... neighbour) {
  T *board = block().board<T, Items>();
  store(block(), false, board, in);
  block().wait();
  for (int item = 0, place = thread() * Items; item < Items; ++item, ++place)
    if (unsigned(place + step) < block().size * Items)
      out[item] = combine(board[place], board[place + step]);
    else
      out[item] = alone(board[place]), ((out[item] = combine(board[place], neighbour)), ...);
  block().wait();
}

template <class In, class Out, class Difference, class... Neighbour>
__device__ void subtract(int step, In &in, Out &out, Difference op, Neighbour... neighbour) {
  pairUp(step, in, out, op, [](auto item) { return item; }, neighbour...);
}

template <class Flags, class In, class Differs, class... Neighbour>
__device__ void flag(int step, Flags &flags, In &in, Differs op, Neighbour... neighbour) {
  const auto inOrder = [&](auto own, auto other) {
    return step < 0 ? op(other, own) : op(own, other);
  };
  pairUp(step, in, flags, inOrder, [](auto) { return 1; }, neighbour...);
}

template <int Skipped, int... Numbers> constexpr int numberAfter(int otherwise) {
  const int numbers[] = {Numbers..., otherwise};
  return numbers[Skipped < sizeof...(Numbers) ? Skipped : sizeof...(Numbers)];
}

} // namespace dcu_cub

namespace hipcub {

#define DCU_CONSTRUCTORS(Class)                                                                    \
  template <class T, int... N> __device__ Class<T, N...>::Class() {}                               \
  template <class T, int... N> __device__ Class<T, N...>::Class(TempStorage &) {}
#define DCU_BODY(Result, Class, name, qualifier, ...)                                              \
  template <class T, int... N>                                                                     \
  template <class... Arguments>                                                                    \
  __device__ Result Class<T, N...>::name(Arguments &&...arguments) qualifier {                     \
    return dcu_cub::__VA_ARGS__;                                                                   \
  }
#define DCU_METHOD(Result, Class, name, ...) DCU_BODY(Result, Class, name, , __VA_ARGS__)
#define DCU_SUMS(Scope, qualifier, team)                                                           \
  DCU_CONSTRUCTORS(Scope##Reduce)                                                                  \
  DCU_BODY(T, Scope##Reduce, Sum, qualifier, sum<T>(team, arguments...))                           \
  DCU_BODY(T, Scope##Reduce, Reduce, qualifier, totals<T>(team, arguments...).all)                 \
  DCU_CONSTRUCTORS(Scope##Scan)                                                                    \
  DCU_BODY(void, Scope##Scan, InclusiveSum, qualifier, InclusiveSum<T>(team, arguments...))        \
  DCU_BODY(void, Scope##Scan, ExclusiveSum, qualifier, ExclusiveSum<T>(team, arguments...))        \
  DCU_BODY(void, Scope##Scan, InclusiveScan, qualifier, InclusiveScan<T>(team, arguments...))      \
  DCU_BODY(void, Scope##Scan, ExclusiveScan, qualifier, ExclusiveScan<T>(team, arguments...))
DCU_SUMS(Block, const, dcu_cub::block())
DCU_SUMS(Warp, , dcu_cub::warp(N...))
DCU_METHOD(T, WarpScan, Broadcast, broadcast<T>(dcu_cub::warp(N...), arguments...))

#define DCU_OF_ITEMS(Result, Class, name, call)                                                    \
  template <class T, int... N>                                                                     \
  template <int Items, class Item, class... Others>                                                \
  __device__ Result Class<T, N...>::name(Item(&items)[Items], Others &&...others) const {          \
    return dcu_cub::call;                                                                          \
  }
DCU_OF_ITEMS(T, BlockReduce, Sum, sum<T>(dcu_cub::block(), items, others...))
DCU_OF_ITEMS(T, BlockReduce, Reduce, totals<T>(dcu_cub::block(), items, others...).all)
DCU_OF_ITEMS(void, BlockScan, InclusiveSum, InclusiveSum<T>(dcu_cub::block(), items, others...))
DCU_OF_ITEMS(void, BlockScan, ExclusiveSum, ExclusiveSum<T>(dcu_cub::block(), items, others...))
DCU_OF_ITEMS(void, BlockScan, InclusiveScan, InclusiveScan<T>(dcu_cub::block(), items, others...))
DCU_OF_ITEMS(void, BlockScan, ExclusiveScan, ExclusiveScan<T>(dcu_cub::block(), items, others...))
#define DCU_WARP_MOVE(Class, name, function, striped)                                              \
  DCU_CONSTRUCTORS(Class)                                                                          \
  DCU_METHOD(void, Class, name,                                                                    \
             function(dcu_cub::warp(dcu_cub::numberAfter<2, N...>(warpSize)),                      \
                      dcu_cub::numberAfter<1, N...>(0) == striped, arguments...))
DCU_WARP_MOVE(WarpLoad, Load, load, WARP_LOAD_STRIPED)
DCU_WARP_MOVE(WarpStore, Store, store, WARP_STORE_STRIPED)

DCU_CONSTRUCTORS(BlockExchange)
DCU_BODY(void, BlockExchange, BlockedToStriped, const, exchange(true, arguments...))
DCU_BODY(void, BlockExchange, StripedToBlocked, const, exchange(false, arguments...))

DCU_CONSTRUCTORS(BlockAdjacentDifference)
DCU_BODY(void, BlockAdjacentDifference, SubtractLeft, const, subtract(-1, arguments...))
DCU_BODY(void, BlockAdjacentDifference, SubtractRight, const, subtract(1, arguments...))

DCU_CONSTRUCTORS(BlockDiscontinuity)
DCU_BODY(void, BlockDiscontinuity, FlagHeads, const, flag(-1, arguments...))
DCU_BODY(void, BlockDiscontinuity, FlagTails, const, flag(1, arguments...))

#define DCU_TILE template <class T, int X, int Items, int Way, int Y, int Z, int... N>
#define DCU_BLOCK_MOVE(Class, name, function, striped)                                             \
  DCU_TILE __device__ Class<T, X, Items, Way, Y, Z, N...>::Class() {}                              \
  DCU_TILE __device__ Class<T, X, Items, Way, Y, Z, N...>::Class(TempStorage &) {}                 \
  DCU_TILE template <class... Arguments>                                                           \
  __device__ void Class<T, X, Items, Way, Y, Z, N...>::name(Arguments &&...arguments) {            \
    dcu_cub::function(dcu_cub::block(), Way == striped, arguments...);                             \
  }
DCU_BLOCK_MOVE(BlockLoad, Load, load, BLOCK_LOAD_STRIPED)
DCU_BLOCK_MOVE(BlockStore, Store, store, BLOCK_STORE_STRIPED)

#define DCU_KEYS template <class T, int X, int Items, class Value, int... N>
#define DCU_SORT(name, descends, toStriped)                                                        \
  DCU_KEYS template <class... Arguments>                                                           \
  __device__ void BlockRadixSort<T, X, Items, Value, N...>::name(Arguments &&...arguments) const { \
    dcu_cub::sort(descends, toStriped, arguments...);                                              \
  }
DCU_KEYS __device__ BlockRadixSort<T, X, Items, Value, N...>::BlockRadixSort() {}
DCU_KEYS __device__ BlockRadixSort<T, X, Items, Value, N...>::BlockRadixSort(TempStorage &) {}
DCU_SORT(Sort, false, false)
DCU_SORT(SortDescending, true, false)
DCU_SORT(SortBlockedToStriped, false, true)
DCU_SORT(SortDescendingBlockedToStriped, true, true)

template <int Width, class T> __device__ T ShuffleIndex(T value, int lane, unsigned long long) {
  return dcu_cub::broadcast(dcu_cub::warp(Width), value, lane);
}

} // namespace hipcub
#endif
