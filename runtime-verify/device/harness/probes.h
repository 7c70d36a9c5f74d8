// The device side of the harness: what the marks and the guards in kernel.h call.
//
// `read` and `write` wrap each access. An address in the arena, where padding surrounds every
// buffer, or in a variable that `variable` has announced, passes. Any other is diverted to scratch
// memory, so a kernel cannot fault the device through its own accesses. Built with DCU_TIMED, all
// of this vanishes; that build runs only after the guarded one diverted nothing.
#pragma once

#define DCU_MARKS_ARE_DEFINED
#define DCU_INLINE __host__ __device__ inline __attribute__((always_inline))
#if DCU_TIMED || !(defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__))
#define DCU_AT_RUN_TIME(call) (void)0
#else
#define DCU_AT_RUN_TIME(call)                                                                      \
  if (!DCU_IS_CONSTANT)                                                                            \
  call
#endif
#ifdef __has_builtin
#if __has_builtin(__builtin_is_constant_evaluated)
#define DCU_IS_CONSTANT __builtin_is_constant_evaluated()
#undef DCU_INLINE
#define DCU_INLINE __host__ __device__ inline __attribute__((always_inline)) constexpr
#endif
#endif
#ifndef DCU_IS_CONSTANT
#define DCU_IS_CONSTANT false
#endif

// A copy at each access would take minutes to compile for a large kernel.
#define DCU_OUT_OF_LINE __device__ inline __attribute__((noinline))

namespace dcu_probe {

typedef unsigned long long Address;

constexpr int MostVariables = 128;
constexpr size_t ScratchBytes = 1 << 20;
/// Added to an offset so that unsigned atomics can order negative ones.
constexpr Address Bias = 1ull << 62;

struct Range {
  Address begin, end;

