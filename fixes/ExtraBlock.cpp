#include "fixes/ExtraBlock.h"

#include "analysis/obligations/witness/Coordinate.h"
#include "fixes/Syntax.h"

namespace dcu {
namespace {

/// The `position` of a part `position < extent` of `guard`. In `n / 4 / 256`, `n` is an extent too.
std::optional<Expr> limitedPosition(Expr guard, const Rounding &rounding, unsigned axis) {
  for (const Expr part : conjunctsOf(guard)) {
    if (part.op() != Op::IsNegative || !part.has(trait::block(axis)))
      continue;
    const Expr position = part.operand(0) + rounding.extent;
    if (position.constantPart() >= 0 &&
        llvm::all_of(termsOf(position), [](Term term) { return term.coefficient > 0; }) &&
        position.has(trait::Thread | trait::DeviceCounter))
      return position;
  }
  for (const Rounding &inner : roundingsIn(rounding.division->left))
    if (const std::optional<Expr> position = limitedPosition(guard, inner, axis))
      return position;
  return std::nullopt;
}

bool isOfData(const Access &access, unsigned axis) {
  return access.offset.has(trait::block(axis)) && !access.buffer->isShared() &&
         access.buffer->kind != Buffer::Kind::Local;
}

/// Whether the buffer has an entry for each block or group of elements, and not for each element.
bool isCoarse(const Access &access, const Rounding &rounding, unsigned axis) {
  const std::optional<Expr> position = limitedPosition(access.guard, rounding, axis);
  if (!access.offset.has(trait::Thread) && !(position && access.offset.has(trait::DeviceCounter)))
    return true;
  return llvm::any_of(termsOf(access.offset), [&](Term term) {
    return term.atom.op() == Op::Divide && term.atom.has(trait::block(axis)) &&
           term.atom.operand(1).isConstant() && term.atom != position &&
           termsOf(access.offset).size() == 1;
  });
}

/// Whether a thread that the guard on `axis` stops leaves its part of the shared array unwritten.
bool isLeftUnwritten(Solver &solver, const LaunchView &view, const Access &write, unsigned axis) {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(write.guard);
  llvm::erase_if(parts, [&](Expr part) { return part.has(trait::block(axis)); });
  for (const Access &other : view.launch.run->accesses)
    if (other.isWrite && other.buffer == write.buffer && other.offset == write.offset)
      parts.push_back(!other.guard);
  return !solver.solve(view.isThreadOfAnyBlock(axis) && allOf(parts)).isImpossible();
}

} // namespace

Guarding guardingOf(const KernelRun &run, const Rounding &rounding, unsigned axis) {
  Guarding worst = Guarding::Whole;
  for (const Access &access : run.accesses)
    if (isOfData(access, axis) && !isCoarse(access, rounding, axis) &&
        !limitedPosition(access.guard, rounding, axis))
      worst = std::max(worst, anyLimits(access.guard, trait::block(axis)) ? Guarding::Unclear
                                                                          : Guarding::None);
  return worst;
}

void doubtExtraBlock(Fix &fix, Solver &solver, const LaunchView &view, const Rounding &rounding,
                     unsigned axis, const std::set<Place> &allocations) {
  const KernelRun &run = *view.launch.run;
  if (!run.isComplete || !run.opaqueCallOrders.empty())
    fix.doubt("'" + run.name + "' runs code that was not followed");
  if (run.readsGridSize & trait::block(axis))
    fix.doubt("'" + run.name + "' uses the size of its grid");
  const auto doubtIfSplit = [&](const Operation &operation) {
    if (anyLimits(operation.guard, trait::block(axis)))
      fix.doubt("only some threads of the last block would get to " +
                shortText(*operation.site->place));
  };
  llvm::for_each(run.barriers, doubtIfSplit);
  llvm::for_each(run.waveOperations, doubtIfSplit);
  const bool combines = !run.barriers.empty() || !run.waveOperations.empty();
  for (const Access &access : run.accesses) {
    const Buffer &buffer = *access.buffer;
    const bool isLimited = access.guard.has(trait::block(axis));
    if (buffer.isShared()) {
      if (access.isWrite && !access.isAtomic && isLimited &&
          isLeftUnwritten(solver, view, access, axis))
        fix.doubt("the last block would leave part of '" + buffer.name + "' unwritten");
    } else if (isOfData(access, axis)) {
      if (isCoarse(access, rounding, axis) && llvm::none_of(allocations, [&](const Place &place) {
            return buffer.site && encloses(*buffer.site->place, place);
          }))
        fix.doubt("the access at " + shortText(*access.site->place) +
                  " may need a larger buffer for one more block");
    } else if (access.isAtomic && !isLimited &&
               (!combines || (access.value.exists() && access.value.isConstant()))) {
      fix.doubt("the count at " + shortText(*access.site->place) + " would change");
    }
  }
}

} // namespace dcu
