#include "analysis/frontend/evaluate/device/DeviceMemory.h"

#include "analysis/frontend/evaluate/memory/Arguments.h"

#include "clang/AST/RecordLayout.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

std::optional<Interval> rangeOfConstant(const clang::APValue &value) {
  if (value.isInt())
    return Value::constant(value.getInt()).number.range();
  if (!value.isArray())
    return std::nullopt;
  std::optional<Interval> range;
  for (unsigned position = 0; position < value.getArrayInitializedElts() + value.hasArrayFiller();
       ++position) {
    const std::optional<Interval> part = rangeOfConstant(
        position < value.getArrayInitializedElts() ? value.getArrayInitializedElt(position)
                                                   : value.getArrayFiller());
    if (!part)
      return std::nullopt;
    range = hull(range.value_or(*part), *part);
  }
  return range;
}

/// The object of the `wanted` type that is `offset` bytes into `whole`; undefined if there is none.
Value partAt(const clang::ASTContext &context, const Value &whole, clang::QualType type,
             int64_t offset, clang::QualType wanted) {
  if (offset == 0 && context.hasSameUnqualifiedType(type, wanted))
    return whole;
  for (const Member &member : membersOf(context, type)) {
    const clang::FieldDecl *field = member.key.field;
    if (field && (field->isBitField() || field->getParent() != type->getAsRecordDecl()))
      continue;
    const int64_t bytes = sizeOf(context, member.type).value_or(0);
    const int64_t start = field ? static_cast<int64_t>(context.getFieldOffset(field) / CHAR_BIT)
                                : member.key.index.constantPart() * bytes;
    if (offset >= start && offset < start + bytes)
      return partAt(context, memberOf(context, whole, member.key, member.type), member.type,
                    offset - start, wanted);
  }
  return {};
}

/// An access to an object of `type`, which `at` names.
Access accessTo(const clang::ASTContext &context, clang::QualType type,
                std::optional<int64_t> bytes, const clang::Expr &at) {
  Access access{.bytes = bytes.value_or(1), .isVolatile = at.getType().isVolatileQualified()};
  if (!bytes || type->isDependentType() || type->isIncompleteType())
    return access;
  access.alignment = context.getTypeAlignInChars(type).getQuantity();
  // Any of the records that a field is in may be packed.
  const auto *member = llvm::dyn_cast<clang::MemberExpr>(at.IgnoreParenImpCasts());
  while (member) {
    const auto *field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    const bool isLaidOut = field && !field->isBitField() && !field->getParent()->isInvalidDecl() &&
                           !field->getParent()->isDependentType();
    access.alignment =
        isLaidOut ? std::min(access.alignment, context.getDeclAlign(field).getQuantity()) : 1;
    const clang::Expr *whole = member->getBase()->IgnoreParenImpCasts();
    while (const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(whole))
      whole = element->getBase()->IgnoreParenImpCasts();
    member = member->isArrow() ? nullptr : llvm::dyn_cast<clang::MemberExpr>(whole);
  }
  return access;
}

bool isDataPointer(clang::QualType type) {
  return !type.isNull() && type->isPointerType() && !type->isFunctionPointerType();
}

bool isAsHostGaveIt(const Value &value) {
  if (value.is(Kind::Record))
    return value.aggregate->supply && value.aggregate->supply->fromArgument &&
           llvm::all_of(llvm::make_second_range(value.aggregate->members), isAsHostGaveIt);
  return value.marks.fromArgument && !(value.number.exists() && value.number.has(trait::Varying));
}

} // namespace