  __device__ bool holds(Address at, size_t bytes) const {
    return at >= begin && at <= end && bytes <= end - at;
  }
};

struct Thread {
  /// What the latest diverted address was. A reference to it may be the flagged access.
  Address diverted;
  unsigned char started, overran, openCalls, visits;
};

struct Totals {
  Address lowestOffset, highestOffset, objectBytes;
  unsigned reached, diverted;
  Range subjectVariable;
  Range variables[MostVariables];
};

/// The first thread that left its memory in one of the numbered accesses, and how often any did.
struct Stray {
  Address count, at, bytes, thread;
  /// Empty unless the access names its array.
  Range array;
};

struct Setup {
  Range arena;
  /// Empty when the subject is not a buffer.
  Range subject;
  bool subjectIsBuffer;
  const Range *buffers;
  size_t bufferCount;
  size_t subjectElementBytes;
  size_t sharedBytes;
  char *scratch;
  Totals *totals;
  Thread *threads;
  Stray *strays;
  unsigned char markedCalls;
  /// For each of the subject's elements, whether it was read, then whether it was written.
  unsigned char *touched;
  /// For each thread, 1 + the arm that it took at each of its first `keptVisits` visits.
  unsigned char *arms;
  unsigned keptVisits;
  /// For each thread, the index that the kernel sees, 10 bits an axis.
  const unsigned *order;
  unsigned gridZ;
  /// The arena holds the buffers `sets` times, `setBytes` apart.
  unsigned sets;
  size_t setBytes;
};

__constant__ Setup setup;

__device__ inline unsigned threadInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline dim3 unstackedBlock() {
  return dim3(blockIdx.x, blockIdx.y, setup.gridZ == 1 ? 0 : blockIdx.z % setup.gridZ);
}
__device__ inline dim3 unstackedGrid() { return dim3(gridDim.x, gridDim.y, setup.gridZ); }

__device__ inline size_t threadInGrid() {
  const dim3 block = unstackedBlock();
  const size_t before = ((size_t)block.z * gridDim.y + block.y) * gridDim.x + block.x;
  return before * (blockDim.x * blockDim.y * blockDim.z) + threadInBlock();
}

__device__ inline dim3 orderedThread() {
  const unsigned packed = __ldg(setup.order + threadInGrid());
  return dim3(packed & 1023, packed >> 10 & 1023, packed >> 20);
}

/// A pointer argument, moved to the buffers of this copy of the grid. On one set, the copies
/// would queue for the same cache lines and that would be all that the times showed.
template <class Object> __device__ inline Object *own(Object *pointer) {
  const size_t offset = blockIdx.z / setup.gridZ % setup.sets * setup.setBytes;
  return pointer ? (Object *)((const char *)pointer + offset) : pointer;
}

/// Null in the copies of the grid that only fill the device.
__device__ inline Thread *self() {
  return blockIdx.z < setup.gridZ ? setup.threads + threadInGrid() : nullptr;
}

/// Null unless this thread is on the flagged call path.
__device__ inline Thread *flaggedSelf() {
  Thread *thread = self();
  return thread && thread->openCalls == setup.markedCalls ? thread : nullptr;
}

__device__ inline bool isOnStack(const void *at) {
#if defined(__CUDA_ARCH__)
  return __isLocal(at);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_is_private(at);
#else
  return false;
#endif
}

__device__ inline Range rangeIn(const volatile Range &range) { return {range.begin, range.end}; }

DCU_OUT_OF_LINE void announce(const void *variable, size_t bytes, bool isSubject) {
  const Address begin = (Address)variable;
  volatile Totals &totals = *setup.totals;
  if (isSubject) {
    totals.subjectVariable.begin = begin;
    totals.subjectVariable.end = begin + bytes;
  }
#pragma unroll 1
  for (int slot = 0; slot < MostVariables; ++slot) {
    Range &range = setup.totals->variables[slot];
    Address holder = totals.variables[slot].begin;
    if (holder == 0)
      holder = atomicCAS(&range.begin, 0ull, begin);
    if (holder != 0 && holder != begin)
      continue;
    if (totals.variables[slot].end < begin + bytes)
      atomicMax(&range.end, begin + bytes);
    return;
  }
}

__device__ inline bool isInVariable(Address at, size_t bytes) {
#pragma unroll 1
  for (int slot = 0; slot < MostVariables; ++slot) {
    const Range range = rangeIn(setup.totals->variables[slot]);
    if (range.begin == 0 || range.holds(at, bytes))
      return range.begin != 0;
  }
  return false;
}

__device__ inline void touch(Address at, size_t bytes, bool writes) {
#pragma unroll 1
  for (Address byte = at; byte < at + bytes; byte += setup.subjectElementBytes)
    if (setup.subject.holds(byte, 1))
      setup.touched[(byte - setup.subject.begin) / setup.subjectElementBytes * 2 + writes] = 1;
}

DCU_OUT_OF_LINE void *divert(const void *pointer) {
  if (Thread *thread = self())
    thread->diverted = (Address)pointer;
  setup.totals->diverted = 1;
  return setup.scratch;
}

DCU_OUT_OF_LINE void *guard(const void *pointer, size_t bytes, size_t alignment, bool writes) {
  const Address at = (Address)pointer;
  if (setup.touched)
    touch(at, bytes, writes);
  bool isSafe = setup.arena.holds(at, bytes) || isOnStack(pointer) || isInVariable(at, bytes);
#ifdef __CUDA_ARCH__
  isSafe = isSafe && at % alignment == 0;
#endif
  return isSafe || bytes > ScratchBytes ? (void *)pointer : divert(pointer);
}

__device__ inline void *guardIn(const void *pointer, size_t bytes, const void *array, size_t size) {
  const Range range{(Address)array, (Address)array + size};
  return range.holds((Address)pointer, bytes) || bytes > ScratchBytes ? (void *)pointer
                                                                      : divert(pointer);
}

__device__ inline void noteStart() {
  if (Thread *thread = self())
    thread->started = 1;
}

DCU_INLINE void start() { DCU_AT_RUN_TIME(noteStart()); }

#define DCU_GUARD(name, writes)                                                                    \
  template <class Object> DCU_INLINE Object *name(Object *at) {                                    \
    DCU_AT_RUN_TIME(                                                                               \
        at = (Object *)guard((const void *)at, sizeof(Object), alignof(Object), writes));          \
    return at;                                                                                     \
  }                                                                                                \
  template <class Object, class Array> DCU_INLINE Object *name(Object *at, Array *array) {         \
    DCU_AT_RUN_TIME(at = (Object *)guardIn((const void *)at, sizeof(Object), (const void *)array,  \
                                           sizeof(Array)));                                        \
    return at;                                                                                     \
  }
DCU_GUARD(read, false)
DCU_GUARD(write, true)

template <class Object> DCU_INLINE Object *variable(Object *at, bool isSubject) {
  DCU_AT_RUN_TIME(announce((const void *)at, sizeof(Object), isSubject));
  return at;
}

/// An `extern __shared__` array, given as the address of its first element.
template <class Object> DCU_INLINE Object *dynamicShared(Object *at, bool isSubject) {
  DCU_AT_RUN_TIME(announce((const void *)at, setup.sharedBytes, isSubject));
  return at;
}

/// Addresses do not say where they came from, so one inside another buffer is taken for its own.
__device__ inline bool isInBuffer(Address at, size_t bytes) {
#pragma unroll 1
  for (size_t buffer = 0; buffer < setup.bufferCount; ++buffer)
    if (setup.buffers[buffer].holds(at, bytes))
      return true;
  return false;
}

DCU_OUT_OF_LINE void *check(int access, const void *pointer, size_t bytes, size_t alignment,
                            const void *array, size_t arrayBytes) {
  const Address at = (Address)pointer;
  const Range named{(Address)array, (Address)array + arrayBytes};
  if (array ? named.holds(at, bytes)
            : isInBuffer(at, bytes) || isOnStack(pointer) || isInVariable(at, bytes))
    return array ? (void *)pointer : guard(pointer, bytes, alignment, false);
  Stray &stray = setup.strays[access];
  if (atomicAdd(&stray.count, 1ull) == 0) {
    stray.at = at;
    stray.bytes = bytes;
    stray.thread = threadInGrid();
    stray.array = named;
  }
  return bytes > ScratchBytes ? (void *)pointer : divert(pointer);
}

/// Takes the place of `read` and `write` where every access is held to its own buffer.
template <class Object> DCU_INLINE Object *watch(int access, Object *at) {
  DCU_AT_RUN_TIME(
      at = (Object *)check(access, (const void *)at, sizeof(Object), alignof(Object), nullptr, 0));
  return at;
}
template <class Object, class Array>
DCU_INLINE Object *watch(int access, Object *at, Array *array) {
  DCU_AT_RUN_TIME(at = (Object *)check(access, (const void *)at, sizeof(Object), alignof(Object),
                                       (const void *)array, sizeof(Array)));
  return at;
}

} // namespace dcu_probe

