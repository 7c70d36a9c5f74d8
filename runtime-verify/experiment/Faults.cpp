#include "runtime-verify/experiment/Faults.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

using llvm::formatv;

const char *verbOf(bool writes) { return writes ? "wrote" : "read"; }

FaultText describeOverrun(const Fault &fault, const std::string &who, int64_t unit) {
  const char *advice = "guard the index, or make the buffer larger";
  if (fault.name.empty())
    return {"out-of-bounds", "an access is outside every buffer",
            formatv("{0} {1} at an address that is in no buffer", who, verbOf(fault.writes)),
            advice};
  const int64_t first = llvm::divideFloorSigned(
      fault.offset < 0 ? fault.offset : std::max(fault.offset, fault.objectBytes), unit);
  return {.check = "out-of-bounds",
          .message = formatv(fault.writes ? "a write is outside '{0}'" : "a read is outside '{0}'",
                             fault.name),
          .summary = formatv("{0} {1} index {2} of '{3}', whose length is {4}", who,
                             verbOf(fault.writes), first, fault.name, fault.objectBytes / unit),
          .advice = advice,
          .evidence = {{"first_index", first}, {"elements", fault.objectBytes / unit}}};
}

FaultText describeRace(const Fault &fault, const std::string &who, int64_t index) {
  const std::string other = fault.isAcrossBlocks ? "a thread of another block"
                            : fault.otherThread < 0
                                ? "another thread"
                                : formatv("thread {0}", fault.otherThread).str();
  return {.check = fault.kind == Fault::Kind::SharedRace ? "shared-race" : "global-race",
          .message = formatv("threads race on '{0}'", fault.name),
          .summary =
              formatv("{0} {1} element {2} of '{3}', which {4} {5} with no barrier between", who,
                      verbOf(fault.writes), index, fault.name, other, verbOf(fault.otherWrites)),
          .advice = fault.isAcrossBlocks || !fault.other.valid()
                        ? "use an atomic, or give each thread an element of its own"
                        : "put __syncthreads() between the two accesses",
          .note = "the other access is here",
          .evidence = {{"index", index}, {"other_thread", fault.otherThread}}};
}

FaultText wordsFor(const Fault &fault, int64_t unit) {
  const std::string who = formatv("thread {0} of block {1}", fault.thread, fault.block);
  switch (fault.kind) {
  case Fault::Kind::Overrun:
    return describeOverrun(fault, who, unit);
  case Fault::Kind::Misaligned:
    return {.check = "misaligned-access",
            .message = formatv("an access to '{0}' is off its alignment", fault.name),
            .summary = formatv("{0} {1} at byte {2} of '{3}', which is not a multiple of {4}", who,
                               verbOf(fault.writes), fault.offset, fault.name, fault.bytes),
            .advice = "round the offset up to the alignment, or access the elements one by one",
            .evidence = {{"offset", fault.offset}, {"alignment", fault.bytes}}};
  case Fault::Kind::UnwrittenRead:
    return {.check = "uninitialized-read",
            .message = formatv("an element of '{0}' is read before it is written", fault.name),
            .summary = formatv("{0} read element {1} of '{2}', which nothing had written", who,
                               fault.offset / unit, fault.name),
            .advice = "write the element first, or leave it out",
            .evidence = {{"index", fault.offset / unit}}};
  case Fault::Kind::Barrier:
    return {.check = "barrier-divergence",
            .message = "only some threads of a block reach this barrier",
            .summary = formatv("{0} missed it, and waited at another barrier", who),
            .advice = "move the barrier to where every thread of the block reaches it",
            .note = "the thread waited here"};
  case Fault::Kind::IdleLane:
    return {.check = "shuffle-divergence",
            .summary = formatv("{0} read the lane of thread {1}, which was not active", who,
                               fault.otherThread),
            .evidence = {{"other_thread", fault.otherThread}}};
  default:
    return describeRace(fault, who, fault.offset / unit);
  }
}

} // namespace

FaultText describe(const Fault &fault, int64_t elementBytes) {
  FaultText text = wordsFor(fault, std::max<int64_t>(elementBytes, 1));
  text.evidence.insert(text.evidence.end(), {{"block", fault.block}, {"thread", fault.thread}});
  if (!fault.name.empty())
    text.evidence.insert(
        text.evidence.end(),
        {{"buffer", fault.name}, {"access", std::string(fault.writes ? "write" : "read")}});
  if (fault.threads > 0)
    text.evidence.emplace_back("threads", fault.threads);
  return text;
}

} // namespace dcu
