#include "analysis/frontend/evaluate/interpreter/Carried.h"

#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/Decl.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

void collect(const Carried &whole, const Widening &widening, std::vector<Carried> &found) {
  const auto &[location, start, head, next] = whole;
  if (start.kind != head.kind || next.kind != head.kind || start.buffer != head.buffer ||
      next.buffer != head.buffer)
    return;
  if ((head.is(Kind::Integer) || head.pointsIntoBuffer()) && head.number.has(trait::Unknown) &&
      widening.isAnyValue(head))
    found.push_back(whole);
  if (!head.is(Kind::Record) || head.aggregate == start.aggregate)
    return;
  for (const auto &[key, member] : head.aggregate->members)
    if (const Value *before = start.aggregate->members.find(key),
        *after = next.aggregate->members.find(key);
        key.field && before && after)
      collect({location->field(key.field), *before, member, *after}, widening, found);
}

bool isAllocated(const clang::ASTContext &context, const Value &before, const Value &after,
                 int64_t age) {
  if (after.pointsIntoBuffer())
    return (before.isNull() || before.nullIf.exists()) && after.buffer->bytes.exists() &&
           Arena::ageOf(after.buffer) >= age;
  return before.is(Kind::Record) && after.is(Kind::Record) && before.aggregate != after.aggregate &&
         llvm::any_of(after.aggregate->members, [&](const Members::Member &member) {
           const Key key = member.first;
           return (key.field || key.index.isConstant()) &&
                  (member.second.is(Kind::Record) || member.second.pointsIntoBuffer()) &&
                  isAllocated(context,
                              memberOf(context, before, key,
                                       key.field ? key.field->getType() : clang::QualType()),
                              member.second, age);
         });
}

} // namespace

std::vector<Carried> carriedBetween(const State &entry, const State &head, const State &next,
                                    const Widening &widening) {
  std::vector<Carried> carried;
  for (const int cell : entry.cellsChangedIn(head))
    collect(
        {Scratch::keep(Location{.cell = cell}), entry.cell(cell), head.cell(cell), next.cell(cell)},
        widening, carried);
  return carried;
}

std::vector<Expr> formulasFor(llvm::ArrayRef<Carried> carried, Expr counter) {
  const auto stepOf = [](const Carried &one) { return one.next.number - one.head.number; };
  std::vector<Expr> formulas;
  for (const Carried &one : carried)
    formulas.push_back(
        formulaFor(one.start.number, one.head.number, one.next.number, counter).value_or(Expr()));
  // A pointer moves on by what is taken off a count, so the one tells the other.
  for (const auto [one, formula] : llvm::zip(carried, formulas))
    for (const auto [lead, known] : llvm::zip(carried, formulas)) {
      if (&lead == &one || !known.exists() || !mentions(stepOf(one), lead.head.number) ||
          termsOf(stepOf(lead)).empty())
        continue;
      const Term first = termsOf(stepOf(lead)).front();
      for (const Term term : termsOf(stepOf(one)))
        if (const int64_t ratio = term.coefficient / first.coefficient;
            term.atom == first.atom && stepOf(one) == stepOf(lead) * ratio)
          formula = one.start.number + (known - lead.start.number) * ratio;
    }
  return formulas;
}

bool narrowRanges(llvm::ArrayRef<Carried> carried, Expr repeats, const Widening &widening,
                  State &state) {
  std::vector<const Carried *> integers;
  std::vector<Recurrence> recurrences;
  for (const Carried &one : carried)
    if (one.head.is(Kind::Integer) &&
        isSame(state.read(widening.context, *one.location, {}), one.head)) {
      integers.push_back(&one);
      recurrences.push_back({one.start.number, one.head.number, one.next.number});
    }
  if (integers.empty())
    return false;
  bool isNarrowed = false;
  for (const auto [one, range] : llvm::zip(integers, rangesOf(recurrences, repeats))) {
    const Interval before = one->head.number.range();
    // A range that leaves the type says that the variable wraps.
    if (range == before || !range.within(before))
      continue;
    state.write(widening.context, *one->location, widening.unknownLike(one->head, range));
    isNarrowed = true;
  }
  return isNarrowed;
}

LoopStarts startsOf(const State &entry, const State &head, Expr counter) {
  LoopStarts starts;
  Substitution first(counter, 0);
  for (const int cell : entry.cellsChangedIn(head)) {
    const Value &before = entry.cell(cell);
    const Value &top = head.cell(cell);
    if (before.kind != top.kind || before.buffer != top.buffer ||
        !(top.is(Kind::Integer) || top.pointsIntoBuffer()) || !top.number.has(trait::Unknown))
      continue;
    const Expr moved = first(top.number) - before.number;
    for (const Term term : termsOf(moved))
      if (term.atom.symbol() && term.atom.id() > counter.id() && std::abs(term.coefficient) == 1)
        starts.emplace_back(term.atom, term.atom - moved * term.coefficient);
  }
  return starts;
}

bool isAllocatedBetween(const clang::ASTContext &context, const State &before, const State &after,
                        int64_t age) {
  return llvm::any_of(before.cellsChangedIn(after), [&](int cell) {
    return isAllocated(context, before.cell(cell), after.cell(cell), age);
  });
}

} // namespace dcu