DCU_OUT_OF_LINE void __dcu_access(const void *pointer, size_t bytes, const void *array,
                                  size_t arrayBytes) {
  using namespace dcu_probe;
  Thread *thread = flaggedSelf();
  if (!thread)
    return;
  Totals &totals = *setup.totals;
  const Address intoScratch = (Address)pointer - (Address)setup.scratch;
  const Address at = intoScratch < ScratchBytes ? thread->diverted + intoScratch : (Address)pointer;
  const Range object = array                   ? Range{(Address)array, (Address)array + arrayBytes}
                       : setup.subjectIsBuffer ? setup.subject
                                               : rangeIn(totals.subjectVariable);
  if (object.begin == 0)
    return;
  totals.reached = 1;
  totals.objectBytes = object.end - object.begin;
  if (object.holds(at, bytes) || (!array && isInBuffer(at, bytes)))
    return;
  thread->overran = 1;
  const Address first = at >= object.begin && at < object.end ? object.end : at;
  const Address end = at < object.begin && at + bytes > object.begin ? object.begin : at + bytes;
  atomicMin(&totals.lowestOffset, first - object.begin + Bias);
  atomicMax(&totals.highestOffset, end - 1 - object.begin + Bias);
}

__device__ inline void __dcu_branch(int arm) {
  using namespace dcu_probe;
  Thread *thread = flaggedSelf();
  if (thread && thread->visits < setup.keptVisits)
    setup.arms[threadInGrid() * setup.keptVisits + thread->visits++] = 1 + arm % 255;
}

__device__ inline void __dcu_reach() {}

__device__ inline void __dcu_enter(int call) {
  if (dcu_probe::Thread *thread = dcu_probe::self())
    thread->openCalls |= 1 << call;
}

__device__ inline void __dcu_leave(int call) {
  if (dcu_probe::Thread *thread = dcu_probe::self())
    thread->openCalls &= ~(1 << call);
}
