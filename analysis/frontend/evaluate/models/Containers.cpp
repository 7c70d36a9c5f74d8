#include "analysis/frontend/evaluate/models/Containers.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

constexpr llvm::StringLiteral Vectors = "std::vector thrust::{device,host}_vector";

// A vector is a record of these two, with elements from 0 up only if it was built from a list.
Key sizeKey() { return {nullptr, -1}; }
Key dataKey() { return {nullptr, -2}; }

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

/// The user's one constructor that takes so many arguments; else null.
const clang::CXXConstructorDecl *soleConstructorFor(const clang::CXXRecordDecl &record,
                                                    size_t count) {
  const auto fits = [&](const clang::CXXConstructorDecl *one) {
    return !one->isCopyOrMoveConstructor() && one->getNumParams() == count;
  };
  return llvm::count_if(record.ctors(), fits) == 1 ? *llvm::find_if(record.ctors(), fits) : nullptr;
}

bool isRangeOfLoop(const clang::Expr &object) {
  const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(object.IgnoreImpCasts());
  return name && name->getDecl()->isImplicit();
}

Value writtenMember(const Value &record, Key key) {
  const Value *member = record.is(Kind::Record) ? record.aggregate->members.find(key) : nullptr;
  return member ? *member : Value{};
}

} // namespace

