#include "analysis/frontend/evaluate/memory/Arguments.h"

#include "analysis/frontend/evaluate/memory/UntypedValues.h"
#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/LambdaCapture.h"
#include "llvm/ADT/Sequence.h"

namespace dcu {
namespace {

void collectFields(const clang::CXXRecordDecl &record, std::vector<Member> &members) {
  // An anonymous union mostly gives one value several names, of which the first is the usual one.
  if (!record.hasDefinition() || (record.isUnion() && !record.isAnonymousStructOrUnion()))
    return;
  for (const clang::CXXBaseSpecifier &base : record.bases())
    if (const clang::CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl())
      collectFields(*inherited, members);
  for (const clang::FieldDecl *field : record.fields()) {
    std::string name = nameOf(*field).str();
    if (record.isLambda() && field->getFieldIndex() < record.capture_size()) {
      const clang::LambdaCapture *capture = record.getCapture(field->getFieldIndex());
      name = capture->capturesVariable() ? nameOf(*capture->getCapturedVar()) : "this";
    }
    members.push_back({{field}, field->getType(), std::move(name)});
    if (record.isUnion())
      break;
  }
}

int64_t pointeeBytes(const clang::ASTContext &context, clang::QualType type) {
  const clang::QualType element = elementTypeOf(type);
  return element.isNull() || element->isVoidType() ? 0 : sizeOf(context, element).value_or(0);
}

/// How many of its elements an array has among its members.
int64_t passedLength(const clang::ASTContext &context, const clang::ConstantArrayType &array) {
  int64_t length = std::min<int64_t>(array.getSExtSize(), Budget::of(Limit::PassedElements));
  // Each further rank would multiply them.
  if (const clang::ConstantArrayType *row = context.getAsConstantArrayType(array.getElementType()))
    length = std::min<int64_t>(
        length,
        std::max<int64_t>(1, Budget::of(Limit::TrackedElements) /
                                 std::max<int64_t>(context.getConstantArrayElementCount(row), 1)));
  if (length < array.getSExtSize())
    Budget::exhaust(Limit::PassedElements);
  return length;
}

} // namespace

std::vector<Member> membersOf(const clang::ASTContext &context, clang::QualType type) {
  std::vector<Member> members;
  if (const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl())
    collectFields(*record, members);
  if (const clang::ConstantArrayType *array = context.getAsConstantArrayType(type))
    for (const int64_t index : llvm::seq(passedLength(context, *array)))
      members.push_back({{nullptr, index}, array->getElementType(), std::to_string(index)});
  return members;
}

Argument toArgument(const clang::ASTContext &context, const Value &value, clang::QualType type,
                    std::string name, llvm::function_ref<Value(const Location &)> pointerTo) {
  if (mayBeNumber(value) && isInteger(type) && context.getIntWidth(type) >= 32)
    return toArgument(context, asNumber(value), type, std::move(name), pointerTo);
  if (value.is(Value::Kind::Integer) && type->isPointerType() && value.number.has(trait::Unknown))
    return toArgument(
        context, Value::opaque(symbolsIn(value.number, trait::Unknown).front().symbol()->origin),
        type, std::move(name), pointerTo);
  Argument argument{.name = std::move(name), .number = {value.number, value.derivation}};
  switch (value.kind) {
  case Value::Kind::Integer:
    argument.kind = Argument::Kind::Integer;
    argument.elementBytes = sizeOf(context, type).value_or(0);
    break;
  case Value::Kind::Real:
    if (value.number.isConstant() && value.denominator.isConstant()) {
      argument.kind = Argument::Kind::Real;
      argument.real = static_cast<double>(value.number.constantPart()) /
                      static_cast<double>(value.denominator.constantPart());
    }
    break;
  case Value::Kind::Address:
    return toArgument(context, pointerTo(*value.location), type, argument.name, pointerTo);
  case Value::Kind::Pointer:
    argument.kind = Argument::Kind::Pointer;
    argument.buffer = value.buffer;
    argument.isNull = value.nullIf;
    argument.elementBytes = pointeeBytes(context, type);
    break;
  case Value::Kind::Record:
    argument.kind = Argument::Kind::Record;
    for (const Member &member : membersOf(context, type))
      argument.fields.push_back(toArgument(context,
                                           memberOf(context, value, member.key, member.type),
                                           member.type, member.name, pointerTo));
    break;
  default:
    break;
  }
  if (argument.kind != Argument::Kind::Unknown)
    return argument;
  argument.origin = value.originOr(Reason::NotModelled);
  if (type->isPointerType() && !type->isFunctionPointerType()) {
    const int64_t bytes = pointeeBytes(context, type);
    argument.kind = Argument::Kind::Pointer;
    argument.number = {0};
    argument.buffer = Arena::keep(Buffer{.name = argument.name,
                                         .elementBytes = bytes,
                                         .origin = std::exchange(argument.origin, nullptr)});
    argument.elementBytes = bytes;
  }
  return argument;
}

Quantity quantityOf(const Value &value) { return {value.asInteger(), value.derivation}; }

std::array<Quantity, 3> dimensionsOf(clang::ASTContext &context, const Value &dim3) {
  const auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get("dim3"));
  const auto *type = found.find_first<clang::TypeDecl>();
  const clang::RecordDecl *record =
      type ? context.getTypeDeclType(type)->getAsRecordDecl() : nullptr;
  if (dim3.is(Value::Kind::Integer) || !record)
    return {quantityOf(dim3), {1}, {1}};
  std::array<Quantity, 3> dimensions;
  for (const auto [side, field] : llvm::zip(dimensions, record->fields()))
    side = quantityOf(memberOf(context, dim3, {field}, field->getType()));
  if (mayBeNumber(dim3))
    dimensions[0] = quantityOf(dim3);
  return dimensions;
}

void fitToParameter(Argument &argument, const clang::ParmVarDecl &parameter) {
  const clang::ASTContext &context = parameter.getASTContext();
  const clang::QualType type = parameter.getType();
  argument.name = nameOf(parameter);
  if (argument.elementBytes == 0 && (type->isPointerType() || isInteger(type)))
    argument = toArgument(context, fromArgument(context, argument, type), type, argument.name,
                          [](const Location &) { return Value{}; });
}

Value fromArgument(const clang::ASTContext &context, const Argument &argument,
                   clang::QualType type) {
  const Reason reason =
      argument.kind == Argument::Kind::Real ? Reason::RealNumber : Reason::NotModelled;
  Supply unknown = Supply::unknown(
      argument.origin ? argument.origin : originHere(reason, argument.name), argument.number.value);
  unknown.fromArgument = true;
  Value value = freshValue(context, type, unknown);
  if (argument.kind == Argument::Kind::Integer && (isInteger(type) || type->isDependentType()))
    value = Value::integer(argument.number.value);
  if (argument.kind == Argument::Kind::Pointer && !type->isRecordType()) {
    value = Value::pointer(argument.buffer, argument.number.value);
    value.nullIf = argument.isNull;
  }
  if (argument.kind == Argument::Kind::Record) {
    Aggregate record{.supply = Scratch::keep(unknown)};
    for (const auto [member, field] : llvm::zip(membersOf(context, type), argument.fields))
      record.members.set(member.key, fromArgument(context, field, member.type));
    value = Value::record(record);
  }
  value.derivation = argument.number.derivation;
  value.marks.fromArgument = true;
  return value;
}

} // namespace dcu
