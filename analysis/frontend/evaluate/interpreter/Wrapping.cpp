#include "analysis/frontend/evaluate/interpreter/Wrapping.h"

#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/Expr.h"

namespace dcu {
namespace {

constexpr int64_t LargestReasoned = (int64_t{1} << (WidestReasoned - 1)) - 1;

/// Sizes are taken to be non-negative; positions and constants may be below zero.
Expr isWrapped(Expr value) {
  const bool isPosition = value.isConstant() || value.has(trait::Varying | trait::HostCounter);
  return isPosition && value.usualRange().low < 0 ? value < 0 : Expr(0);
}

Expr unsignedLess(Expr a, Expr b) {
  const Expr aWrapped = isWrapped(a);
  const Expr bWrapped = isWrapped(b);
  return (!aWrapped && bWrapped) || (a < b && (!aWrapped || bWrapped));
}

/// A coordinate that is kept in a `short` fits it, if the grid's size is left to the caller.
bool isShortPosition(Expr value, unsigned bits) {
  return bits == 16 && value.has(trait::Block) && !value.has(trait::Unreadable) &&
         value.usualRange().high >= LargestInput / 64;
}

/// It is in the upper half of an `unsigned`, as a mark such as `~0u` is.
bool isInUpperHalf(Expr value) { return value.range().high < 0 || value.range().low > INT32_MAX; }

Expr inWord(Expr value) { return select(value < 0, value + (int64_t{1} << 32), value); }

/// Its range ends where the model's does, and not where its own does.
bool hasCutRange(Expr value) {
  return value.op() != Op::Sum && value.op() != Op::Product &&
         value.range().high >= LargestReasoned;
}

bool isPastRange(Expr value, bool isUnsigned) {
  return value.isConstant() &&
         !value.range().within({isUnsigned ? 0 : -LargestReasoned, LargestReasoned});
}

/// Something is known only of the low bits of `value`.
Expr unknownOf(Expr value, Interval range) {
  const ExprSet unknowns = symbolsIn(value, trait::Unreadable);
  // Only a thread's data makes it differ, so a test of it casts no doubt on the host's sizes.
  return makeUnknown(unknowns.empty() ? originHere(Reason::Wraps)
                                      : unknowns.front().symbol()->origin,
                     {value.has(trait::Varying | trait::Loaded) ? value : Expr()}, range);
}

} // namespace

Expr asUnsigned(Expr value, unsigned bits) {
  // A sum of data may use all the bits, and carry out of them.
  const auto isFullWord = [](Term term) {
    return term.atom.has(trait::Varying) && term.atom.has(trait::Unreadable) &&
           term.atom.range().high >= UINT32_MAX && term.atom.op() >= Op::BitAnd &&
           term.atom.op() <= Op::BitXor;
  };
  if (bits == 32 && !value.range().within({0, UINT32_MAX}) &&
      llvm::any_of(termsOf(value), isFullWord))
    return makeUnknown(originHere(Reason::Wraps), {value}, {0, UINT32_MAX});
  const Expr wrapped = isWrapped(value);
  if (wrapped.is(0))
    return value;
  return select(wrapped,
                bits <= 32 ? value + (int64_t{1} << bits)
                           : makeUnknown(originHere(Reason::Wraps), {value}),
                value);
}

Expr wrapConstant(Expr value, unsigned bits, bool isUnsigned) {
  if (!value.isConstant() || bits >= 64)
    return value;
  const int64_t number = value.constantPart();
  if (!isUnsigned)
    return llvm::SignExtend64(number, bits);
  if (bits == 32 && number < 0 && llvm::isInt<32>(number))
    return value;
  return static_cast<int64_t>(number & llvm::maskTrailingOnes<uint64_t>(bits));
}

Expr compare(clang::BinaryOperatorKind op, Expr a, Expr b, bool isUnsigned) {
  const auto less = [&](Expr x, Expr y) { return isUnsigned ? unsignedLess(x, y) : x < y; };
  // `a <= b` is `a < b + 1`, which keeps the parts of a guard as conjuncts.
  const auto atMost = [&](Expr x, Expr y) { return less(x, y + 1); };
  switch (op) {
  case clang::BO_LT:
    return less(a, b);
  case clang::BO_GT:
    return isWrapped(b).is(0) ? !atMost(a, b) : less(b, a);
  case clang::BO_LE:
    return isWrapped(b).is(0) ? atMost(a, b) : !less(b, a);
  case clang::BO_GE:
    return !less(a, b);
  case clang::BO_EQ:
    return equal(a, b);
  case clang::BO_NE:
    return !equal(a, b);
  default:
    return makeUnknown(originHere(Reason::NotModelled, clang::BinaryOperator::getOpcodeStr(op)),
                       {a, b});
  }
}

Expr compareIn(unsigned bits, bool isUnsigned, clang::BinaryOperatorKind op, Expr a, Expr b) {
  const bool isEquality = clang::BinaryOperator::isEqualityOp(op);
  // `~mask == 0` asks whether all its bits are set.
  if (bits == 64 && isEquality && b.is(0) && a.range().high < 0 && hasCutRange(-a - 1))
    return compareIn(bits, /*isUnsigned=*/true, op, -a - 1, -1);
  for (const auto &[mark, other] : {std::pair(a, b), std::pair(b, a)}) {
    // No size or position comes near such a mark, unless it is set to it.
    const bool mayReach = isEquality || other.has(trait::Unreadable);
    if (bits == 32 && isUnsigned && isInUpperHalf(mark) && (mayReach || other.isConstant()))
      return compare(op, inWord(a), inWord(b), /*isUnsigned=*/false);
    if (bits != 64 || !isPastRange(mark, isUnsigned) || !mayReach || !hasCutRange(other) ||
        other.isConstant() || (!other.has(trait::Unreadable) && other.traits() != trait::Input))
      continue;
    return truthOf(unknownOf(other, {0, 1}));
  }
  return compare(op, a, b, isUnsigned);
}

std::optional<Expr> ofHighBits(clang::BinaryOperatorKind op, Expr a, Expr b, bool isUnsigned) {
  // A smaller quotient is still larger than any table.
  constexpr int64_t LeastShift = 20;
  if (op == clang::BO_And && a.isConstant())
    std::swap(a, b);
  int64_t shift = 0;
  if (op == clang::BO_Shr && b.range().high >= LeastShift)
    shift = std::clamp<int64_t>(b.range().low, 0, 63);
  else if (op == clang::BO_Div && b.constant() >= int64_t{1} << LeastShift)
    shift = llvm::Log2_64(b.constantPart());
  else if (op != clang::BO_And || !isPastRange(b, /*isUnsigned=*/false))
    return std::nullopt;
  const auto isWideData = [](Expr part) {
    return part.has(trait::Unreadable) && hasCutRange(part);
  };
  if (!isWideData(a) && llvm::none_of(termsOf(a), [&](Term term) {
        return llvm::any_of(factorsOf(term.atom), isWideData);
      }))
    return std::nullopt;
  const int64_t end = int64_t{1} << std::min<int64_t>(64 - shift, WidestReasoned);
  return unknownOf(a, isUnsigned ? Interval{0, end - 1} : Interval{-end / 2, end / 2 - 1});
}

bool isBitPattern(Expr value) {
  return value.op() != Op::Sum && value.op() != Op::Product && value.has(trait::Varying) &&
         value.has(trait::Unreadable) && value.range() == Interval{0, UINT32_MAX};
}

bool overflowsInBlock(Expr value, bool isUnsigned) {
  return value.has(trait::Thread) && (value.traits() & ~trait::Thread) == 0 &&
         value.op() == Op::Sum &&
         !value.range().within({INT32_MIN, isUnsigned ? int64_t{UINT32_MAX} : INT32_MAX});
}

bool isCut(Expr value, unsigned bits, Interval values) {
  return !value.usualRange().within(values) && !isShortPosition(value, bits) &&
         value.has(trait::Varying | trait::Unreadable);
}

} // namespace dcu
