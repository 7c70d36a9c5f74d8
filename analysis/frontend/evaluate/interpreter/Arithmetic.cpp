// An unsigned value that wraps below zero stays negative here, and is wrapped only where that
// shows: in comparisons and divisions. So `int x = threadIdx.x - 1` stays linear.

#include "analysis/frontend/evaluate/interpreter/Arithmetic.h"

#include "analysis/frontend/evaluate/interpreter/Idioms.h"
#include "analysis/frontend/evaluate/interpreter/Rounding.h"
#include "analysis/frontend/evaluate/interpreter/Wrapping.h"
#include "analysis/frontend/evaluate/memory/UntypedValues.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using Kind = Value::Kind;
using Step = Derivation::Kind;

/// A 32-bit multiplier this large is meant to wrap: it belongs to a hash.
constexpr int64_t HashMultiplier = int64_t{1} << 26;

Step stepOf(clang::BinaryOperatorKind op, Expr right) {
  switch (op) {
  case clang::BO_Add:
    return Step::Add;
  case clang::BO_Sub:
    return Step::Subtract;
  case clang::BO_Mul:
  case clang::BO_Shl:
    return Step::Multiply;
  case clang::BO_Div:
  case clang::BO_Shr:
    return Step::Divide;
  case clang::BO_Rem:
    return Step::Remainder;
  case clang::BO_And:
    return right.constant().value_or(0) > 0 && llvm::isPowerOf2_64(right.constantPart() + 1)
               ? Step::Remainder
               : Step::Other;
  default:
    return Step::Other;
  }
}

Expr apply(clang::BinaryOperatorKind op, Expr a, Expr b) {
  switch (op) {
  case clang::BO_Add:
    return a + b;
  case clang::BO_Sub:
    return a - b;
  case clang::BO_Mul:
    return a * b;
  case clang::BO_Div:
    return a / b;
  case clang::BO_Rem:
    return a % b;
  case clang::BO_Shl:
    return a << b;
  case clang::BO_Shr:
    return a >> b;
  case clang::BO_And:
    return a & b;
  case clang::BO_Or:
    return a | b;
  case clang::BO_Xor:
    return a ^ b;
  default:
    return makeUnknown(originHere(Reason::NotModelled, clang::BinaryOperator::getOpcodeStr(op)),
                       {a, b});
  }
}

/// Whether a `float` holds it exactly. A side of the data is assumed to be that small; a flat
/// index, data and a wrapped number are not.
bool isSmallAsReal(Expr value) {
  constexpr int64_t LargestExact = int64_t{1} << 24;
  return value.range().within({0, LargestExact}) ||
         (value.isConstant() && value.range().within({-LargestExact, 0})) ||
         (!value.isConstant() && !value.has(trait::Varying | trait::Loaded) &&
          llvm::none_of(termsOf(value), [](Term term) { return term.atom.op() == Op::Product; }));
}

Expr denominatorOf(const Value &value) { return value.is(Kind::Real) ? value.denominator : 1; }

} // namespace

Value Arithmetic::derived(Step kind, Expr number, const Value &left, const Value &right) const {
  Value result = Value::integer(number);
  result.marks = jointMarks(left.marks, right.marks);
  const auto of = [](const Value &part) {
    return part.is(Kind::Undefined) ? nullptr : derivationOf(part);
  };
  if (!machine.onDevice)
    result.derivation = Arena::keep(Derivation{kind, number, of(left), of(right)});
  return result;
}

Value Arithmetic::held(const Value &value, clang::QualType type) const {
  if (machine.roundsReals && type->isRealFloatingType())
    return withNeighbours(value);
  if (!value.is(Kind::Opaque) || type->isPointerType())
    return value;
  if (type->isDependentType())
    return machine.onDevice ? value : asPossibleNumber(value, {});
  if (isInteger(type) && context.getIntWidth(type) >= 32)
    return asNumber(value);
  Value other = value;
  other.derivation = nullptr;
  return other;
}

bool Arithmetic::takeForNumbers(llvm::MutableArrayRef<Value> operands) {
  const auto *untyped = llvm::find_if(operands, mayBeNumber);
  if (untyped == operands.end() ||
      !llvm::all_of(operands, [](const Value &one) { return isExact(one) || mayBeNumber(one); }))
    return false;
  // It may be a real after all. A kernel with code that did not compile has no proof anyway.
  if (!machine.onDevice)
    effects.noteGuess(untyped->origin);
  else if (machine.skipped.empty())
    return false;
  for (Value &operand : operands)
    operand = asNumber(operand);
  return true;
}

