#include "analysis/obligations/witness/ReadableCases.h"

#include "analysis/model/Arena.h"
#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {
namespace {

/// The old value that an atomic gives, as for a place in a queue.
bool isTicket(Expr value) {
  const Origin *origin = value.symbol() ? value.symbol()->origin : nullptr;
  return origin && origin->reason == Reason::OtherThread &&
         llvm::StringRef(origin->detail).starts_with("atomic");
}

/// It comes of data or of real arithmetic, and differs from thread to thread, so it is no size.
bool isDatum(Expr value) {
  return value.has(trait::Unreadable) && value.has(trait::Varying) && value.range().high > 1 &&
         (isTicket(value) || isOfData(value));
}

/// The one datum that `test` keeps below a readable limit; else it does not exist.
Expr datumLimitedBy(Expr test) {
  if (test.op() != Op::IsNegative)
    return {};
  for (const Term term : termsOf(test.operand(0)))
    if (term.coefficient == 1 && term.atom.op() != Op::Product && isDatum(term.atom) &&
        !(test.operand(0) - term.atom).has(trait::Unreadable))
      return term.atom;
  return {};
}

/// What `clamp` keeps a datum at or below; it does not exist if that is no clamp.
Expr limitOfClamp(Expr clamp) {
  if (clamp.op() == Op::Max && clamp.operands().size() == 2)
    for (const unsigned zero : {0U, 1U})
      if (clamp.operand(zero).is(0))
        return limitOfClamp(clamp.operand(1 - zero));
  if (clamp.op() == Op::Min && clamp.operands().size() == 2)
    for (const unsigned limit : {0U, 1U})
      if (!clamp.operand(limit).has(trait::Unreadable | trait::Varying) &&
          isDatum(clamp.operand(1 - limit)))
        return clamp.operand(limit);
  return {};
}

/// Takes each real that is rounded into the index for a whole number; see `Rounded`.
Substitution asWholeNumbers(const Access &access) {
  const auto isFlag = [](Expr part) {
    return part.symbol() && part.has(trait::Unknown) && part.range() == Interval{0, 1} &&
           isOfData(part);
  };
  Substitution whole;
  for (const Expr isNumber : findIn(access.offset, trait::Unknown, [&](Expr part) {
         return part.op() == Op::IsNonZero && isFlag(part.operand(0));
       }))
    whole.bind(isNumber.operand(0), 1);
  for (const Expr ceiling : findIn(access.offset + access.guard, trait::Unknown, [&](Expr part) {
         return part.op() == Op::Sum && llvm::any_of(part.operands(), isFlag);
       }))
    whole.bind(*llvm::find_if(ceiling.operands(), isFlag), 0);
  return whole;
}

} // namespace

const Access *inFirstRound(const KernelRun &run, const Access &access) {
  if (!access.offset.has(trait::Unknown) && !access.guard.has(trait::Unknown))
    return nullptr;
  Access first = access;
  // An inner loop comes before those around it, and its starts may be what they carry.
  for (const Loop &loop : run.loops) {
    const auto isUsed = [&](Expr unknown) {
      return mentions(first.offset, unknown) || mentions(first.guard, unknown);
    };
    if (!isInLoop(access, loop) || llvm::none_of(llvm::make_first_range(loop.starts), isUsed))
      continue;
    Substitution atStart(loop.counter, 0);
    for (const auto &[unknown, start] : loop.starts)
      atStart.bind(unknown, start);
    first.offset = atStart(first.offset);
    first.guard = atStart(first.guard);
  }
  const bool isSame = first.offset == access.offset && first.guard == access.guard;
  return isSame || first.offset.has(trait::Unknown) || first.guard.is(0) ? nullptr
                                                                         : Arena::keep(first);
}

std::optional<WithFreeData> withFreeData(const Access &access) {
  if (!access.offset.has(trait::Unreadable))
    return std::nullopt;
  Substitution whole = asWholeNumbers(access);
  const Expr guard = whole(access.guard);
  const Expr offset = assuming(guard, whole(access.offset));
  Substitution freed;
  ExprSet data;
  llvm::SmallVector<Expr, 4> counters;
  const auto counterFor = [&](Expr datum) {
    counters.push_back(
        makeSymbol({.kind = Symbol::Kind::DeviceCounter, .range = {0, LargestInput}}));
    freed.bind(datum, counters.back());
    return counters.back();
  };
  Expr clamps = 1;
  for (const Term term : termsOf(offset))
    for (const Expr factor : factorsOf(term.atom))
      if (const Expr limit = limitOfClamp(factor); limit.exists() && data.insert(factor))
        clamps = clamps && counterFor(factor) <= limit;
  for (const Expr test : conjunctsOf(guard))
    if (const Expr datum = datumLimitedBy(test);
        datum.exists() &&
        anyIn(offset, trait::Unreadable, [&](Expr part) { return part == datum; }) &&
        data.insert(datum))
      counterFor(datum);
  Access free = access;
  free.offset = freed(offset);
  if (data.empty() || free.offset.has(trait::Unreadable))
    return std::nullopt;
  free.guard = guardForSomeData(withoutTestsOfReals(freed(guard))) && clamps;
  Expr step = 0;
  for (const Expr counter : counters)
    step = step + coefficientOf(free.offset, counter);
  return WithFreeData{Arena::keep(free), step};
}

} // namespace dcu
