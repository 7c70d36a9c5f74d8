#include "analysis/frontend/evaluate/interpreter/Rounding.h"

namespace dcu {
namespace {

bool isWhole(const Rounded &real) { return real.floor == real.ceiling; }

} // namespace

const Rounded *wholeReal(Expr integer) { return Scratch::keep(Rounded{integer, integer, 1}); }

Value withNeighbours(Value real) {
  if (real.rounded || !real.is(Value::Kind::Opaque))
    return real;
  const auto unknown = [&](Interval range) {
    return makeUnknown(real.originOr(Reason::RealNumber), {real.number}, range);
  };
  const Expr floor = unknown({-LargestWideInput, LargestWideInput});
  real.rounded = Scratch::keep(Rounded{floor, floor + unknown({0, 1}), truthOf(unknown({0, 1}))});
  return real;
}

std::optional<Expr> compareReals(clang::BinaryOperatorKind op, const Rounded &left,
                                 const Rounded &right) {
  if (!isWhole(left) && !isWhole(right))
    return std::nullopt;
  const Expr areNumbers = left.isNumber && right.isNumber;
  switch (op) {
  case clang::BO_LT:
    return areNumbers && left.floor < right.ceiling;
  case clang::BO_LE:
    return areNumbers && left.ceiling <= right.floor;
  case clang::BO_GT:
    return areNumbers && left.ceiling > right.floor;
  case clang::BO_GE:
    return areNumbers && left.floor >= right.ceiling;
  default:
    return std::nullopt;
  }
}

const Rounded *combineReals(clang::BinaryOperatorKind op, const Rounded &left,
                            const Rounded &right) {
  if (!isWhole(left) || !isWhole(right) || (op != clang::BO_Add && op != clang::BO_Sub))
    return nullptr;
  const Expr result = op == clang::BO_Add ? left.floor + right.floor : left.floor - right.floor;
  return Scratch::keep(Rounded{result, result, left.isNumber && right.isNumber});
}

const Rounded *extremeOf(bool isLeast, const Rounded &left, const Rounded &right) {
  const auto choose = [&](Expr a, Expr b) {
    return select(left.isNumber, select(right.isNumber, isLeast ? minimum(a, b) : maximum(a, b), a),
                  b);
  };
  return Scratch::keep(Rounded{choose(left.floor, right.floor), choose(left.ceiling, right.ceiling),
                               left.isNumber || right.isNumber});
}

Expr truncated(const Rounded &real) {
  return select(real.isNumber, select(real.floor < 0, real.ceiling, real.floor), 0);
}

} // namespace dcu