Expr Arithmetic::truth(const Value &value) {
  machine.nullTests += value.isNull() || value.nullIf.exists();
  if (value.nullIf.exists()) {
    Value other = value;
    other.nullIf = {};
    return !value.nullIf && truth(other);
  }
  if (const Buffer *buffer = value.buffer; buffer && buffer->choice)
    return select(buffer->choice->condition, truth(Value::pointer(buffer->choice->first)),
                  truth(Value::pointer(buffer->choice->second)));
  if (value.is(Kind::Address) || value.is(Kind::Function))
    return 1;
  if (!value.is(Kind::Pointer))
    return truthOf(value.is(Kind::Real) ? value.number : value.asInteger());
  if (!value.buffer || value.buffer->kind != Buffer::Kind::Unseen)
    return value.buffer ? 1 : 0;
  Expr &known = isNonNull[value.buffer];
  if (!known.exists())
    known =
        truthOf(makeUnknown(originHere(Reason::UnknownPointer, "whether it is null"), {}, {0, 1}));
  return known;
}

Value Arithmetic::binary(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                         clang::QualType type, const clang::Expr &at) {
  if ((mayBeNumber(left) || mayBeNumber(right)) && elementTypeOf(type).isNull())
    if (Value operands[] = {left, right}; takeForNumbers(operands))
      return binary(op, operands[0], operands[1], type, at);
  const bool isComparison = clang::BinaryOperator::isComparisonOp(op);
  Value result;
  if (!elementTypeOf(type).isNull() || (!type.isNull() && type->isNullPtrType())) {
    result = pointerArithmetic(op, left, right, type);
  } else if (isSharedAddress(left) && isInteger(type) && right.is(Kind::Integer) &&
             clang::BinaryOperator::isAdditiveOp(op)) {
    result = pointerArithmetic(op, left, right, context.getPointerType(context.CharTy));
  } else if (left.is(Kind::Integer) && right.is(Kind::Integer)) {
    result = integerArithmetic(op, left, right, type, at);
    machine.work += !isComparison && result.number.has(trait::Loaded);
  } else if (isExact(left) && isExact(right)) {
    result = realArithmetic(op, left, right, at);
  } else {
    machine.work += !isComparison;
    const Expr dependency = jointDependency(left.number, right.number);
    const Origin *origin = jointOrigin(left, right, Reason::NotModelled);
    const Rounded *first =
        machine.roundsReals && left.is(Kind::Integer) ? wholeReal(left.number) : left.rounded;
    const bool areRounded = first && right.rounded;
    if (isComparison) {
      const std::optional<Expr> known =
          areRounded ? compareReals(op, *first, *right.rounded) : std::nullopt;
      result = Value::integer(known ? *known : truthOf(makeUnknown(origin, {dependency}, {0, 1})));
    } else {
      result = Value::opaque(origin, dependency);
      result.rounded = areRounded ? combineReals(op, *first, *right.rounded) : nullptr;
    }
  }
  result.marks = marksAfter(op, left, right);
  if (op == clang::BO_Shr && left.marks.ballot >= 0 && right.asInteger().is(32))
    effects.noteUpperVotes(left.marks.ballot);
  const bool multiplies = op == clang::BO_Mul || (op == clang::BO_Shl && !machine.onDevice);
  if (multiplies && isInteger(type) && context.getIntWidth(type) == 32)
    result.marks.narrowedAt = &at;
  else if (op == clang::BO_Mul && result.is(Kind::Integer) && isInteger(type))
    effects.noteWideProduct(result);
  return result;
}

Marks Arithmetic::marksAfter(clang::BinaryOperatorKind op, const Value &left, const Value &right) {
  if (clang::BinaryOperator::isComparisonOp(op))
    return {.fromArgument = left.marks.fromArgument || right.marks.fromArgument};
  Marks subtracted = right.marks;
  if (op == clang::BO_Sub)
    subtracted.clockSign = static_cast<int8_t>(-subtracted.clockSign);
  Marks marks = jointMarks(left.marks, subtracted);
  if (!clang::BinaryOperator::isBitwiseOp(op))
    marks.ballot = -1;
  if (clang::BinaryOperator::isAdditiveOp(op) && left.marks.holdsClock() &&
      subtracted.holdsClock() && left.marks.clockSign != subtracted.clockSign &&
      left.marks.clockRead != subtracted.clockRead) {
    const auto [start, end] = std::minmax(left.marks.clockRead, subtracted.clockRead);
    effects.noteInterval(start, end);
    marks.clockRead = -1;
    marks.clockSign = 1;
  }
  return marks;
}

