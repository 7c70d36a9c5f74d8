#include "analysis/frontend/evaluate/models/StandardLibrary.h"

#include "analysis/frontend/evaluate/interpreter/Rounding.h"
#include "analysis/frontend/evaluate/source/LibraryNames.h"

#include <cmath>

namespace dcu {
namespace {

using Kind = Value::Kind;

using Step = Derivation::Kind;

enum class Math { Up, Down, Nearest, Sqrt, Log2, Abs, Pow, Min, Max, Product, HighProduct, Clamp };

const Math *mathNamed(llvm::StringRef name) {
  static const NameTable<Math> Functions{
      {"{,std::,__builtin_}ceil{,f,l}", Math::Up},
      {"{,std::,__builtin_}{floor,trunc}{,f,l}", Math::Down},
      {"{,std::,__builtin_}{round,lround,llround,rint,nearbyint}{,f}", Math::Nearest},
      {"{,std::,__builtin_}sqrt{,f}", Math::Sqrt},
      {"{,std::,__builtin_}log2{,f}", Math::Log2},
      {"{,std::,cuda::std::,__builtin_}{,l,ll}abs", Math::Abs},
      {"{,std::,__builtin_}pow{,f}", Math::Pow},
      {"{,u,ll,ull}min {std,cuda::std,thrust}::min {,std::,__builtin_}fmin{,f}", Math::Min},
      {"{,u,ll,ull}max {std,cuda::std,thrust}::max {,std::,__builtin_}fmax{,f}", Math::Max},
      {"__{,u}mul24", Math::Product},
      {"__umulhi", Math::HighProduct},
      {"{std,cuda::std}::clamp", Math::Clamp}};
  return Functions.find(name);
}

size_t arityOf(Math math) {
  if (math == Math::Clamp)
    return 3;
  return math >= Math::Pow ? 2 : 1;
}

std::optional<double> asDouble(const Value &value) {
  if (!isExact(value) || !value.number.isConstant() ||
      (value.is(Kind::Real) && !value.denominator.isConstant()))
    return std::nullopt;
  return static_cast<double>(value.number.constantPart()) /
         static_cast<double>(value.is(Kind::Real) ? value.denominator.constantPart() : 1);
}

/// An unsigned operand that wrapped is the larger one. A size is taken not to have.
Expr extremeOf(bool isLeast, Expr a, Expr b, clang::QualType type) {
  const bool isUnsigned = isInteger(type) && type->isUnsignedIntegerType();
  const bool varies = a.has(trait::Varying) || b.has(trait::Varying);
  const auto hasWrapped = [](Expr one) { return one.constant().value_or(0) < 0; };
  if (isUnsigned && !varies && hasWrapped(a) != hasWrapped(b))
    return isLeast == hasWrapped(a) ? b : a;
  const Expr swapped = isUnsigned && varies && std::min(a.usualRange().low, b.usualRange().low) < 0
                           ? !equal(a < 0, b < 0)
                           : Expr(0);
  return isLeast ? select(swapped, maximum(a, b), minimum(a, b))
                 : select(swapped, minimum(a, b), maximum(a, b));
}

/// `sqrt`, `log2` or `pow` of constants, where the result is a whole number.
std::optional<int64_t> foldWhole(Math math, llvm::ArrayRef<Value> operands) {
  const std::optional<double> first = asDouble(operands.front());
  const std::optional<double> last = asDouble(operands.back());
  if (!first || !last)
    return std::nullopt;
  const double result = math == Math::Pow    ? std::pow(*first, *last)
                        : math == Math::Sqrt ? std::sqrt(*first)
                                             : std::log2(*first);
  if (!(std::abs(result) < LargestInput * 1e3) || result != std::floor(result))
    return std::nullopt;
  return static_cast<int64_t>(result);
}

/// `fminf(n - start, 64)`: rounding changes no integer that can be the result, but for one far
/// below zero. The device keeps no reals, so each operand has its integer only as what it depends
/// on.
std::optional<Expr> smallerInteger(const Call &call, llvm::ArrayRef<Value> operands) {
  constexpr int64_t LargestExact = int64_t{1} << 24;
  Expr least;
  for (const auto [argument, value] : llvm::zip(call.arguments, operands)) {
    const auto *conversion = llvm::dyn_cast<clang::CastExpr>(argument.expr->IgnoreParens());
    if (!conversion || conversion->getCastKind() != clang::CK_IntegralToFloating ||
        !value.number.exists() || value.number.has(trait::Unknown))
      return std::nullopt;
    Expr number = value.number;
    if (conversion->getSubExpr()->getType()->isUnsignedIntegerType())
      number = select(number < 0, LargestExact + 1, number);
    least = least.exists() ? minimum(least, number) : number;
  }
  return least.range().high <= LargestExact ? std::optional(least) : std::nullopt;
}

/// Null unless the function rounds, or picks one of its two arguments.
const Rounded *roundedResult(Math math, llvm::StringRef name, const Rounded &first,
                             const Rounded &last) {
  const auto whole = [&](Expr integer) {
    return Scratch::keep(Rounded{integer, integer, first.isNumber});
  };
  if (math == Math::Up)
    return whole(first.ceiling);
  if (math == Math::Down)
    return whole(name.contains("trunc") ? truncated(first) : first.floor);
  // The standard library's `min` may hand a NaN on.
  if ((math == Math::Min || math == Math::Max) && name.contains("fm"))
    return extremeOf(math == Math::Min, first, last);
  return nullptr;
}

bool isInChrono(const clang::DeclContext *scope) {
  for (; scope; scope = scope->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
      if (nameOf(*space) == "chrono")
        return true;
  return false;
}

} // namespace

Value dim3Of(clang::QualType type, llvm::ArrayRef<Value> sizes) {
  if (sizes.size() == 1 && sizes.front().is(Kind::Record))
    return sizes.front();
  Aggregate dim3;
  for (const clang::FieldDecl *field : type->getAsRecordDecl()->fields()) {
    const size_t axis = dim3.members.size();
    dim3.members.set(Key{field}, axis < sizes.size() ? sizes[axis] : Value::integer(1));
  }
  return Value::record(dim3);
}

StandardLibrary::Result StandardLibrary::call(const Call &call) {
  static const NameTable<Result (StandardLibrary::*)(const Call &)> Models{
      {"{std,cuda::std}::{move,forward,addressof,__addressof,as_const,launder} "
       "__builtin_{addressof,launder}",
       &StandardLibrary::passReference},
      {"__builtin_{expect,assume_aligned} std::assume_aligned "
       "thrust::{raw,device}_pointer_cast",
       &StandardLibrary::passValue},
      {"__builtin_assume __assume", &StandardLibrary::assume},
      {"{std,cuda::std,thrust}::swap", &StandardLibrary::swap},
      {"difftime", &StandardLibrary::subtract},
      {"{,std::}{div,ldiv,lldiv}", &StandardLibrary::divide},
      {"{std,cuda::std}::exchange", &StandardLibrary::exchange},
      {"{std,cuda::std}::invoke", &StandardLibrary::invoke},
      {"{std,cuda::std}::{size,ssize,data,begin,end}", &StandardLibrary::askArray},
      {"std::type_info::operator{==,!=}", &StandardLibrary::compareTypeIds}};
  if (call.callee && isInChrono(call.callee->getDeclContext()))
    return callChrono(call);
  if (call.self && call.callee && isArrayClass(call.qualifiedName.rsplit("::").first))
    return callArray(call);
  if (call.arguments.empty())
    return callConstant(call);
  if (const auto *model = Models.find(call.qualifiedName))
    return (this->**model)(call);
  if (const Result result = tuples.call(call))
    return result;
  if (const Result result = extremeOfList(call))
    return result;
  const Result result = callMath(call);
  return result ? Result(memory.resultOf(call, *result)) : std::nullopt;
}

StandardLibrary::Result StandardLibrary::construct(const Call &call, clang::QualType type) {
  static const NameSet Wrappers("std::{function,unique_ptr,shared_ptr} "
                                "std::chrono::{duration,time_point} thrust::device_ptr");
  const llvm::StringRef name = index.qualifiedNameOf(type);
  if (name != "dim3" && !Wrappers.contains(name))
    return tuples.construct(call, type);
  llvm::SmallVector<Value, 3> values;
  for (const Call::Operand &argument : call.arguments)
    values.push_back(memory.valueOf(argument));
  if (name != "dim3")
    return values.empty() ? Value{} : values.front();
  // A `uint3` has the same sides under fields of its own.
  if (const clang::RecordDecl *other =
          values.size() == 1 ? typeOf(*call.arguments.front().expr)->getAsRecordDecl() : nullptr;
      other && other != type->getAsRecordDecl() && !other->field_empty()) {
    const Value whole = values.pop_back_val();
    for (const clang::FieldDecl *side : other->fields())
      values.push_back(memberOf(context, whole, {side}, side->getType()));
  }
  return dim3Of(type, values);
}

/// `numeric_limits<int>::max()` and the like.
StandardLibrary::Result StandardLibrary::callConstant(const Call &call) {
  static const NameSet Numbers("{std,cuda::std}::integral_constant");
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (const auto *number =
          method && !llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method)
              ? llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(method->getParent())
              : nullptr;
      number && Numbers.contains(index.qualifiedNameOf(*number)))
    return Value::constant(number->getTemplateArgs()[1].getAsIntegral());
  clang::Expr::EvalResult result;
  if (!call.self && call.callee && call.callee->isConstexpr() && isInteger(call.expr->getType()) &&
      !call.expr->isValueDependent() && call.expr->EvaluateAsInt(result, context))
    return memory.resultOf(call, Value::constant(result.Val.getInt()));
  return std::nullopt;
}

StandardLibrary::Result StandardLibrary::passReference(const Call &call) {
  return call.arguments.size() == 1 ? Result(call.arguments.front().value) : std::nullopt;
}

StandardLibrary::Result StandardLibrary::passValue(const Call &call) { return argument(call, 0); }

StandardLibrary::Result StandardLibrary::assume(const Call &call) {
  state.path = state.path && arithmetic.truth(argument(call, 0));
  machine.countJump(/*forGood=*/true);
  return Value{};
}

StandardLibrary::Result StandardLibrary::swap(const Call &call) {
  const Call::Operand &first = call.arguments.front();
  const Call::Operand &second = call.arguments.back();
  if (call.arguments.size() != 2 || !first.byReference)
    return std::nullopt;
  const Value kept = memory.valueOf(first);
  memory.store(first.value, memory.valueOf(second), typeOf(*first.expr), *first.expr);
  memory.store(second.value, kept, typeOf(*second.expr), *second.expr);
  return Value{};
}

StandardLibrary::Result StandardLibrary::subtract(const Call &call) {
  return arithmetic.binary(clang::BO_Sub, argument(call, 0), argument(call, 1),
                           call.arguments.front().expr->getType(), *call.expr);
}

StandardLibrary::Result StandardLibrary::divide(const Call &call) {
  const clang::RecordDecl *record = call.expr->getType()->getAsRecordDecl();
  if (!record || call.arguments.size() != 2)
    return std::nullopt;
  Aggregate parts;
  for (const clang::FieldDecl *field : record->fields())
    parts.members.set(Key{field},
                      arithmetic.binary(nameOf(*field) == "quot" ? clang::BO_Div : clang::BO_Rem,
                                        argument(call, 0), argument(call, 1), field->getType(),
                                        *call.expr));
  return Value::record(parts);
}

StandardLibrary::Result StandardLibrary::exchange(const Call &call) {
  const Call::Operand &variable = call.arguments.front();
  const clang::QualType type = typeOf(*variable.expr);
  if (call.arguments.size() != 2 || !variable.byReference || !type->isScalarType())
    return std::nullopt;
  const clang::QualType given = typeOf(*call.arguments.back().expr);
  const Value before = memory.valueOf(variable);
  memory.store(variable.value,
               given->isNullPtrType()
                   ? Value::pointer(nullptr)
                   : arithmetic.convert(argument(call, 1), given, type, *call.expr),
               type, *variable.expr);
  return before;
}

StandardLibrary::Result StandardLibrary::invoke(const Call &call) {
  Call inner{.expr = call.expr};
  llvm::append_range(inner.arguments, llvm::drop_begin(call.arguments));
  return machine.callBack(argument(call, 0), inner);
}

StandardLibrary::Result StandardLibrary::askArray(const Call &call) {
  const clang::ConstantArrayType *array =
      context.getAsConstantArrayType(call.arguments.front().expr->getType());
  if (!array)
    return std::nullopt;
  if (call.name.ends_with("size"))
    return Value::integer(array->getSExtSize());
  return memory.advance(argument(call, 0),
                        Value::integer(call.name == "end" ? array->getSExtSize() : 0),
                        array->getElementType());
}

StandardLibrary::Result StandardLibrary::extremeOfList(const Call &call) {
  static const NameSet Extremes("{std,cuda::std}::{min,max}");
  if (call.arguments.size() != 1 || !Extremes.contains(call.qualifiedName))
    return std::nullopt;
  const Value list = argument(call, 0);
  if (!list.is(Kind::Record) || !list.aggregate->supply ||
      list.aggregate->supply->kind != Supply::Kind::Zero)
    return std::nullopt;
  Result extreme;
  for (const Value &item : llvm::make_second_range(list.aggregate->members)) {
    if (!item.is(Kind::Integer) || item.number.has(trait::Varying))
      return std::nullopt;
    extreme = extreme ? arithmetic.derived(Step::Clamp,
                                           extremeOf(call.name == "min", extreme->number,
                                                     item.number, call.expr->getType()),
                                           *extreme, item)
                      : item;
  }
  return extreme;
}

StandardLibrary::Result StandardLibrary::callArray(const Call &call) {
  const clang::RecordDecl &record = *llvm::cast<clang::CXXMethodDecl>(call.callee)->getParent();
  const clang::FieldDecl *elements = record.field_empty() ? nullptr : *record.field_begin();
  const clang::ConstantArrayType *array =
      elements ? context.getAsConstantArrayType(elements->getType()) : nullptr;
  if (!array)
    return std::nullopt;
  if (call.name == "size")
    return Value::integer(array->getSExtSize());
  const Value first = memory.decay(memory.fieldAddress(call.self->value, *elements, *call.expr),
                                   elements->getType());
  if (call.callee->getOverloadedOperator() == clang::OO_Subscript || call.name == "at")
    return memory.advance(first, argument(call, 0), array->getElementType());
  if (isOneOf(call.name, {"data", "begin", "end"}))
    return memory.advance(first, Value::integer(call.name == "end" ? array->getSExtSize() : 0),
                          array->getElementType());
  return std::nullopt;
}

/// Templates choose a branch by `typeid(A) == typeid(B)`.
StandardLibrary::Result StandardLibrary::compareTypeIds(const Call &call) {
  const auto *a = call.self
                      ? llvm::dyn_cast<clang::CXXTypeidExpr>(call.self->expr->IgnoreParenImpCasts())
                      : nullptr;
  const auto *b =
      llvm::dyn_cast<clang::CXXTypeidExpr>(call.arguments.front().expr->IgnoreParenImpCasts());
  if (!a || !b || !a->isTypeOperand() || !b->isTypeOperand() || a->isValueDependent() ||
      b->isValueDependent())
    return std::nullopt;
  const bool isSame = context.hasSameType(a->getTypeOperand(context), b->getTypeOperand(context));
  return Value::integer(
      isSame == (call.callee->getOverloadedOperator() == clang::OO_EqualEqual) ? 1 : 0);
}

std::optional<Value> StandardLibrary::callMath(const Call &call) {
  const Math *found = mathNamed(call.qualifiedName);
  if (!found || call.arguments.size() != arityOf(*found))
    return std::nullopt;
  const Math math = *found;

  const clang::QualType type = call.expr->getType();
  llvm::SmallVector<Value, 3> operands;
  Expr dependency;
  for (const Call::Operand &argument : call.arguments) {
    Value operand = memory.valueOf(argument);
    if (operand.is(Kind::Real) && operand.denominator.is(1))
      operand = arithmetic.roundReal(operand, Step::Divide);
    dependency = jointDependency(dependency, operand.number);
    operands.push_back(operand);
  }
  if (math == Math::Min || math == Math::Max)
    arithmetic.takeForNumbers(operands);
  if (const std::optional<Expr> least =
          math == Math::Min && machine.onDevice ? smallerInteger(call, operands) : std::nullopt) {
    Value real = Value::real(*least, 1);
    real.marks = jointMarks(operands.front().marks, operands.back().marks);
    return real;
  }
  const auto typed = [&](const Value &value) {
    return arithmetic.convert(value, context.LongLongTy, type, *call.expr);
  };
  const Value &a = operands.front();
  const Value &b = operands.back();
  if (math <= Math::Nearest && isExact(a)) {
    if (math == Math::Up && a.is(Kind::Integer) && a.derivation &&
        a.derivation->kind == Step::Divide)
      operands.front().derivation = withFlag(*a.derivation, &Derivation::isMeantUp);
    const Step direction = math == Math::Up ? Step::DivideUp : Step::Divide;
    return typed(
        arithmetic.roundReal(a, math == Math::Nearest ? Step::DivideToNearest : direction));
  }
  if (math == Math::Sqrt || math == Math::Log2 || math == Math::Pow) {
    if (const std::optional<int64_t> whole = foldWhole(math, operands))
      return typed(Value::integer(*whole));
    if (math == Math::Pow && asDouble(a) == 2 && b.is(Kind::Integer))
      return typed(Value::integer(Expr(1) << b.number));
  } else if (math > Math::Nearest &&
             llvm::all_of(operands, [](const Value &v) { return v.is(Kind::Integer); })) {
    if (math == Math::HighProduct)
      return typed(arithmetic.derived(Step::Other, a.number * b.number >> 32, a, b));
    if (math == Math::Product) {
      Value product = typed(arithmetic.derived(Step::Multiply, a.number * b.number, a, b));
      // That sizes leave room in 24 bits is assumed, as it is for 32.
      const int64_t end = int64_t{1} << (call.name == "__umul24" ? 24 : 23);
      for (const Expr factor : {a.number, b.number})
        if (!factor.has(trait::Input | trait::Unreadable) && !state.path.has(trait::Input) &&
            factor.range().high < LargestInput)
          product.marks.fits = jointFit(product.marks.fits, factor < end);
      return product;
    }
    if (math == Math::Abs)
      return typed(arithmetic.derived(Step::Other, maximum(a.number, -a.number), a, {}));
    const Expr number =
        math == Math::Clamp
            ? extremeOf(/*isLeast=*/true,
                        extremeOf(/*isLeast=*/false, a.number, operands[1].number, type), b.number,
                        type)
            : extremeOf(math == Math::Min, a.number, b.number, type);
    return typed(arithmetic.derived(Step::Clamp, number, a, b));
  }
  ++machine.work;
  Value result =
      freshValue(context, type, Supply::unknown(jointOrigin(a, b, Reason::RealNumber), dependency));
  result.marks.fromArgument = a.marks.fromArgument || b.marks.fromArgument;
  if (machine.roundsReals && type->isRealFloatingType() && a.is(Kind::Opaque) && b.is(Kind::Opaque))
    result.rounded =
        roundedResult(math, call.name, *withNeighbours(a).rounded, *withNeighbours(b).rounded);
  return result;
}

std::optional<Value> StandardLibrary::callChrono(const Call &call) {
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  // A clock is read on the timeline, which only the host has.
  if (op == clang::OO_Equal || call.name == "now")
    return std::nullopt;
  llvm::SmallVector<Value, 2> operands;
  if (call.self)
    operands.push_back(memory.valueOf(*call.self));
  for (const Call::Operand &argument : call.arguments)
    operands.push_back(memory.valueOf(argument));

  Value result = machine.unknownOf(
      isInteger(call.expr->getType()) ? call.expr->getType() : clang::QualType(), originOf(call));
  const bool subtracts = op == clang::OO_Minus || op == clang::OO_MinusEqual;
  if (operands.size() == 2)
    result.marks =
        arithmetic.marksAfter(subtracts ? clang::BO_Sub : clang::BO_Add, operands[0], operands[1]);
  else if (operands.size() == 1)
    result.marks = operands.front().marks;
  if (call.self && call.self->isWritable && call.expr->isGLValue())
    memory.store(call.self->value, result, {}, *call.expr);
  return memory.resultOf(call, result);
}

} // namespace dcu
