// The device functions that the bundled headers only declare. These files are plain C++: the
// simulator compiles them for the device on their own, and links them to the kernel by name.

// Instructions of the executor.
extern "C" {
unsigned __sim_special(unsigned which);
void __sim_barrier();
void __sim_vote(bool yes);
unsigned long long __sim_ballot(bool yes);
unsigned long long __sim_shuffle(unsigned long long value, int lane);
void __sim_assertion_failed();
}

using Byte = unsigned char;
using Word = unsigned;
using Wide = unsigned long long;
using Size = __SIZE_TYPE__;

// As `dcu::sim::Special` numbers them.
enum : Word { BlockSize = 6, WaveSize = 12, Lane, Votes, Clock };

template <class To, class From> static To bitsAs(From from) {
  To to{};
  __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

template <class T> static T readLane(T value, int lane) {
  return bitsAs<T>(__sim_shuffle(bitsAs<Wide>(value), lane));
}

// A wave is cut into groups of `width` lanes. A lane whose source is outside its group keeps its
// own value.
static int laneAt(int source, int width) {
  return (__sim_special(Lane) & -width) + (source & (width - 1));
}
static int laneBelow(Word distance, int width) {
  const Word self = __sim_special(Lane);
  return self - distance * ((self & (width - 1)) >= distance);
}
static int laneAbove(Word distance, int width) {
  const Word self = __sim_special(Lane);
  return self + distance * ((self & (width - 1)) + distance < Word(width));
}
static int laneAcross(int flip, int width) {
  const int self = __sim_special(Lane);
  return self ^ flip * ((self ^ flip) < (self & -width) + width);
}

#define SHUFFLE(T, name, Operand, source)                                                          \
  T name(T value, Operand operand, int width) { return readLane(value, source(operand, width)); }  \
  T name##_sync(Wide, T value, Operand operand, int width) { return name(value, operand, width); }
#define SHUFFLES(T)                                                                                \
  SHUFFLE(T, __shfl, int, laneAt)                                                                  \
  SHUFFLE(T, __shfl_up, Word, laneBelow)                                                           \
  SHUFFLE(T, __shfl_down, Word, laneAbove)                                                         \
  SHUFFLE(T, __shfl_xor, int, laneAcross)

template <class T, class Change> static T changeAtomically(T *address, Change change) {
  T old{}, changed = change(old);
  while (!__atomic_compare_exchange(address, &old, &changed, false, 0, 0))
    changed = change(old);
  return old;
}