Value Arithmetic::integerArithmetic(clang::BinaryOperatorKind op, const Value &left,
                                    const Value &right, clang::QualType type,
                                    const clang::Expr &at) {
  const unsigned bits = isInteger(type) ? std::max(context.getIntWidth(type), 32U) : 64;
  const bool isUnsigned = isInteger(type) && type->isUnsignedIntegerOrEnumerationType() &&
                          context.getIntWidth(type) >= 32;
  Expr a = left.number;
  Expr b = right.number;
  const Step step = stepOf(op, b);
  if (isUnsigned && clang::BinaryOperator::isRelationalOp(op))
    for (const Expr side : {a, b})
      if (!side.has(trait::Varying) && !side.isConstant() && side.range().low < 0)
        effects.noteUnsignedSize(side);
  if (!isUnsigned && clang::BinaryOperator::isComparisonOp(op) &&
      b.is(op == clang::BO_LT || op == clang::BO_GE ? 0 : -1))
    effects.noteSignTest(a, at);
  if (op == clang::BO_LT || op == clang::BO_GE)
    effects.noteComparison(left, right, at);
  else if (op == clang::BO_GT || op == clang::BO_LE)
    effects.noteComparison(right, left, at);
  if (clang::BinaryOperator::isComparisonOp(op))
    return Value::integer(compareIn(bits, isUnsigned, op, a, b));
  if (const std::optional<Expr> high =
          bits >= 64 && machine.onDevice ? ofHighBits(op, a, b, isUnsigned) : std::nullopt)
    return derived(Step::Other, *high, left, right);
  const auto dividend = [&](Expr value) { return isUnsigned ? asUnsigned(value, bits) : value; };
  const std::optional<Quotient> quotient =
      op == clang::BO_Shr ? quotientByShift(a, b) : std::nullopt;
  if (step == Step::Divide || op == clang::BO_Rem)
    a = dividend(quotient ? quotient->dividend : a);

  Expr number = quotient ? a / quotient->divisor : wrapConstant(apply(op, a, b), bits, isUnsigned);
  if (op == clang::BO_Sub && number.has(trait::Varying))
    number = remainderAfter(a, b).value_or(number);
  if (op == clang::BO_Or && !number.has(trait::Varying))
    number = smearedDown(number, bits, [&](Expr value, unsigned by) {
               return dividend(value) >> int64_t{by};
             }).value_or(number);
  // A shift divides or multiplies by a power of two, and a low mask takes a remainder.
  Value operand = right;
  if (clang::BinaryOperator::isShiftOp(op) || (op == clang::BO_And && step == Step::Remainder))
    operand = Value::integer(op == clang::BO_And ? b + 1 : Expr(1) << b);
  const auto isHashFactor = [](Expr factor) {
    return std::abs(factor.constant().value_or(0)) >= HashMultiplier;
  };
  if (bits == 32 && (overflowsInBlock(number, isUnsigned) ||
                     (step == Step::Multiply && number.has(trait::Varying) &&
                      (isHashFactor(a) || isHashFactor(operand.number)))))
    number = makeUnknown(originHere(Reason::Wraps), {number}, valuesOf(context, type));

  // A mask that clears the low bits takes the remainder off.
  if (const Expr rest = op == clang::BO_And ? a - number : 0;
      rest.op() == Op::Remainder && rest.operand(0) == a) {
    const Value piece = Value::integer(rest.operand(1));
    effects.noteRemainder(left, piece, derived(Step::Remainder, rest, left, piece));
  }
  Value result = derived(step, number, left, operand);
  if (result.derivation) {
    auto *derivation = const_cast<Derivation *>(result.derivation);
    derivation->isWide = bits == 64;
    if (step == Step::Divide)
      derivation->place = machine.siteOf(at.getSourceRange())->place;
  }
  if (op == clang::BO_Shl && bits == 32 && a.isConstant())
    effects.noteNarrowShift(b, at);
  if (step == Step::Remainder)
    effects.noteRemainder(left, operand, result);
  else if (step == Step::Divide)
    effects.noteQuotient(a, operand.number, result, at);
  return result;
}

