// Objects of library classes. Their code is not evaluated: vectors, pairs, smart pointers and
// function wrappers are modelled, and any other object answers each question with an input.

#include "analysis/frontend/evaluate/Evaluator.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

// A vector is a record of these two, with elements from 0 up only if it was built from a list.
Key sizeKey() { return {nullptr, -1}; }
Key dataKey() { return {nullptr, -2}; }

bool isVector(llvm::StringRef name) {
  return name == "vector" || name == "device_vector" || name == "host_vector";
}

clang::QualType templateType(clang::QualType type, unsigned position) {
  const auto *specialization =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!specialization || specialization->getTemplateArgs().size() <= position)
    return {};
  const clang::TemplateArgument &argument = specialization->getTemplateArgs()[position];
  return argument.getKind() == clang::TemplateArgument::Type ? argument.getAsType()
                                                             : clang::QualType();
}

clang::QualType objectType(const Call &call) {
  const clang::QualType type = call.self->expr->IgnoreImpCasts()->getType();
  return type->isPointerType() ? type->getPointeeType() : type;
}

Value writtenMember(const Value &record, Key key) {
  if (record.is(Kind::Record))
    for (const auto &member : record.aggregate->members)
      if (member.first == key)
        return member.second;
  return {};
}

} // namespace

Value Evaluator::vectorOf(clang::QualType type, const Value &size, const clang::Expr &at) {
  Buffer buffer{.elementBytes = sizeOf(context, templateType(type, 0)).value_or(0),
                .site = siteOf(at.getSourceRange())};
  // Thrust copies the elements that the host asks for, so both sides can reach them.
  if (className(type) == "device_vector")
    buffer.kind = Buffer::Kind::Managed;
  else if (className(templateType(type, 1)) == "allocator")
    buffer.kind = Buffer::Kind::Pageable;
  // An empty vector keeps its buffer as it grows, so that buffer has no size.
  if (buffer.kind != Buffer::Kind::Unseen && buffer.elementBytes > 0 && !size.asInteger().is(0))
    buffer.bytes = size.asInteger() * buffer.elementBytes;
  return Value::record(
      {.members = {{sizeKey(), size}, {dataKey(), Value::pointer(Arena::keep(buffer))}}});
}

std::optional<Value> Evaluator::constructLibraryObject(const Call &call, clang::QualType type) {
  const llvm::StringRef name = className(type);
  llvm::SmallVector<Value, 3> values;
  const auto gather = [&] {
    for (const Call::Operand &argument : call.arguments)
      values.push_back(valueOf(argument));
    return llvm::ArrayRef(values);
  };
  if (name == "dim3")
    return dim3Of(type, gather());
  if (name == "pair" || name == "tuple") {
    if (gather().size() == 1 && values.front().is(Kind::Record))
      return values.front();
    Aggregate parts;
    auto field = type->getAsRecordDecl()->field_begin();
    for (const Value &part : values)
      parts.members.emplace_back(name == "pair" && parts.members.size() < 2
                                     ? Key{*field++}
                                     : Key{nullptr, static_cast<int64_t>(parts.members.size())},
                                 part);
    return Value::record(std::move(parts));
  }
  if (llvm::is_contained<llvm::StringRef>(
          {"function", "duration", "time_point", "unique_ptr", "shared_ptr", "device_ptr"}, name))
    return gather().empty() ? Value{} : values.front();
  if (!isVector(name) || onDevice)
    return std::nullopt;

  if (gather().empty())
    return vectorOf(type, Value::integer(0), *call.expr);
  const Value &first = values.front();
  if (className(call.arguments.front().expr->getType()) == "initializer_list" &&
      first.is(Kind::Record)) {
    const auto length = static_cast<int64_t>(first.aggregate->members.size());
    const Value vector = vectorOf(type, Value::integer(length), *call.expr);
    const clang::QualType element = templateType(type, 0);
    for (const auto &[key, item] : first.aggregate->members)
      if (isInteger(element) && className(type) == "vector")
        store(advance(writtenMember(vector, dataKey()), Value::integer(key.index), element), item,
              element, *call.expr);
    return vector;
  }
  const Value size = first.is(Kind::Integer) ? first : writtenMember(first, sizeKey());
  return vectorOf(type, size.is(Kind::Integer) ? size : Value::integer(makeUnknown()), *call.expr);
}

