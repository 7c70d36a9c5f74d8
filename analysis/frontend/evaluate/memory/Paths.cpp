#include "analysis/frontend/evaluate/memory/Paths.h"

#include "analysis/model/Budget.h"
#include "analysis/model/ExprWalk.h"

namespace dcu {
namespace {

/// Of `sum + 1 < 0` and `sum + 5 < 0`, the second says all.
void dropImpliedBounds(llvm::SmallVectorImpl<Expr> &parts) {
  const auto boundedBy = [](Expr part) { return sumOf(termsOf(part.operand(0))); };
  llvm::SmallDenseMap<Expr, Expr, 16> tightest;
  for (const Expr part : parts) {
    if (part.op() != Op::IsNegative)
      continue;
    Expr &known = tightest[boundedBy(part)];
    if (!known.exists() || part.operand(0).constantPart() > known.operand(0).constantPart())
      known = part;
  }
  llvm::erase_if(parts, [&](Expr part) {
    return part.op() == Op::IsNegative && tightest[boundedBy(part)] != part;
  });
}

/// Such a test rules out one value, which a witness is unlikely to have.
bool excludesOneValue(Expr test) {
  return test.op() == Op::IsNonZero && !test.has(trait::Varying) &&
         !testsDivisibility(test, trait::Input | trait::Unreadable);
}

} // namespace

Expr shortened(Expr path) {
  const size_t most = Budget::of(Limit::PathLength);
  if (path.op() != Op::And || path.operands().size() <= most)
    return path;
  return shortened(conjunctsOf(path));
}

Expr shortened(llvm::ArrayRef<Expr> conditions) {
  const size_t most = Budget::of(Limit::PathLength);
  llvm::SmallVector<Expr, 8> parts;
  for (const Expr condition : conditions)
    llvm::append_range(parts, conjunctsOf(condition));
  // Oldest first.
  llvm::sort(parts, isOlder);
  parts.erase(llvm::unique(parts), parts.end());
  if (parts.size() <= most || llvm::is_contained(conditions, Expr(0)))
    return allOf(conditions);
  dropImpliedBounds(parts);
  if (parts.size() <= most / 2)
    return allOf(parts);
  const size_t kept = most / 6;
  llvm::SmallVector<Expr, 8> result(parts.end() - kept, parts.end());
  llvm::SmallVector<Expr, 8> hidden;
  // A plain test says more than a choice among several.
  for (const bool isChoice : {false, true})
    for (const Expr part : llvm::drop_end(parts, kept))
      if ((part.op() == Op::Or) == isChoice && !excludesOneValue(part))
        (result.size() < most - kept ? result : hidden).push_back(part);
  result.push_back(makeUnknown(Budget::exhaust(Limit::PathLength), hidden, {0, 1}));
  return allOf(result);
}

Expr unionOf(Expr path, Expr other) {
  const Expr either = path || other;
  if (either.get()->weight <= Budget::of(Limit::JoinedWeight))
    return either;
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(either);
  for (Expr &part : parts)
    if (const Origin *over =
            part.op() == Op::Or ? Budget::check(Limit::JoinedWeight, part.get()->weight) : nullptr)
      part = truthOf(makeUnknown(over, {part}, {0, 1}));
  return allOf(parts);
}

Expr distinguishing(Expr path, Expr other) {
  const llvm::SmallVector<Expr, 8> others = conjunctsOf(other);
  llvm::SmallVector<Expr, 8> own = conjunctsOf(path);
  const auto isAmongOthers = [&](Expr part) { return llvm::binary_search(others, part, isOlder); };
  llvm::erase_if(own, [&](Expr part) { return isAmongOthers(part); });
  for (const Expr part : own)
    if (isAmongOthers(!part))
      return part;
  return allOf(own);
}

} // namespace dcu
