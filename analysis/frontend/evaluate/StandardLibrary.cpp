// Free functions of the C and C++ libraries that sizes, pointers and times pass through.

#include "analysis/frontend/evaluate/Evaluator.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

namespace dcu {
namespace {

using Kind = Value::Kind;
using Step = Derivation::Kind;

std::optional<double> asDouble(const Value &value) {
  if (!isExact(value) || !value.number.isConstant() ||
      (value.is(Kind::Real) && !value.denominator.isConstant()))
    return std::nullopt;
  return static_cast<double>(value.number.constantPart()) /
         static_cast<double>(value.is(Kind::Real) ? value.denominator.constantPart() : 1);
}

/// `sqrt`, `log2` or `pow` of constants, where the result is a whole number.
std::optional<int64_t> foldWhole(llvm::StringRef name, llvm::ArrayRef<Value> operands) {
  const std::optional<double> first = asDouble(operands.front());
  const std::optional<double> last = asDouble(operands.back());
  if (!first || !last)
    return std::nullopt;
  const double result = llvm::StringSwitch<double>(name)
                            .Case("sqrt", std::sqrt(*first))
                            .Case("log2", std::log2(*first))
                            .Default(std::pow(*first, *last));
  if (!(std::abs(result) < LargestInput * 1e3) || result != std::floor(result))
    return std::nullopt;
  return static_cast<int64_t>(result);
}

/// The result of `typeid(A) == typeid(B)` or of `!=`, by which templates choose a branch.
std::optional<bool> compareTypeIds(const clang::ASTContext &context, const Call &call) {
  const clang::OverloadedOperatorKind op =
      call.callee ? call.callee->getOverloadedOperator() : clang::OO_None;
  if (!call.self || (op != clang::OO_EqualEqual && op != clang::OO_ExclaimEqual))
    return std::nullopt;
  const auto *a = llvm::dyn_cast<clang::CXXTypeidExpr>(call.self->expr->IgnoreParenImpCasts());
  const auto *b =
      llvm::dyn_cast<clang::CXXTypeidExpr>(call.arguments.front().expr->IgnoreParenImpCasts());
  if (!a || !b || !a->isTypeOperand() || !b->isTypeOperand() || a->isValueDependent() ||
      b->isValueDependent())
    return std::nullopt;
  return context.hasSameType(a->getTypeOperand(context), b->getTypeOperand(context)) ==
         (op == clang::OO_EqualEqual);
}

bool isInChrono(const clang::DeclContext *scope) {
  for (; scope; scope = scope->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
      if (nameOf(*space) == "chrono")
        return true;
  return false;
}

} // namespace

std::optional<Value> Evaluator::callStandard(const Call &call) {
  llvm::StringRef name = call.name;
  name.consume_front("__builtin_");
  if (call.callee && isInChrono(call.callee->getDeclContext()))
    return callChrono(call);
  if (const std::optional<bool> same = compareTypeIds(context, call))
    return Value::integer(*same ? 1 : 0);
  if (call.self)
    return std::nullopt;
  if (call.arguments.empty()) {
    // `numeric_limits<int>::max()` and the like.
    clang::Expr::EvalResult result;
    if (call.callee && call.callee->isConstexpr() && isInteger(call.expr->getType()) &&
        !call.expr->isValueDependent() && call.expr->EvaluateAsInt(result, context))
      return resultOf(call, Value::constant(result.Val.getInt()));
    return std::nullopt;
  }

  const Call::Operand &first = call.arguments.front();
  if (call.arguments.size() == 1 &&
      isOneOf(name, {"move", "forward", "addressof", "__addressof", "as_const", "launder"}))
    return first.value;
  if (isOneOf(name, {"expect", "assume_aligned", "raw_pointer_cast", "device_pointer_cast",
                     "amdgcn_readfirstlane"}))
    return valueOf(first);
  if (name == "swap" && call.arguments.size() == 2 && first.byReference) {
    const Call::Operand &second = call.arguments.back();
    const Value kept = valueOf(first);
    store(first.value, valueOf(second), typeOf(*first.expr), *first.expr);
    store(second.value, kept, typeOf(*second.expr), *second.expr);
    return Value{};
  }
  if (name == "difftime" && call.arguments.size() == 2)
    return arithmetic(clang::BO_Sub, valueOf(first), valueOf(call.arguments.back()),
                      first.expr->getType(), *call.expr);
  if (isOneOf(name, {"make_pair", "make_tuple"}))
    return constructLibraryObject(call, call.expr->getType());
  if (name == "get" && call.callee && call.callee->isInStdNamespace() &&
      first.value.is(Kind::Address)) {
    const clang::TemplateArgumentList *arguments = call.callee->getTemplateSpecializationArgs();
    if (arguments && arguments->get(0).getKind() == clang::TemplateArgument::Integral &&
        className(first.expr->getType()) != "array") {
      const int64_t position = arguments->get(0).getAsIntegral().getExtValue();
      const clang::RecordDecl *record = first.expr->getType()->getAsRecordDecl();
      if (record && nameOf(*record) == "pair")
        return Value::address(
            first.value.location->field(*std::next(record->field_begin(), position)));
      return Value::address(first.value.location->element(position));
    }
  }
  if (const std::optional<Value> result = callMath(call))
    return resultOf(call, *result);
  return std::nullopt;
}

std::optional<Value> Evaluator::callMath(const Call &call) {
  llvm::StringRef name = call.name;
  name.consume_front("__builtin_");
  if (isOneOf(name, {"ceilf", "floorf", "roundf", "truncf", "sqrtf", "log2f", "powf", "fminf",
                     "fmaxf", "rintf", "lroundf", "ceill", "floorl"}))
    name = name.drop_back();
  const bool isMin = isOneOf(name, {"min", "umin", "llmin", "ullmin", "fmin"});
  const bool isMax = isOneOf(name, {"max", "umax", "llmax", "ullmax", "fmax"});
  const bool isProduct = isOneOf(name, {"__mul24", "__umul24", "__umulhi"});
  const bool isNearest = isOneOf(name, {"round", "lround", "llround", "rint", "nearbyint"});
  const bool isRounding = isNearest || isOneOf(name, {"ceil", "floor", "trunc"});
  const bool isAbsolute = isOneOf(name, {"abs", "labs", "llabs"});
  const bool isFoldable = isOneOf(name, {"sqrt", "log2", "pow"});
  size_t arity = isMin || isMax || isProduct || name == "pow" ? 2 : 1;
  arity = name == "clamp" ? 3 : arity;
  if (!(arity > 1 || isRounding || isAbsolute || isFoldable) || call.arguments.size() != arity)
    return std::nullopt;

  const clang::QualType type = call.expr->getType();
  llvm::SmallVector<Value, 3> operands;
  Expr dependency;
  for (const Call::Operand &argument : call.arguments) {
    Value operand = valueOf(argument);
    if (operand.is(Kind::Real) && operand.denominator.is(1))
      operand = roundReal(operand, Step::Divide);
    dependency = jointDependency(dependency, operand.number);
    operands.push_back(operand);
  }
  const auto typed = [&](const Value &value) {
    return convert(value, context.LongLongTy, type, *call.expr);
  };
  const Value &a = operands.front();
  const Value &b = operands.back();
  if (isRounding && isExact(a)) {
    const Step direction = name == "ceil" ? Step::DivideUp : Step::Divide;
    return typed(roundReal(a, isNearest ? Step::DivideToNearest : direction));
  }
  if (isFoldable) {
    if (const std::optional<int64_t> whole = foldWhole(name, operands))
      return typed(Value::integer(*whole));
    if (name == "pow" && asDouble(a) == 2 && b.is(Kind::Integer))
      return typed(Value::integer(Expr(1) << b.number));
  } else if (llvm::all_of(operands, [](const Value &v) { return v.is(Kind::Integer); })) {
    if (name == "__umulhi")
      return typed(derived(Step::Other, a.number * b.number >> 32, a, b));
    if (isProduct)
      return typed(derived(Step::Multiply, a.number * b.number, a, b));
    if (isAbsolute)
      return typed(derived(Step::Other, maximum(a.number, -a.number), a, {}));
    // An unsigned operand that wrapped is the larger one.
    const bool mayWrap = isInteger(type) && type->isUnsignedIntegerType() && arity == 2 &&
                         a.number.has(trait::Varying) + b.number.has(trait::Varying) > 0;
    const Expr swapped = mayWrap ? !equal(a.number < 0, b.number < 0) : Expr(0);
    const Expr least = minimum(a.number, b.number);
    const Expr most = maximum(a.number, b.number);
    Expr number = isMin ? select(swapped, most, least) : select(swapped, least, most);
    if (arity == 3)
      number = minimum(maximum(a.number, operands[1].number), b.number);
    return typed(derived(Step::Clamp, number, a, b));
  }
  ++work;
  Value result = freshValue(context, type, {.dependency = dependency});
  result.marks.fromArgument = a.marks.fromArgument || b.marks.fromArgument;
  return result;
}

std::optional<Value> Evaluator::callChrono(const Call &call) {
  if (call.name == "now")
    return callModelled(call);
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  if (op == clang::OO_Equal)
    return std::nullopt;
  llvm::SmallVector<Value, 2> operands;
  if (call.self)
    operands.push_back(valueOf(*call.self));
  for (const Call::Operand &argument : call.arguments)
    operands.push_back(valueOf(argument));

  Value result =
      unknownOf(isInteger(call.expr->getType()) ? call.expr->getType() : clang::QualType());
  const bool subtracts = op == clang::OO_Minus || op == clang::OO_MinusEqual;
  if (operands.size() == 2)
    result.marks = marksAfter(subtracts ? clang::BO_Sub : clang::BO_Add, operands[0], operands[1]);
  else if (operands.size() == 1)
    result.marks = operands.front().marks;
  if (call.self && call.self->isWritable && call.expr->isGLValue())
    store(call.self->value, result, {}, *call.expr);
  return resultOf(call, result);
}

} // namespace dcu
