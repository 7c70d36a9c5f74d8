// The C library on the host: clocks, the program's input, and allocation.

#include "analysis/frontend/evaluate/HostEvaluator.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

} // namespace

std::optional<Value> HostEvaluator::callModelled(const Call &call) {
  if (const llvm::StringRef name = runtimeName(call.name); !name.empty() && !call.self)
    return callRuntime(call, name);
  if (isClockFunction(call.name) && !call.self)
    return readClock(call);
  if (std::optional<Value> result = callInput(call))
    return result;
  return callHostAllocator(call);
}

Value HostEvaluator::readClock(const Call &call) {
  const Marks marks{.clockRead = static_cast<int>(timeline.events.size())};
  addEvent(HostEvent::Kind::ReadClock, call.expr);
  const auto reading = [&](clang::QualType type) {
    Value value = isInteger(type) ? unknownOf(type) : Value::opaque();
    value.marks = marks;
    return value;
  };
  for (const Call::Operand &operand : call.arguments) {
    const clang::QualType type = elementTypeOf(operand.expr->getType());
    if (!operand.isWritable || operand.value.isNull() || type.isNull())
      continue;
    const clang::RecordDecl *record = type->getAsRecordDecl();
    if (!record) {
      store(operand.value, reading(type), type, *operand.expr);
      continue;
    }
    for (const clang::FieldDecl *field : record->fields())
      store(fieldAddress(operand.value, *field, *operand.expr), reading(field->getType()),
            field->getType(), *operand.expr);
  }
  const bool returnsStatus = isOneOf(call.name, {"gettimeofday", "clock_gettime"});
  return returnsStatus ? Value::integer(0) : reading(call.expr->getType());
}

void HostEvaluator::fillFromFile(const Location &start) {
  const Location *whole = &start;
  while (whole->isElement())
    whole = whole->parent;
  state.write(context, *whole, freshValue(context, {}, {Origin::Kind::Input, whole->name.str()}));
}

std::optional<Value> HostEvaluator::callInput(const Call &call) {
  if (isOneOf(call.name, {"atoi", "atol", "atoll", "strtol", "strtoul", "strtoll", "strtoull",
                          "stoi", "stol", "stoul", "stoll", "stoull", "strlen", "ftell", "ftello",
                          "lseek", "file_size", "rand", "random"}))
    return Value::integer(makeInput({}));
  if (isOneOf(call.name, {"atof", "strtod", "strtof", "stod", "stof"}))
    return Value::real(makeInput({}), 1);
  if (isOneOf(call.name, {"fwrite", "write"}) && call.arguments.size() >= 3 &&
      isInteger(call.expr->getType()))
    return argument(call, 2);
  const bool isExtraction =
      call.callee && call.callee->getOverloadedOperator() == clang::OO_GreaterGreater;
  if (!isExtraction && !isOneOf(call.name, {"scanf", "fscanf", "sscanf", "fread", "read"}))
    return std::nullopt;
  for (const Call::Operand &operand : call.arguments) {
    const clang::QualType written = operand.expr->IgnoreParenCasts()->getType();
    const clang::QualType type = operand.byReference ? written : elementTypeOf(written);
    if (!operand.isWritable)
      continue;
    if (operand.value.is(Kind::Address) && isInteger(type) && !written->isArrayType())
      store(operand.value, Value::integer(makeInput({})), type, *operand.expr);
    else if (operand.value.is(Kind::Address) && isOneOf(call.name, {"fread", "read"}))
      fillFromFile(*operand.value.location);
    else
      forget(operand.value);
  }
  // All or nothing, so that a test of the count casts no doubt on the size.
  if (isOneOf(call.name, {"fread", "read"}) && call.arguments.size() >= 3)
    return Value::integer(select(truthOf(makeInput({}, {0, 1})), argument(call, 2).asInteger(), 0));
  return isExtraction ? Value::opaque() : unknownOf(call.expr->getType());
}

std::optional<Value> HostEvaluator::callHostAllocator(const Call &call) {
  if (call.self)
    return std::nullopt;
  if (call.name == "free")
    return Value{};
  if (call.name == "posix_memalign" && call.arguments.size() == 3) {
    allocate(call, Buffer::Kind::Pageable, argument(call, 2));
    return Value::integer(0);
  }
  if (!isOneOf(call.name, {"malloc", "calloc", "aligned_alloc", "memalign"}) ||
      call.arguments.empty())
    return std::nullopt;
  Expr bytes = valueOf(call.arguments.back()).asInteger();
  if (call.name == "calloc")
    bytes = bytes * argument(call, 0).asInteger();
  return Value::pointer(Arena::keep(Buffer{.kind = Buffer::Kind::Pageable,
                                           .bytes = bytes,
                                           .site = siteOf(call.expr->getSourceRange())}));
}

} // namespace dcu
