#include "checks/support/GridPair.h"

#include "checks/support/Lanes.h"

#include <climits>

namespace dcu {

GridPair::GridPair(const Launch &launch, int64_t lanes)
    : launch(launch), run(*launch.run), lanes(lanes) {
  for (const Expr index : llvm::concat<const Expr>(run.threadIndex, run.blockIndex))
    if (index.symbol())
      toOther.bind(index, makeSymbol(*index.symbol()));
  for (const Loop &loop : run.loops)
    toOther.bind(loop.counter, makeSymbol(*loop.counter.symbol()));
}

Expr GridPair::differOn(Traits axes) {
  Expr differ = 0;
  for (const Expr index : llvm::concat<const Expr>(run.threadIndex, run.blockIndex))
    if (index.has(axes))
      differ = differ || !equal(index, other(index));
  return differ;
}

Expr GridPair::agreeIn(Expr expr, Expr index) {
  Expr agree = 1;
  for (const Expr symbol : symbolsIn(expr, trait::Varying))
    agree = agree && equal(symbol + (symbol == index ? 1 : 0), other(symbol));
  return agree;
}

Expr GridPair::agreeInFactors(Expr offset) {
  Expr agree = 1;
  for (const Term term : termsOf(offset))
    for (const Expr factor : factorsOf(term.atom))
      agree = agree && equal(factor, other(factor));
  return agree;
}

unsigned GridPair::findFirstWait() const {
  for (const Access &poll : run.accesses) {
    if (poll.buffer->isShared() || !(poll.isAtomic || (poll.isVolatile && !poll.isWrite)))
      continue;
    // Inner loops come first.
    const auto loop =
        llvm::find_if(run.loops, [&](const Loop &one) { return isInLoop(poll, one); });
    // An atomic that is made of compare-and-swap starts from a plain read, and waits for nobody.
    const auto isFirstGuess = [&](const Access &read) {
      return !read.isWrite && !read.isVolatile && read.order + 1 == poll.order &&
             read.buffer == poll.buffer && read.offset == poll.offset;
    };
    if (loop != run.loops.end() && !mentions(poll.offset, loop->counter) &&
        !mentions(withoutUnreadable(poll.guard), loop->counter) &&
        llvm::none_of(run.accesses, isFirstGuess))
      return loop->firstOrder;
  }
  return UINT_MAX;
}

bool GridPair::hasBarrier(unsigned from, unsigned to) const {
  return llvm::any_of(run.barriers, [&](const Barrier &barrier) {
    return from <= barrier.order && barrier.order < to;
  });
}

bool GridPair::mayBeOrderedUnseen(const Access &a, const Access &b) const {
  unsigned from = std::min(a.order, b.order);
  unsigned to = std::max(a.order, b.order);
  for (const Loop &loop : run.loops)
    if (isInLoop(a, loop) || isInLoop(b, loop)) {
      from = std::min(from, loop.firstOrder);
      to = std::max(to, loop.endOrder);
    }
  return llvm::any_of(run.opaqueCallOrders,
                      [&](unsigned order) { return from <= order && order <= to; });
}

Expr GridPair::withNoBarrier(const Access &write, const Access &partner, const Loop *wrapped) {
  const bool writeLeads = write.order < partner.order;
  const Access &early = writeLeads ? write : partner;
  const Access &late = writeLeads ? partner : write;
  if (wrapped ? hasBarrier(late.order, wrapped->endOrder) ||
                    hasBarrier(wrapped->firstOrder, early.order)
              : hasBarrier(early.order, late.order))
    return 0;
  Expr aligned = 1;
  for (const Loop &loop : run.loops) {
    if (!hasBarrier(loop.firstOrder, loop.endOrder))
      continue;
    const Expr ofEarly = writeLeads ? loop.counter : other(loop.counter);
    const Expr ofLate = writeLeads ? other(loop.counter) : loop.counter;
    const bool isInner = wrapped && &loop < wrapped;
    if (isInLoop(early, loop) && isInLoop(late, loop) && !isInner)
      aligned = aligned && equal(ofEarly, ofLate + (&loop == wrapped ? 1 : 0));
    else if (isInLoop(wrapped ? late : early, loop))
      return 0;
    else if (isInLoop(wrapped ? early : late, loop))
      aligned = aligned && equal(wrapped ? ofEarly : ofLate, 0);
  }
  return aligned;
}

Expr GridPair::unorderedInBlock(const Access &write, const Access &partner) {
  Expr unordered = withNoBarrier(write, partner, nullptr);
  for (const Loop &loop : run.loops)
    if (isInLoop(write, loop) && isInLoop(partner, loop) &&
        hasBarrier(loop.firstOrder, loop.endOrder))
      unordered = unordered || withNoBarrier(write, partner, &loop);
  const Expr wave = launch.rankOf(run.threadIndex) / lanes;
  return unordered && !differOn(trait::Block) && !equal(wave, other(wave));
}

} // namespace dcu