Value Arithmetic::realArithmetic(clang::BinaryOperatorKind op, const Value &left,
                                 const Value &right, const clang::Expr &at) {
  const Expr a = left.number * denominatorOf(right);
  const Expr b = right.number * denominatorOf(left);
  const Expr common = denominatorOf(left) * denominatorOf(right);
  if (clang::BinaryOperator::isComparisonOp(op))
    return Value::integer(compare(op, a, b, false));
  Value result;
  if (clang::BinaryOperator::isAdditiveOp(op))
    result = Value::real(apply(op, a, b), common);
  else if (op == clang::BO_Mul)
    result = Value::real(left.number * right.number, common);
  else if (op == clang::BO_Div && !b.is(0) && b.range().high > 0)
    result = Value::real(a, b);
  else
    result =
        Value::opaque(originHere(Reason::RealNumber), jointDependency(left.number, right.number));
  // A real that is not divided last is in lowest terms; a quotient keeps its operands as written.
  if (result.is(Kind::Real) && op != clang::BO_Div && result.denominator.isConstant())
    if (const std::optional<Expr> whole = exactQuotient(result.number, result.denominator))
      result = Value::real(*whole, 1);
  if (result.is(Kind::Real)) {
    // Until it is rounded, a real only remembers its operands and where it was divided.
    Derivation step{Step::Other, result.number, left.derivation, right.derivation};
    step.place = left.derivation ? left.derivation->place : nullptr;
    if (op == clang::BO_Div)
      step.place = machine.siteOf(at.getSourceRange())->place;
    result.derivation = Arena::keep(step);
  }
  return result;
}

Value Arithmetic::roundReal(const Value &real, Step direction) const {
  const Expr denominator = denominatorOf(real);
  if (denominator.is(1)) {
    Value whole = real;
    whole.kind = Kind::Integer;
    whole.denominator = {};
    return whole;
  }
  Expr bias = 0;
  if (direction != Step::Divide)
    bias = direction == Step::DivideUp ? denominator - 1 : denominator / 2;
  Value dividend = Value::integer(real.number);
  const Derivation *operand = real.derivation ? real.derivation->left : nullptr;
  if (operand && operand->value == real.number)
    dividend.derivation = operand;
  Value result =
      derived(direction, (real.number + bias) / denominator, dividend, Value::integer(denominator));
  if (result.derivation && real.derivation)
    const_cast<Derivation *>(result.derivation)->place = real.derivation->place;
  result.marks = real.marks;
  return result;
}

Expr Arithmetic::isNonNullPointer(const Value &pointer) {
  // Whether a pointer is null does not depend on the offsets that were added to it.
  return truth(!machine.onDevice && pointer.is(Kind::Opaque) ? Value::opaque(pointer.origin)
                                                             : pointer);
}

Value Arithmetic::pointerArithmetic(clang::BinaryOperatorKind op, const Value &left,
                                    const Value &right, clang::QualType type) {
  const clang::QualType element = elementTypeOf(type);
  if (right.is(Kind::Integer) && clang::BinaryOperator::isAdditiveOp(op))
    return memory.advance(left, op == clang::BO_Add ? right : Value::integer(-right.number),
                          element);
  if (clang::BinaryOperator::isEqualityOp(op) && (left.isNull() || right.isNull())) {
    const Expr nonNull = isNonNullPointer(left.isNull() ? right : left);
    return Value::integer(op == clang::BO_NE ? nonNull : !nonNull);
  }
  const auto combine = [&](Expr a, Expr b, int64_t unit) {
    return Value::integer(op == clang::BO_Sub ? (a - b) / unit : compare(op, a, b, false));
  };
  if (left.pointsIntoBuffer() && left.buffer == right.buffer)
    return combine(left.number, right.number, sizeOf(context, element).value_or(0));
  if (left.is(Kind::Address) && right.is(Kind::Address) && left.location->isElement() &&
      right.location->isElement() && left.location->cell == right.location->cell)
    return combine(left.location->key.index, right.location->key.index, 1);
  if (op == clang::BO_Add)
    return memory.advance(left, right, element);
  // The end of what a library kept of an array, less its start.
  if (op == clang::BO_Sub && left.pointsIntoBuffer() && left.buffer->isCallers() &&
      left.number.is(0) && right.pointsIntoBuffer())
    return memory.fromData(context.getPointerDiffType(), originHere(Reason::UnknownPointer));
  return Value::opaque(jointOrigin(left, right, Reason::UnknownPointer),
                       jointDependency(left.number, right.number));
}

