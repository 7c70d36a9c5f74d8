#include "analysis/frontend/evaluate/models/Vectors.h"

#include "analysis/frontend/evaluate/models/Views.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// The key in `Supply::methodResults` of a caller's vector.
constexpr llvm::StringLiteral Parts = "vector";

Key sizeKey() { return {nullptr, -1}; }
Key dataKey() { return {nullptr, -2}; }

bool isRangeOfLoop(const clang::Expr &object) {
  const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(object.IgnoreImpCasts());
  return name && name->getDecl()->isImplicit();
}

Value writtenMember(const Value &record, Key key) {
  const Value *member = record.is(Kind::Record) ? record.aggregate->members.find(key) : nullptr;
  return member ? *member : Value{};
}

} // namespace

std::optional<Value> listOf(const Value &vector, Memory &memory, clang::QualType element,
                            const clang::Expr &at) {
  constexpr int64_t Longest = 16;
  const Value size = writtenMember(vector, sizeKey());
  const Value data = writtenMember(vector, dataKey());
  const int64_t length = size.is(Kind::Integer) ? size.number.constant().value_or(0) : 0;
  if (length <= 0 || length > Longest || !data.pointsIntoBuffer())
    return std::nullopt;
  Value list = Value::record({});
  for (int64_t position = 0; position < length; ++position)
    list = withMember(
        list, {nullptr, position},
        memory.load(memory.advance(data, Value::integer(position), element), element, at));
  return list;
}

Value elementsOf(const Value &vector) { return writtenMember(vector, dataKey()); }

void forgetElementsIn(const Value &value, Memory &memory, const Origin *origin) {
  if (!value.is(Kind::Record))
    return;
  memory.forget(writtenMember(value, dataKey()), origin);
  for (const Value &member : llvm::make_second_range(value.aggregate->members))
    forgetElementsIn(member, memory, origin);
  if (const Supply *supply = value.aggregate->supply) {
    forgetElementsIn(supply->methodResults.lookup(Parts), memory, origin);
    for (const Value &member : llvm::make_second_range(supply->supplied))
      forgetElementsIn(member, memory, origin);
  }
}

bool Vectors::isVector(clang::QualType type) const {
  static const NameSet Names("std::vector thrust::{device,host,universal}_vector");
  if (!Names.contains(index.qualifiedNameOf(type)))
    return false;
  // Elements that are not followed must not hide what they refer to.
  const clang::QualType element = templateType(type, 0);
  return !isView(index, element) && index.qualifiedNameOf(element) != "std::function";
}

Value Vectors::vectorOf(clang::QualType type, const Value &size, const clang::Expr &at) {
  Buffer buffer{.elementBytes = sizeOf(context, templateType(type, 0)).value_or(0),
                .site = machine.siteOf(at.getSourceRange())};
  // Thrust copies the elements that the host asks for, so both sides can reach them.
  if (isOneOf(className(type), {"device_vector", "universal_vector"}))
    buffer.kind = Buffer::Kind::Managed;
  else if (className(templateType(type, 1)) == "allocator")
    buffer.kind = Buffer::Kind::Pageable;
  // An empty vector keeps its buffer as it grows, so that buffer has no size.
  if (buffer.kind != Buffer::Kind::Unseen && buffer.elementBytes > 0 && !size.asInteger().is(0))
    buffer.bytes = size.asInteger() * buffer.elementBytes;
  return Value::record(
      {.members = {{sizeKey(), size}, {dataKey(), Value::pointer(Arena::keep(buffer))}}});
}

Value Vectors::partsOf(const Value &vector, clang::QualType type, const clang::Expr &at) {
  Supply *supply = vector.is(Kind::Record) ? vector.aggregate->supply : nullptr;
  if (!supply || supply->kind != Supply::Kind::Input)
    return vector;
  Value &parts = supply->methodResults[Parts];
  if (!parts.is(Kind::Undefined))
    return parts;
  parts = vectorOf(type, Value::integer(makeInput(supply->name + ".size()")), at);
  const Value data = effects.named(writtenMember(parts, dataKey()), supply->name, nullptr);
  // One that is at any index of an array may be written to as another.
  if (!supply->isAnyElement) {
    Supply elements = Supply::elementsOf(*data.buffer);
    elements.isArray = true;
    memory.fillBuffer(*data.buffer, Value::record({.supply = Scratch::keep(std::move(elements))}));
  }
  return parts;
}

bool Vectors::holdsVector(clang::QualType type) {
  const clang::CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isTriviallyCopyable())
    return false;
  if (const auto known = holders.find(record); known != holders.end())
    return known->second;
  const auto holds = [&](const auto &part) { return holdsVector(part.getType()); };
  const bool answer = isVector(context.getBaseElementType(type)) ||
                      llvm::any_of(record->bases(), holds) ||
                      llvm::any_of(llvm::make_pointee_range(record->fields()), holds);
  return holders[record] = answer;
}

