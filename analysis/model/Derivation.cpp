#include "analysis/model/Derivation.h"

#include "analysis/model/Arena.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace dcu {
namespace {

using Kind = Derivation::Kind;

/// A variable that sums more than this was accumulated, and is no rounding formula.
constexpr unsigned MaxAddendDepth = 4;

struct Addend {
  int sign;
  const Derivation *step;

  Expr value() const { return step->value * sign; }
};

void collectAddends(const Derivation &step, int sign, unsigned depth,
                    llvm::SmallVectorImpl<Addend> &addends) {
  const Derivation &sum = step.computation();
  if (depth == 0 || (sum.kind != Kind::Add && sum.kind != Kind::Subtract)) {
    addends.push_back({sign, &step});
    return;
  }
  collectAddends(*sum.left, sign, depth - 1, addends);
  collectAddends(*sum.right, sum.kind == Kind::Add ? sign : -sign, depth - 1, addends);
}

/// The operand of the sums in `step` that has `value`.
const Derivation *partWithValue(const Derivation *step, Expr value) {
  const Derivation *found = nullptr;
  walkDerivation(step, [&](const Derivation &part) {
    if (!found && part.value == value)
      found = &part;
    return part.kind == Kind::Add || part.kind == Kind::Subtract || part.kind == Kind::Variable;
  });
  return found;
}

} // namespace

const Derivation *withFlag(Derivation step, bool Derivation::*flag) {
  step.*flag = true;
  return Arena::keep(step);
}

void walkDerivation(llvm::ArrayRef<const Derivation *> roots,
                    llvm::function_ref<bool(const Derivation &)> visit) {
  llvm::SmallPtrSet<const Derivation *, 32> seen;
  llvm::SmallVector<const Derivation *, 16> pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    const Derivation *step = pending.pop_back_val();
    if (step && seen.insert(step).second && visit(*step))
      pending.append({step->right, step->left});
  }
}

bool anyStep(llvm::ArrayRef<const Derivation *> roots,
             llvm::function_ref<bool(const Derivation &)> matches) {
  bool found = false;
  walkDerivation(roots, [&](const Derivation &step) {
    found = found || matches(step);
    return !found;
  });
  return found;
}

Rounding roundingOf(const Derivation &division) {
  using Direction = Rounding::Direction;
  const Expr dividend = division.left->value;
  const Expr piece = division.right->value;
  const auto with = [&](Expr bias, Direction direction) {
    const Expr extent = dividend - bias;
    return Rounding{&division, extent, piece, direction, partWithValue(division.left, extent)};
  };
  if (division.kind != Kind::Divide)
    return with(0, division.kind == Kind::DivideUp ? Direction::Up : Direction::Nearest);

  llvm::SmallVector<Addend, 4> addends;
  collectAddends(*division.left, 1, MaxAddendDepth, addends);
  const auto adds = [&](Expr value) {
    return addends.size() > 1 &&
           llvm::any_of(addends, [&](const Addend &addend) { return addend.value() == value; });
  };
  if (adds(piece - 1) || (adds(piece) && adds(-1)))
    return with(piece - 1, Direction::Up);
  if (adds(piece))
    return with(piece, Direction::Up);
  if (adds(piece / 2))
    return with(piece / 2, Direction::Nearest);
  return with(0, Direction::Down);
}

/// A tensor's count of elements over some of its own sides leaves nothing.
static bool countsRowsOfTensor(const Derivation &division) {
  const Symbol *count = division.left->value.symbol();
  return count && llvm::all_of(factorsOf(division.right->value), [&](Expr side) {
           return side.symbol() && side.symbol()->extent &&
                  side.symbol()->extent->isSideOf(count->extent);
         });
}

std::vector<Rounding> roundingsIn(const Derivation *count) {
  std::vector<Rounding> roundings;
  walkDerivation(count, [&](const Derivation &step) {
    if (!step.isDivision())
      return step.kind != Kind::Remainder && step.kind != Kind::Unread;
    if (step.right->computation().kind == Kind::SizeOf || countsRowsOfTensor(step))
      return false;
    Rounding rounding = roundingOf(step);
    // `(n - 1) / b + 1` rounds `n` up.
    const Derivation &dividend = step.left->computation();
    if (rounding.direction == Rounding::Direction::Down && dividend.kind == Kind::Subtract &&
        dividend.right->value.is(1) && anyStep(count, [&](const Derivation &outer) {
          return outer.kind == Kind::Add && outer.value == step.value + 1;
        }))
      rounding = {&step, dividend.left->value, rounding.piece, Rounding::Direction::Up,
                  dividend.left};
    roundings.push_back(rounding);
    return false;
  });
  return roundings;
}

bool isCountedIn64Bits(const Derivation *bytes) {
  const auto isScale = [](const Derivation &step) { return step.kind == Derivation::Kind::SizeOf; };
  bool isWide = false;
  walkDerivation(bytes, [&](const Derivation &step) {
    const bool isProduct = step.kind == Derivation::Kind::Multiply;
    // What a loop leaves unknown has no range, whatever its type.
    const int64_t most = step.value.usualRange().high;
    isWide |= step.value.symbol()
                  ? step.value.has(trait::Input) && most > UINT32_MAX && most < Interval().high
                  : isProduct && step.isWide && !anyStep(&step, isScale);
    return !isWide && (!isProduct || step.isWide);
  });
  return isWide;
}

bool hasSizeOf(const Derivation *size) {
  return anyStep(size,
                 [](const Derivation &step) { return step.kind == Derivation::Kind::SizeOf; });
}

bool isScaledInPart(const Derivation *bytes, int64_t elementBytes) {
  const Derivation *sum = bytes ? &bytes->computation() : nullptr;
  if (!sum || (sum->kind != Kind::Add && sum->kind != Kind::Subtract) || elementBytes <= 1)
    return false;
  const Derivation *unit = unitOf(sum->right);
  return unit && unit->value.is(elementBytes) && sum->right->kind == Kind::Multiply &&
         sum->right->value.isConstant() && !hasSizeOf(sum->left) &&
         (sum->left->value.isConstant() || !exactQuotient(sum->left->value, elementBytes));
}

const Derivation *unitOf(const Derivation *bytes) {
  using Step = Derivation::Kind;
  llvm::SmallVector<const Derivation *, 2> units;
  bool isDivided = false;
  walkDerivation(bytes, [&](const Derivation &step) {
    if (step.kind == Step::SizeOf)
      units.push_back(&step);
    isDivided |= step.isDivision();
    return step.kind == Step::Multiply || step.kind == Step::Variable;
  });
  return units.size() == 1 && !isDivided ? units.front() : nullptr;
}

} // namespace dcu