Value DeviceMemory::loadFromBuffer(const Value &pointer, clang::QualType type,
                                   const clang::Expr &at) {
  recorder.recordAccess(pointer, accessTo(context, type, sizeAt(pointer, type), at), at);
  if (const auto known = contents.find(pointer.buffer); known != contents.end() &&
                                                        pointer.number.isConstant() &&
                                                        !type.isNull() && !at.getSourceBitField())
    if (const Value part = partAt(context, known->second.second, known->second.first,
                                  pointer.number.constantPart(), type);
        part.is(Kind::Integer) || part.is(Kind::Pointer) || part.is(Kind::Record))
      return part;
  const Origin *origin = originHere(Reason::LoadedIndex, pointer.buffer->name);
  const Expr place = jointDependency(placesOfRows.lookup(pointer.buffer), pointer.number);
  if (isDataPointer(type) && !pointer.buffer->choice && !pointer.buffer->isShared() &&
      pointer.buffer->kind != Buffer::Kind::Local)
    return loadedPointer(type, origin, place, at);
  const Supply supply = Supply::loaded(origin, pointer.buffer->name + "[...]", place);
  if (type.isNull() || !isInteger(type) || pointer.buffer->choice ||
      pointer.buffer->kind == Buffer::Kind::Local)
    return type.isNull() ? Value::opaque(origin, place) : freshValue(context, type, supply);
  if (std::exchange(loadedEpoch, recorder.epoch) != recorder.epoch)
    loaded.clear();
  const clang::FieldDecl *bitField = at.getSourceBitField();
  Value &known = loaded[pointer.buffer][{pointer.number.id(), bitField}];
  const auto [tableType, tableRange] = tables.lookup(pointer.buffer);
  const bool isOfTable = !tableType.isNull() && context.hasSameUnqualifiedType(tableType, type);
  const Interval range = isOfTable  ? tableRange
                         : bitField ? valuesOf(*bitField)
                                    : valuesOf(context, type);
  if (known.is(Kind::Undefined) || known.number.range() != range) {
    Symbol symbol = *freshValue(context, type, supply).number.symbol();
    symbol.range = range;
    known = Value::integer(makeSymbol(std::move(symbol)));
  }
  return known;
}

Value DeviceMemory::loadedPointer(clang::QualType type, const Origin *origin, Expr place,
                                  const clang::Expr &at) {
  const Buffer *row =
      Arena::keep(Buffer{.name = index.textOf(at.IgnoreParenImpCasts()->getSourceRange()).str(),
                         .elementBytes = sizeOf(context, type->getPointeeType()).value_or(0),
                         .isEither = place.has(trait::Varying),
                         .origin = origin});
  if (place.has(trait::Thread))
    placesOfRows[row] = place;
  return Value::pointer(row);
}

/// An entry of a table that the host has put in an argument depends on its index alone, as one in
/// device memory does.
std::optional<Value> DeviceMemory::dataAt(const Location &part, clang::QualType type,
                                          const clang::Expr &at) {
  if (type.isNull() || !(isInteger(type) || isDataPointer(type)) || at.refersToBitField())
    return std::nullopt;
  // A number at a fixed place is one for the whole launch, as the argument itself is.
  const Location *table = isInteger(type) ? nullptr : part.parent;
  std::vector<const void *> way{type.getCanonicalType().getTypePtr()};
  Expr place = 0;
  for (const Location *step = &part; step->parent; step = step->parent) {
    way.push_back(step->isElement() ? static_cast<const void *>(step->key.index.get())
                                    : step->key.field);
    if (step->isElement() && !step->key.index.isConstant()) {
      table = step->parent;
      place = jointDependency(place, step->key.index);
    }
  }
  const Value whole = table ? state.read(context, *table, {}) : Value{};
  if (!whole.is(Kind::Record) || !isAsHostGaveIt(whole))
    return std::nullopt;
  Value &entry = entries[{whole.aggregate, std::move(way)}];
  if (entry.is(Kind::Undefined)) {
    const Origin *origin = originHere(Reason::LoadedIndex, table->name);
    entry = isInteger(type)
                ? freshValue(context, type,
                             Supply::loaded(origin, (table->name + "[...]").str(), place))
                : loadedPointer(type, origin, place, at);
  }
  return entry;
}