std::optional<Value> Evaluator::callVectorMethod(const Call &call, const Value &vector) {
  const clang::QualType type = objectType(call);
  const llvm::StringRef name = call.name;
  if ((name == "resize" || name == "assign") && !call.arguments.empty()) {
    const Value size = valueOf(call.arguments.front());
    store(call.self->value, vectorOf(type, Value::integer(size.asInteger()), *call.expr), {},
          *call.expr);
    return Value{};
  }
  if (llvm::is_contained<llvm::StringRef>({"push_back", "emplace_back", "insert"}, name)) {
    const Value size = writtenMember(vector, sizeKey());
    const bool growsByOne = name != "insert" && size.is(Kind::Integer);
    Value data = writtenMember(vector, dataKey());
    const clang::QualType element = templateType(type, 0);
    if (growsByOne && data.pointsIntoBuffer() && !data.buffer->bytes.exists() &&
        isInteger(element) && call.arguments.size() == 1)
      store(advance(data, size, element), valueOf(call.arguments.front()), element, *call.expr);
    else
      data = Value::opaque();
    store(call.self->value,
          Value::record({.members = {{sizeKey(),
                                      Value::integer(growsByOne ? size.number + 1 : makeUnknown())},
                                     {dataKey(), data}}}),
          {}, *call.expr);
    return resultOf(call, unknownOf(call.expr->getType()));
  }
  if (name == "reserve" || name == "shrink_to_fit")
    return Value{};

  Value size = writtenMember(vector, sizeKey());
  Value data = writtenMember(vector, dataKey());
  if (Origin *origin = vector.is(Kind::Record) ? vector.aggregate->origin : nullptr;
      origin && origin->kind == Origin::Kind::Input) {
    Value &whole = origin->methodResults["vector"];
    if (whole.is(Kind::Undefined))
      whole = vectorOf(type, Value::integer(makeInput(origin->name + ".size()")), *call.expr);
    size = writtenMember(whole, sizeKey());
    data = writtenMember(whole, dataKey());
  }
  if (name == "size" || name == "empty") {
    const Value count = size.is(Kind::Integer) ? size : unknownOf(context.getSizeType());
    return name == "size" ? count : Value::integer(!count.number);
  }
  if (name == "data")
    return data.is(Kind::Pointer) ? data : Value::opaque();
  const bool isSubscript = call.callee->getOverloadedOperator() == clang::OO_Subscript;
  if (isSubscript || name == "at" || name == "front")
    return advance(data, name == "front" ? Value::integer(0) : valueOf(call.arguments.front()),
                   templateType(type, 0));
  if (name == "begin" || name == "end" || name == "back") {
    forget(data);
    return resultOf(call, unknownOf(call.expr->getType()));
  }
  return std::nullopt;
}

std::optional<Value> Evaluator::callAccessor(const Call &call, const Value &object) {
  Origin *origin = object.is(Kind::Record) ? object.aggregate->origin : nullptr;
  const clang::QualType type = call.expr->getType();
  const bool isSubscript = call.callee->getOverloadedOperator() == clang::OO_Subscript;
  if (!origin || origin->kind != Origin::Kind::Input || call.self->isWritable ||
      type->isVoidType() || call.name.contains("ync") ||
      (call.callee->hasBody() && index.isBundled(*call.callee)))
    return std::nullopt;
  // A position in a file is a number in a wrapper.
  if (llvm::isa<clang::CXXConversionDecl>(call.callee) && className(objectType(call)) == "fpos")
    return fromData(type, {});
  if (call.name.empty() && !isSubscript)
    return std::nullopt;
  std::string question = isSubscript ? "[" : "." + call.name.str() + "(";
  for (const Call::Operand &argument : call.arguments) {
    const Value value = valueOf(argument);
    if (!value.is(Kind::Integer))
      return std::nullopt;
    question += toString(value.number);
  }
  question += isSubscript ? "]" : ")";
  Value &answer = origin->methodResults[question + type.getAsString()];
  if (answer.is(Kind::Undefined))
    answer = freshValue(context, type,
                        {Origin::Kind::Input, origin->name.empty() ? "" : origin->name + question});
  return resultOf(call, answer);
}

std::optional<Value> Evaluator::callLibraryMethod(const Call &call) {
  if (!call.callee || llvm::isa<clang::CXXConstructorDecl>(call.callee) || onDevice)
    return std::nullopt;
  const clang::QualType type = objectType(call);
  const llvm::StringRef name = className(type);
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  const Value object = load(call.self->value, type, *call.self->expr);
  if (isVector(name))
    return callVectorMethod(call, object);
  if (name == "function" && op == clang::OO_Call)
    return callBack(object, call);
  if ((name == "function" || name == "duration") && op == clang::OO_Equal) {
    store(call.self->value, valueOf(call.arguments.front()), {}, *call.expr);
    return call.self->value;
  }
  if (object.is(Kind::Pointer) &&
      (call.name == "get" || op == clang::OO_Arrow || op == clang::OO_Star))
    return object;
  if (name == "array" && !type->getAsRecordDecl()->field_empty()) {
    const clang::FieldDecl &elements = **type->getAsRecordDecl()->field_begin();
    const clang::ConstantArrayType *array = context.getAsConstantArrayType(elements.getType());
    if (array && call.name == "size")
      return Value::integer(array->getSExtSize());
    const Value first =
        decay(fieldAddress(call.self->value, elements, *call.expr), elements.getType());
    if (array && (op == clang::OO_Subscript || call.name == "at"))
      return advance(first, valueOf(call.arguments.front()), array->getElementType());
    if (array && (call.name == "data" || call.name == "begin" || call.name == "end"))
      return advance(first, Value::integer(call.name == "end" ? array->getSExtSize() : 0),
                     array->getElementType());
  }
  return callAccessor(call, object);
}

} // namespace dcu