Value Vectors::copyOf(const Value &value, clang::QualType type, const clang::Expr &at) {
  if (!value.is(Kind::Record) || !holdsVector(type))
    return value;
  if (isVector(type)) {
    const Value parts = partsOf(value, type, at);
    const Value size = writtenMember(parts, sizeKey());
    const Value data = writtenMember(parts, dataKey());
    if (!size.is(Kind::Integer) || !data.pointsIntoBuffer())
      return value;
    Buffer own = *data.buffer;
    own.site = machine.siteOf(at.getSourceRange());
    const Buffer *copy = Arena::keep(std::move(own));
    memory.fillBuffer(*copy,
                      holdsVector(templateType(type, 0))
                          ? Value::opaque(originHere(Reason::NotModelled, "an element of an array"))
                          : memory.heldIn(*data.buffer));
    return Value::record({.members = {{sizeKey(), size}, {dataKey(), Value::pointer(copy)}}});
  }
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || (!index.isUser(*record) && className(type) != "pair"))
    return machine.unknownOf(type, originHere(Reason::NotModelled, "an element of an array"));
  Value copy = value;
  for (const clang::CXXBaseSpecifier &base : record->bases())
    if (const clang::CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl();
        part && (index.isUser(*part) || isVector(base.getType())))
      copy = copyOf(copy, base.getType(), at);
  for (const clang::FieldDecl *field : record->fields())
    if (const clang::QualType part = field->getType(); holdsVector(part))
      copy = withMember(copy, {field}, copyOf(memberOf(context, copy, {field}, part), part, at));
  return copy;
}

Value Vectors::construct(const Call &call, clang::QualType type) {
  if (call.arguments.empty())
    return vectorOf(type, Value::integer(0), *call.expr);
  const Value first = argument(call, 0);
  if (className(call.arguments.front().expr->getType()) == "initializer_list" &&
      first.is(Kind::Record)) {
    const auto length = static_cast<int64_t>(first.aggregate->members.size());
    const Value vector = vectorOf(type, Value::integer(length), *call.expr);
    const clang::QualType element = templateType(type, 0);
    for (const auto &[key, item] : first.aggregate->members)
      if ((isInteger(element) || element->isPointerType() || element->isRecordType()) &&
          className(type) == "vector")
        memory.store(
            memory.advance(writtenMember(vector, dataKey()), Value::integer(key.index), element),
            item, element, *call.expr);
    return vector;
  }
  const clang::QualType given = call.arguments.front().expr->getType();
  Value size =
      isVector(given) ? writtenMember(partsOf(first, given, *call.expr), sizeKey()) : first;
  if (const Value last = argument(call, 1); first.pointsIntoBuffer() && last.buffer == first.buffer)
    size = arithmetic.pointerArithmetic(clang::BO_Sub, last, first, pointerBehind(given));
  return vectorOf(type, size.is(Kind::Integer) ? size : Value::integer(makeUnknown(originOf(call))),
                  *call.expr);
}

std::optional<Value> Vectors::callMethod(const Call &call, const Value &vector,
                                         clang::QualType type) {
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
    const bool isCopied =
        call.arguments.size() == 1 &&
        (isInteger(element) || element->isPointerType() ||
         (element->isRecordType() && element.isTriviallyCopyableType(context) &&
          context.hasSameUnqualifiedType(call.arguments.front().expr->getType(), element)));
    if (growsByOne && data.pointsIntoBuffer() && !data.buffer->bytes.exists() && isCopied)
      memory.store(memory.advance(data, size, element), valueAs(call.arguments.front(), element),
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

  const Value parts = partsOf(vector, type, *call.expr);
  const Value size = writtenMember(parts, sizeKey());
  const Value data = writtenMember(parts, dataKey());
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
  if (name == "back" && size.is(Kind::Integer) && data.pointsIntoBuffer())
    return memory.advance(data, Value::integer(size.number - 1), templateType(type, 0));
  if (name != "begin" && name != "end" && name != "back")
    return std::nullopt;
  // The iterators of a range `for` go nowhere else. Others may be written through anywhere.
  const bool isForLoop = isRangeOfLoop(*call.self->expr);
  const bool isPointer = name != "back" && data.pointsIntoBuffer() && size.is(Kind::Integer) &&
                         (isForLoop || pointerBehind(call.expr->getType())->isPointerType());
  if (call.self->isWritable && !(isForLoop && isPointer))
    memory.forget(data, originOf(call));
  if (!isPointer)
    return memory.resultOf(call, unknownResult(call));
  return name == "begin" ? data : memory.advance(data, size, templateType(type, 0));
}

std::optional<Value> Vectors::callOnIterators(const Call &call) {
  static const NameSet Operations("__gnu_cxx::operator{==,!=,-} std::distance");
  if (call.arguments.size() != 2 || !Operations.contains(call.qualifiedName))
    return std::nullopt;
  const Value left = argument(call, 0);
  const Value right = argument(call, 1);
  const clang::QualType pointer = pointerBehind(call.arguments.front().expr->getType());
  if (!left.pointsIntoBuffer() || left.buffer != right.buffer)
    return std::nullopt;
  const clang::OverloadedOperatorKind op =
      call.callee ? call.callee->getOverloadedOperator() : clang::OO_None;
  if (op == clang::OO_EqualEqual || op == clang::OO_ExclaimEqual) {
    const bool isForLoop = isRangeOfLoop(*call.arguments.front().expr);
    const Expr differ = isForLoop ? left.number < right.number : !equal(left.number, right.number);
    return Value::integer(op == clang::OO_EqualEqual ? !differ : differ);
  }
  if (!pointer->isPointerType())
    return std::nullopt;
  return op == clang::OO_Minus ? arithmetic.pointerArithmetic(clang::BO_Sub, left, right, pointer)
                               : arithmetic.pointerArithmetic(clang::BO_Sub, right, left, pointer);
}

} // namespace dcu