Value Containers::vectorOf(clang::QualType type, const Value &size, const clang::Expr &at) {
  Buffer buffer{.elementBytes = sizeOf(context, templateType(type, 0)).value_or(0),
                .site = machine.siteOf(at.getSourceRange())};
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

std::optional<Value> Containers::construct(const Call &call, clang::QualType type) {
  static const NameSet Names(Vectors);
  if (index.qualifiedNameOf(type) == "std::optional" && call.arguments.size() == 1 &&
      isInteger(templateType(type, 0)) && isInteger(call.arguments.front().expr->getType()))
    return argument(call, 0);
  if (!Names.contains(index.qualifiedNameOf(type)))
    return std::nullopt;
  if (call.arguments.empty())
    return vectorOf(type, Value::integer(0), *call.expr);
  const Value first = argument(call, 0);
  if (className(call.arguments.front().expr->getType()) == "initializer_list" &&
      first.is(Kind::Record)) {
    const auto length = static_cast<int64_t>(first.aggregate->members.size());
    const Value vector = vectorOf(type, Value::integer(length), *call.expr);
    const clang::QualType element = templateType(type, 0);
    for (const auto &[key, item] : first.aggregate->members)
      if ((isInteger(element) || element->isRecordType()) && className(type) == "vector")
        memory.store(
            memory.advance(writtenMember(vector, dataKey()), Value::integer(key.index), element),
            item, element, *call.expr);
    return vector;
  }
  const Value size = first.is(Kind::Integer) ? first : writtenMember(first, sizeKey());
  return vectorOf(type, size.is(Kind::Integer) ? size : Value::integer(makeUnknown(originOf(call))),
                  *call.expr);
}

std::optional<Value> Containers::callVector(const Call &call, const Value &vector) {
  const clang::QualType type = objectType(call);
  const llvm::StringRef name = call.name;
  if ((name == "resize" || name == "assign") && !call.arguments.empty()) {
    const Value size = memory.valueOf(call.arguments.front());
    memory.store(call.self->value, vectorOf(type, Value::integer(size.asInteger()), *call.expr), {},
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
      memory.store(memory.advance(data, size, element), memory.valueOf(call.arguments.front()),
                   element, *call.expr);
    else
      data = Value::opaque(originOf(call));
    memory.store(
        call.self->value,
        Value::record(
            {.members = {{sizeKey(), Value::integer(growsByOne ? size.number + 1
                                                               : makeUnknown(originOf(call)))},
                         {dataKey(), data}}}),
        {}, *call.expr);
    return memory.resultOf(call, unknownResult(call));
  }
  if (name == "reserve" || name == "shrink_to_fit")
    return Value{};

  Value size = writtenMember(vector, sizeKey());
  Value data = writtenMember(vector, dataKey());
  if (Supply *supply = vector.is(Kind::Record) ? vector.aggregate->supply : nullptr;
      supply && supply->kind == Supply::Kind::Input) {
    Value &whole = supply->methodResults["vector"];
    if (whole.is(Kind::Undefined))
      whole = vectorOf(type, Value::integer(makeInput(supply->name + ".size()")), *call.expr);
    size = writtenMember(whole, sizeKey());
    data = writtenMember(whole, dataKey());
  }
  if (name == "size" || name == "empty") {
    const Value count =
        size.is(Kind::Integer) ? size : machine.unknownOf(context.getSizeType(), originOf(call));
    return name == "size" ? count : Value::integer(!count.number);
  }
  if (name == "data")
    return data.is(Kind::Pointer) ? data : Value::opaque(originOf(call));
  const bool isSubscript = call.callee->getOverloadedOperator() == clang::OO_Subscript;
  if (isSubscript || name == "at" || name == "front")
    return memory.advance(
        data, name == "front" ? Value::integer(0) : memory.valueOf(call.arguments.front()),
        templateType(type, 0));
  // The iterators of a range `for` go nowhere else, so they can be the pointers that they wrap.
  if (isRangeOfLoop(*call.self->expr) && (name == "begin" || name == "end") &&
      data.pointsIntoBuffer() && size.is(Kind::Integer))
    return name == "begin" ? data : memory.advance(data, size, templateType(type, 0));
  if (name == "begin" || name == "end" || name == "back") {
    memory.forget(data, originOf(call));
    return memory.resultOf(call, unknownResult(call));
  }
  return std::nullopt;
}

std::optional<Value> Containers::callAccessor(const Call &call, const Value &object) {
  Supply *supply = object.is(Kind::Record) ? object.aggregate->supply : nullptr;
  const clang::QualType type = call.expr->getType();
  const bool isSubscript = call.callee->getOverloadedOperator() == clang::OO_Subscript;
  if (!supply || supply->kind != Supply::Kind::Input || call.self->isWritable ||
      type->isVoidType() || (call.callee->hasBody() && index.isBundled(*call.callee)))
    return std::nullopt;
  // A position in a file is a number in a wrapper.
  if (llvm::isa<clang::CXXConversionDecl>(call.callee) && className(objectType(call)) == "fpos")
    return memory.fromData(type, originOf(call));
  if (call.name.empty() && !isSubscript)
    return std::nullopt;
  std::string question = isSubscript ? "[" : "." + call.name.str() + "(";
  for (const Call::Operand &argument : call.arguments) {
    const Value value = memory.valueOf(argument);
    if (!value.is(Kind::Integer))
      return std::nullopt;
    question += toString(value.number);
  }
  question += isSubscript ? "]" : ")";
  Value &answer = supply->methodResults[question + type.getAsString()];
  if (answer.is(Kind::Undefined))
    answer = freshValue(context, type,
                        Supply::input(supply->name.empty() ? "" : supply->name + question));
  return memory.resultOf(call, answer);
}

std::optional<Value> Containers::callIterator(const Call &call, const Value &pointer) {
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  if (!pointer.pointsIntoBuffer())
    return std::nullopt;
  if (op == clang::OO_Star)
    return pointer;
  if (op != clang::OO_PlusPlus)
    return std::nullopt;
  memory.store(
      call.self->value,
      memory.advance(pointer, Value::integer(1), elementTypeOf(templateType(objectType(call), 0))),
      {}, *call.expr);
  return call.self->value;
}

/// An `optional` that is known to hold a number is held as that number.
std::optional<Value> Containers::callOptional(const Call &call, const Value &content) {
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  if (op == clang::OO_Equal && isInteger(call.arguments.front().expr->getType()))
    return callWrapper(call, content);
  if (!content.is(Kind::Integer)) {
    Supply *supply = content.is(Kind::Record) ? content.aggregate->supply : nullptr;
    if (!supply || supply->kind != Supply::Kind::Input ||
        (op != clang::OO_Star && op != clang::OO_Arrow && call.name != "value"))
      return callAccessor(call, content);
    Value &given = supply->methodResults["value"];
    if (given.is(Kind::Undefined))
      given = freshValue(context, templateType(objectType(call), 0), Supply::input(supply->name));
    return memory.newVariable(given);
  }
  if (op == clang::OO_Star || call.name == "value")
    return call.self->value;
  if (call.name == "has_value" || llvm::isa<clang::CXXConversionDecl>(call.callee))
    return Value::integer(1);
  return call.name == "value_or" ? Result(content) : std::nullopt;
}

std::optional<Value> Containers::callMaker(const Call &call) {
  static const NameSet IteratorTests("__gnu_cxx::operator{==,!=}");
  static const NameSet Makers("std::make_{unique,shared}");
  if (IteratorTests.contains(call.qualifiedName)) {
    const Value left = argument(call, 0);
    const Value right = argument(call, 1);
    if (!left.pointsIntoBuffer() || left.buffer != right.buffer)
      return std::nullopt;
    const Expr differ = left.number < right.number;
    return Value::integer(call.callee->getOverloadedOperator() == clang::OO_EqualEqual ? !differ
                                                                                       : differ);
  }
  const clang::QualType type = Makers.contains(call.qualifiedName)
                                   ? templateType(call.expr->getType(), 0)
                                   : clang::QualType();
  const clang::CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  const clang::CXXConstructorDecl *constructor =
      record && record->hasDefinition() && index.isUser(*record)
          ? soleConstructorFor(*record, call.arguments.size())
          : nullptr;
  if (!constructor)
    return std::nullopt;
  const Value object = Value::pointer(Arena::keep(
      Buffer{.kind = Buffer::Kind::Pageable, .site = machine.siteOf(call.expr->getSourceRange())}));
  memory.store(object, Value::record({}), type, *call.expr);
  Call construction = call;
  construction.self = {call.expr, object, /*byReference=*/true, /*isWritable=*/true};
  return machine.callBack(Value::function({{1, constructor}}), construction) ? Result(object)
                                                                             : std::nullopt;
}

bool Containers::copiesFromDevice(const Call &call) const {
  static const NameSet Copies("thrust::host_vector::{host_vector,operator=}");
  return call.callee && call.arguments.size() == 1 &&
         Copies.contains(index.qualifiedNameOf(*call.callee)) &&
         className(call.arguments.front().expr->IgnoreImpCasts()->getType()) == "device_vector";
}

std::optional<Value> Containers::callArray(const Call &call, const Value &) {
  const clang::RecordDecl &record = *objectType(call)->getAsRecordDecl();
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

/// A list is held as its items.
std::optional<Value> Containers::callList(const Call &call, const Value &list) {
  const std::optional<int64_t> bytes = sizeOf(context, templateType(objectType(call), 0));
  if (!list.is(Kind::Record) || list.aggregate->members.empty() ||
      list.aggregate->members.begin()->first.field || !call.self->value.is(Kind::Address) ||
      !bytes || (list.aggregate->supply && list.aggregate->supply->kind != Supply::Kind::Zero))
    return std::nullopt;
  const auto length = static_cast<int64_t>(list.aggregate->members.size());
  if (call.name == "size")
    return Value::integer(length);
  return Value::address(
      call.self->value.location->element(call.name == "end" ? length : 0, length, *bytes));
}

std::optional<Value> Containers::callFunction(const Call &call, const Value &function) {
  return call.callee->getOverloadedOperator() == clang::OO_Call ? machine.callBack(function, call)
                                                                : callWrapper(call, function);
}

std::optional<Value> Containers::callWrapper(const Call &call, const Value &) {
  if (call.callee->getOverloadedOperator() != clang::OO_Equal)
    return std::nullopt;
  memory.store(call.self->value, argument(call, 0), {}, *call.expr);
  return call.self->value;
}

std::optional<Value> Containers::callMethod(const Call &call) {
  static const NameTable<Result (Containers::*)(const Call &, const Value &)> Classes{
      {Vectors, &Containers::callVector},
      {"{std,cuda::std}::array", &Containers::callArray},
      {"std::initializer_list", &Containers::callList},
      {"std::function", &Containers::callFunction},
      {"std::optional", &Containers::callOptional},
      {"__gnu_cxx::__normal_iterator", &Containers::callIterator},
      {"std::chrono::duration", &Containers::callWrapper}};
  if (!call.callee || llvm::isa<clang::CXXConstructorDecl>(call.callee))
    return std::nullopt;
  const clang::QualType type = objectType(call);
  const Value object = memory.load(call.self->value, type, *call.self->expr);
  if (const auto *model = Classes.find(index.qualifiedNameOf(type)))
    return (this->**model)(call, object);
  // A smart pointer is held as the pointer itself.
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  if (object.is(Kind::Pointer) &&
      (call.name == "get" || op == clang::OO_Arrow || op == clang::OO_Star))
    return object;
  return callAccessor(call, object);
}

} // namespace dcu
