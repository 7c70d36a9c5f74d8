#include "checks/support/GuardFix.h"

#include "analysis/obligations/witness/Coordinate.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

std::optional<std::string> nameOfExtent(const KernelRun &run, const Rounding &rounding) {
  const auto isExtent = [&](const NamedInteger &integer) {
    return !integer.declaration && integer.value == rounding.extent;
  };
  const Derivation *source = rounding.extentDerivation;
  // Two parameters that are equal in this launch may not be in the next.
  const auto count = llvm::count_if(run.integers, isExtent);
  for (const NamedInteger &integer : run.integers)
    if (isExtent(integer) && (count == 1 || (source && source->name == integer.name)))
      return integer.name;
  const Derivation *constant = source ? &source->computation() : nullptr;
  if (count == 0 && constant && constant->kind == Derivation::Kind::Constant &&
      constant->isGlobal && constant->place->file == run.place->file &&
      constant->place->line < run.place->line)
    return constant->name.str();
  return std::nullopt;
}

/// Whether threads past the extent have work of their own, such as clearing padding.
bool usesSpareThreads(const KernelRun &run, unsigned axis, Expr extent) {
  return llvm::any_of(run.accesses, [&](const Access &access) {
    const Expr bytes = access.buffer->bytes;
    const bool isLarger = bytes.exists() && bytes != extent * access.bytes &&
                          !exactQuotient(bytes, extent) && access.offset.has(trait::block(axis));
    const bool isForSpare = llvm::any_of(conjunctsOf(access.guard), [&](Expr part) {
      return part.has(trait::block(axis)) && part.op() == Op::IsNegative &&
             !limitsFromAbove(part, trait::block(axis)) && !part.operand(0).isConstant() &&
             (part.has(trait::Input) || part.operand(0).constantPart() > 1);
    });
    return access.isWrite && (isLarger || isForSpare);
  });
}

std::optional<Edit> editFor(const Launch &launch, unsigned axis) {
  const KernelRun &run = *launch.run;
  const std::vector<Rounding> roundings = roundingsIn(launch.grid[axis].derivation);
  const Expr side = launch.block[axis].value;
  if (!run.isComplete || !run.barriers.empty() || !run.waveOperations.empty() ||
      !run.opaqueCallOrders.empty() || run.readsGridSize != 0 || roundings.size() != 1 ||
      roundings.front().piece != side || usesSpareThreads(run, axis, roundings.front().extent))
    return std::nullopt;
  const std::optional<std::string> extent = nameOfExtent(run, roundings.front());
  const Expr position = run.blockIndex[axis] * side + run.threadIndex[axis];
  const auto index = llvm::find_if(run.integers, [&](const NamedInteger &integer) {
    return integer.declaration && integer.value == position;
  });
  if (!extent || index == run.integers.end() ||
      llvm::any_of(run.accesses, [&](const Access &access) {
        return access.order < index->order && access.offset.has(trait::block(axis));
      }))
    return std::nullopt;
  Place after = *index->declaration;
  after.line = after.endLine;
  after.column = after.endColumn;
  return Edit{after,
              llvm::formatv("{0}if ({1} >= {2}) return;", index->separator, index->name, *extent)};
}

} // namespace

std::optional<Edit> guardEdit(const CheckContext &context, const LaunchView &view, unsigned axis) {
  std::optional<Edit> edit = editFor(view.launch, axis);
  for (const LaunchView &other : context.launches()) {
    if (!edit || other.launch.kernelName != view.launch.kernelName)
      continue;
    const std::optional<Edit> same = other.launch.run ? editFor(other.launch, axis) : std::nullopt;
    if (!same || same->place != edit->place || same->text != edit->text)
      return std::nullopt;
  }
  return edit;
}

} // namespace dcu