Value Arithmetic::convert(Value value, clang::QualType from, clang::QualType to,
                          const clang::Expr &at) {
  if (from == to)
    return value;
  const Rounded *rounded = std::exchange(value.rounded, nullptr);
  if (to.isNull() || to->isDependentType())
    return value;
  const Marks marks = value.marks;
  if (isSharedAddress(value) && isInteger(from)) {
    if (isInteger(to) && context.getIntWidth(to) >= 32)
      return value;
    value = Value::integer(value.asInteger());
  }
  if (mayBeNumber(value)) {
    if (isInteger(to) && context.getIntWidth(to) >= 32)
      return asNumber(value);
    if (machine.onDevice || !to->isRealFloatingType() || !takeForNumbers(value))
      value.derivation = nullptr;
  }
  if (to->isBooleanType()) {
    value = Value::integer(from->isPointerType() ? isNonNullPointer(value) : truth(value));
    value.marks.fromArgument = marks.fromArgument;
    return value;
  }
  if (to->isRealFloatingType()) {
    // A narrower type may round it past an integer.
    if (rounded && rounded->floor != rounded->ceiling &&
        context.getTypeSize(to) < context.getTypeSize(from))
      rounded = nullptr;
    if (machine.roundsReals && value.is(Kind::Integer) && isSmallAsReal(value.number))
      rounded = wholeReal(value.number);
    if (machine.onDevice || !isExact(value))
      value = Value::opaque(value.originOr(Reason::RealNumber), value.number);
    else if (value.is(Kind::Integer))
      value = {Kind::Real, value.number, 1,
               value.derivation && !value.number.isConstant() &&
                       to->isSpecificBuiltinType(clang::BuiltinType::Float)
                   ? withFlag(*value.derivation, &Derivation::isMadeFloat)
                   : value.derivation};
    value.rounded =
        context.getTypeSize(to) >= context.getTypeSize(context.FloatTy) ? rounded : nullptr;
  } else if (isInteger(to)) {
    const unsigned bits = context.getIntWidth(to);
    const Interval range = valuesOf(context, to);
    if (value.is(Kind::Real))
      value = roundReal(value, Step::Divide);
    if (rounded && bits >= 32) {
      value =
          Value::integer(range.low == 0 ? maximum(truncated(*rounded), 0) : truncated(*rounded));
    } else if (!value.is(Kind::Integer)) {
      const bool isAddress =
          value.is(Kind::Pointer) || (!machine.onDevice && from->isPointerType());
      value = Value::integer(makeUnknown(value.originOr(Reason::UnknownPointer),
                                         {isAddress ? Expr() : value.number}, range));
    } else if (value.number.isConstant()) {
      if (isInteger(from) && from->isUnsignedIntegerType() && context.getIntWidth(from) == 32)
        value.number = asUnsigned(value.number, 32);
      value.number = wrapConstant(value.number, bits, to->isUnsignedIntegerOrEnumerationType());
    } else if (bits < 32 ? isCut(value.number, bits, range)
                         : bits == 32 && overflowsInBlock(value.number, range.low == 0)) {
      value = Value::integer(makeUnknown(originHere(Reason::Wraps), {value.number}, range));
    } else if (bits == 32 && range.low < 0 && isBitPattern(value.number)) {
      value.number =
          select(value.number > range.high, value.number - (int64_t{1} << bits), value.number);
    } else if (bits == 64 && range.low < 0 && isInteger(from) && from->isUnsignedIntegerType() &&
               context.getIntWidth(from) == 32 && value.number.has(trait::Thread) &&
               value.number.constantPart() < 0) {
      value.number = asUnsigned(value.number, 32);
    }
  } else if (isExact(value)) {
    value = Value::opaque(originHere(Reason::UnknownPointer), value.number);
  }
  value.marks = marks;
  if (isInteger(from) && isInteger(to))
    effects.noteConversion(value, from, to, at);
  return value;
}

} // namespace dcu