void DeviceMemory::storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                                 const clang::Expr &at) {
  Access access = accessTo(context, type, sizeAt(pointer, type), at);
  access.isWrite = true;
  access.value = value.number;
  // A real number from a fixed place is data, and not the number of that place.
  if (value.origin && value.origin->reason == Reason::LoadedIndex && value.number.exists() &&
      value.number.isConstant())
    access.value = makeSymbol(
        {.kind = Symbol::Kind::Loaded, .sources = {value.number}, .origin = value.origin});
  recorder.recordAccess(pointer, access, at);
  const bool isConstant =
      !value.is(Kind::Record) && (!value.number.exists() || value.number.isConstant());
  ++(isConstant && !value.marks.fromArgument ? machine.constantStores : machine.work);
  forgetBuffer(*pointer.buffer, originHere(Reason::NotModelled, "a store as another type"));
}

bool DeviceMemory::noteTable(const Buffer &buffer, const clang::VarDecl &variable) {
  const clang::QualType element = context.getBaseElementType(variable.getType());
  const clang::VarDecl *definition = nullptr;
  const clang::Expr *initializer = variable.getAnyInitializer(definition);
  if (!initializer || initializer->isValueDependent() || !element.isConstQualified() ||
      !isInteger(element))
    return false;
  if (const clang::APValue *values = definition->evaluateValue())
    if (const std::optional<Interval> range = rangeOfConstant(*values))
      tables[&buffer] = {element, *range};
  return tables.contains(&buffer);
}

void DeviceMemory::forgetBuffer(const Buffer &buffer, const Origin *origin) {
  for (const Buffer *candidate : buffer.candidates()) {
    loaded.erase(candidate);
    if (const Location *variable = viewed.lookup(candidate))
      forget(Value::address(variable), origin);
  }
}

Value DeviceMemory::viewBytesOf(const Value &pointer, clang::QualType type) {
  const Location *whole = pointer.location;
  std::optional<int64_t> bytes =
      !whole->parent && whole->elementBytes > 0 ? whole->elementBytes : sizeOf(context, type);
  bool isLaidOut = type.isNull() || !(type->isDependentType() || isBrokenAlias(type));
  Expr offset = 0;
  for (; whole->parent && isLaidOut; whole = whole->parent) {
    if (whole->isElement()) {
      offset = offset + whole->key.index * whole->elementBytes;
      bytes = whole->length * whole->elementBytes;
      isLaidOut = bytes > 0;
    } else if (const clang::RecordDecl &record = *whole->key.field->getParent();
               record.isInvalidDecl() || record.isDependentType()) {
      isLaidOut = false;
    } else {
      offset = offset + static_cast<int64_t>(context.getFieldOffset(whole->key.field) / CHAR_BIT);
      bytes = context.getASTRecordLayout(&record).getSize().getQuantity();
    }
  }
  if (!isLaidOut || !bytes)
    return Memory::viewBytesOf(pointer, type);
  const Buffer *view =
      Arena::keep(Buffer{Buffer::Kind::Local, whole->name.str(), *bytes,
                         pointer.location->parent ? pointer.location->elementBytes : 0});
  viewed[view] = whole;
  return Value::pointer(view, offset);
}

Value DeviceMemory::fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                                  const clang::Expr &) {
  const clang::RecordDecl &record = *field.getParent();
  if (record.isInvalidDecl() || record.isDependentType() || !record.isCompleteDefinition())
    return Value::opaque(
        originHere(record.isDependentType() ? Reason::NotInstantiated : Reason::DidNotCompile),
        pointer.number);
  const uint64_t bits = context.getASTRecordLayout(&record).getFieldOffset(field.getFieldIndex());
  auto offset = static_cast<int64_t>(bits / CHAR_BIT);
  // A bit-field is reached through the word of its type that holds it.
  if (const int64_t word = field.isBitField() ? sizeOf(context, field.getType()).value_or(1) : 0)
    offset = std::clamp<int64_t>(context.getASTRecordLayout(&record).getSize().getQuantity() - word,
                                 0, offset / word * word);
  Value part = pointer;
  part.number = pointer.number + offset;
  return part;
}

} // namespace dcu
