#include "analysis/frontend/evaluate/memory/Memory.h"

#include "analysis/frontend/evaluate/memory/Targets.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

bool fitsType(const Value &value, clang::QualType type) {
  if (type.isNull() || type->isDependentType())
    return !value.is(Kind::Undefined);
  if (isInteger(type))
    return value.is(Kind::Integer) || isSharedAddress(value);
  // Durations and time points are held as their count.
  if (type->isRecordType() || type->isArrayType())
    return true;
  return !value.is(Kind::Undefined) && !value.is(Kind::Record) && !value.is(Kind::Integer);
}

/// Empty unless all `length` elements are known integers.
std::optional<Interval> rangeOfElements(const Value &array, int64_t length) {
  if (!array.is(Kind::Record) || length == 0 ||
      std::cmp_not_equal(array.aggregate->members.size(), length))
    return std::nullopt;
  std::optional<Interval> range;
  for (const auto &[key, element] : array.aggregate->members) {
    if (key.field || !key.index.isConstant() || !element.is(Kind::Integer))
      return std::nullopt;
    range = hull(range.value_or(element.number.range()), element.number.range());
  }
  return range;
}

/// Its size is up to a template's parameter.
bool isOpenType(clang::QualType type) {
  return !type.isNull() && type->isDependentType() && !type->isArrayType() &&
         !type->isPointerType();
}

/// An unknown pointer into whatever `pointer` may point into.
Value somewhereIn(const Value &pointer, Expr dependency) {
  Value moved = Value::opaque(pointer.originOr(Reason::UnknownPointer), dependency);
  moved.targets = pointer.targets;
  moved.marks.isOffNull = pointer.isNull() || pointer.marks.isOffNull;
  return moved;
}

bool isInArray(const Location *location) {
  for (; location; location = location->parent)
    if (location->isElement())
      return true;
  return false;
}

/// An index that runs on into the next row of an array is in bounds, but means another element.
bool mayLeaveRow(const Location &element) {
  return element.isElement() && element.parent->isElement() && element.length > 0 &&
         element.parent->key.index.isConstant() &&
         !element.key.index.range().within({0, element.length - 1});
}

} // namespace

Value Memory::unknownRead(const Value &known, Reason reason, clang::QualType type,
                          const clang::Expr &at) {
  const Origin *origin = known.originOr(reason);
  // What a loaded pointer leads to is data too, and differs only where the pointer does.
  if (machine.onDevice && origin->reason == Reason::LoadedIndex && !known.targets && !type.isNull())
    return freshValue(context, type, Supply::loaded(origin, {}, known.number));
  const clang::Expr *read = at.IgnoreParenImpCasts();
  const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(read);
  const auto *member =
      llvm::dyn_cast<clang::MemberExpr>(element ? element->getBase()->IgnoreParenImpCasts() : read);
  if (machine.onDevice || !member || !isInteger(type) ||
      !llvm::isa<clang::FieldDecl>(member->getMemberDecl()) || member->getType()->isPointerType())
    return machine.unknownOf(type, origin, known.number);
  const llvm::StringRef text = index.textOf(read->getSourceRange());
  const auto fresh = [&] {
    const llvm::StringRef name =
        text.contains(nameOf(*member->getMemberDecl())) ? text : nameOf(*member->getMemberDecl());
    return makeSymbol({.kind = Symbol::Kind::Lost,
                       .name = name.str(),
                       .range = valuesOf(context, type),
                       .origin = origin});
  };
  if (text.empty() || read->HasSideEffects(context))
    return Value::integer(fresh());
  Expr &field = lostFields[{frame->callSite, text}];
  if (!field.exists())
    field = fresh();
  return Value::integer(field);
}

Value Memory::newVariable(const Value &value, llvm::StringRef name, clang::QualType type) {
  const bool isSized = machine.onDevice && !type.isNull() && !type->isDependentType();
  return Value::address(
      Scratch::keep(Location{.cell = state.pushCell(value),
                             .name = name,
                             .elementBytes = isSized ? sizeOf(context, type).value_or(0) : 0}));
}

Value Memory::newForeignObject(clang::QualType type, const Origin *origin) {
  Location object = *newVariable(Value::opaque(origin, machine.anyThread), {}, type).location;
  object.isForeign = true;
  return Value::address(Scratch::keep(object));
}

Value Memory::newStatic(const Value &value, llvm::StringRef name) {
  machine.initialStatics.push_back(value);
  return Value::address(Scratch::keep(
      Location{.cell = -static_cast<int>(machine.initialStatics.size()), .name = name}));
}

Value Memory::load(const Value &address, clang::QualType type, const clang::Expr &at) {
  if (isFollowed(address))
    return loadFromBuffer(address, type, at);
  if (!address.is(Kind::Address)) {
    effects.noteUnresolved(address, at);
    return unknownRead(address, Reason::UnknownPointer, type, at);
  }
  effects.noteArrayAccess(*address.location, /*isWrite=*/false, at);
  if (machine.onDevice && isInteger(type) && mayLeaveRow(*address.location))
    return machine.unknownOf(type, originHere(Reason::NotModelled, "an element of an array"));
  const Value value = state.read(context, *address.location, type);
  if (value.marks.shuffle >= 0)
    effects.noteShuffleUse(value.marks.shuffle);
  // What an element is made of is not kept, but what a field is made of is.
  const bool isRealField = !type.isNull() && type->isFloatingType() && value.number.exists() &&
                           !isInArray(address.location);
  if (fitsType(value, type) &&
      (isRealField || !(value.is(Kind::Opaque) && address.location->parent)))
    return value;
  if (isInteger(type) && isFilledWithInput(value)) {
    const Value number = freshValue(context, type, Supply::input(address.location->name.str()));
    state.write(context, *address.location, number);
    return number;
  }
  const Location &element = *address.location;
  // Only of a whole local variable is it sure that no code out of view has set it.
  if (!machine.onDevice && value.is(Kind::Undefined) && !element.parent && element.cell >= 0 &&
      !type.isNull() && type->isPointerType())
    return machine.unknownOf(type, originHere(Reason::Uninitialized, element.name));
  const std::optional<Interval> range =
      machine.onDevice && element.isElement() && isInteger(type)
          ? rangeOfElements(state.read(context, *element.parent, {}), element.length)
          : std::nullopt;
  if (const std::optional<Value> data =
          range || value.targets ? std::nullopt : dataAt(element, type, at))
    return *data;
  Value unknown = unknownRead(value, Reason::NotModelled, type, at);
  if (range && unknown.is(Kind::Integer))
    unknown.number = makeUnknown(unknown.number.symbol()->origin, {unknown.number}, *range);
  unknown.marks = value.marks;
  if (unknown.is(Kind::Opaque))
    unknown.targets = value.targets;
  // A second read of the variable has to give the same.
  if (!address.location->parent && unknown.is(Kind::Integer))
    state.write(context, *address.location, unknown);
  return unknown;
}

void Memory::store(const Value &address, const Value &value, clang::QualType type,
                   const clang::Expr &at) {
  lostFields.clear();
  if (!machine.onDevice)
    effects.noteStored(address, value);
  if (isFollowed(address)) {
    storeToBuffer(address, value, type, at);
    return;
  }
  if (!address.is(Kind::Address)) {
    ++machine.work;
    effects.noteUnresolved(address, at);
    if (address.pointsIntoBuffer() || address.targets)
      forget(address, originHere(Reason::UnknownPointer));
    return;
  }
  const Location &location = *address.location;
  effects.noteArrayAccess(location, /*isWrite=*/true, at);
  // Arrays of reals hold data. They read as unknown whether or not it is kept.
  if (!type.isNull() && type->isFloatingType() && !value.marks.holdsClock() &&
      isInArray(&location)) {
    const Value known = state.read(context, location, type);
    if (!known.is(Kind::Real) && !known.marks.holdsClock())
      return;
  }
  if (machine.onDevice && mayLeaveRow(location)) {
    forget(address, originHere(Reason::NotModelled, "an element of an array"));
    return;
  }
  if (const clang::FieldDecl *field = location.key.field;
      field && field->isBitField() && value.is(Kind::Integer) &&
      !field->getBitWidth()->isValueDependent()) {
    const Interval values = valuesOf(*field);
    if (!value.number.range().within(values)) {
      state.write(context, location,
                  Value::integer(makeUnknown(originHere(Reason::Wraps), {value.number}, values)));
      return;
    }
  }
  // The sides of a `dim3` or an `int2` go by the name of the whole.
  const bool isSide = !machine.onDevice && location.key.field && location.name.size() == 1 &&
                      !location.parent->name.empty();
  const llvm::StringRef name =
      isSide ? *Arena::keep((location.parent->name + "." + location.name).str()) : location.name;
  state.write(context, location, effects.named(value, name, nullptr));
}

Value Memory::fieldAddress(const Value &object, const clang::FieldDecl &field,
                           const clang::Expr &at) {
  if (object.is(Kind::Address))
    return Value::address(object.location->field(&field));
  if (isFollowed(object))
    return fieldInBuffer(object, field, at);
  // A store there must still be one to the buffers that it may be in.
  if (object.pointsIntoBuffer())
    return Value::pointer(object.buffer,
                          makeUnknown(originHere(Reason::UnknownPointer), {object.number}));
  return somewhereIn(object, object.number);
}

void Memory::forget(const Value &pointer, const Origin *origin) {
  lostFields.clear();
  if (pointer.pointsIntoBuffer())
    forgetBuffer(*pointer.buffer, origin);
  if (pointer.targets)
    for (const Location *target : *pointer.targets)
      forget(Value::address(target), origin);
  if (!pointer.is(Kind::Address))
    return;
  const Location *location = pointer.location;
  while (location->isElement())
    location = location->parent;
  const Value before = state.read(context, *location, {});
  const Value unknown = withTargetsOf(
      before, Value::opaque(origin, jointDependency(before.number, machine.anyThread)));
  // Numbers may have been adjusted, which is unknown. A blank object was filled, which is data.
  const bool isFilled = !machine.onDevice && before.is(Kind::Record) && !unknown.targets &&
                        !before.aggregate->closure && !holdsIntegers(before);
  state.write(context, *location,
              isFilled ? freshValue(context, {}, Supply::input(location->name.str())) : unknown);
}

Value Memory::valueOf(const Call::Operand &operand) {
  if (!operand.byReference || operand.value.is(Kind::Function))
    return operand.value;
  const clang::QualType type = typeOf(*operand.expr);
  if (type->isArrayType())
    return decay(operand.value, type);
  return load(operand.value, type, *operand.expr);
}

Value Memory::resultOf(const Call &call, const Value &value) {
  return call.expr->isGLValue() && !call.expr->isTypeDependent() ? newVariable(value) : value;
}

std::optional<int64_t> Memory::sizeAt(const Value &pointer, clang::QualType element) const {
  if (machine.onDevice && isOpenType(element)) {
    if (pointer.location && pointer.location->isElement() && pointer.location->elementBytes > 0)
      return pointer.location->elementBytes;
    if (pointer.marks.unit > 0)
      return pointer.marks.unit;
  }
  // Any size shows which thread takes which element, though no proof may rest on it.
  if (machine.onDevice && isUndeclared(element) && pointer.pointsIntoBuffer() &&
      !pointer.buffer->hasReadableSize()) {
    machine.skip(originHere(Reason::DidNotCompile));
    return sizeof(double);
  }
  return sizeOf(context, element);
}

Value Memory::advance(const Value &pointer, const Value &count, clang::QualType element) {
  const std::optional<int64_t> bytes = sizeAt(pointer, element);
  if (pointer.pointsIntoBuffer()) {
    const Expr distance = count.asInteger();
    Value moved = pointer;
    moved.number =
        pointer.number +
        (bytes ? distance * *bytes
               : makeUnknown(originHere(Reason::NotModelled, "an incomplete type"), {distance}));
    moved.marks.fits = jointFit(pointer.marks.fits, count.marks.fits);
    if (count.derivation)
      moved.derivation = count.derivation;
    return moved;
  }
  if (pointer.is(Kind::Address)) {
    if (count.is(Kind::Integer) && count.number.is(0))
      return pointer;
    const Location &from = *pointer.location;
    if (from.isElement() && bytes == from.elementBytes)
      return Value::address(
          from.parent->element(from.key.index + count.asInteger(), from.length, *bytes));
    // Past the end of a lone object: a struct that is used as an array.
    if (machine.onDevice && (from.parent || !element.isNull()))
      return advance(viewBytesOf(pointer, from.parent ? clang::QualType() : element), count,
                     element);
    forget(from.parent ? Value::address(from.parent) : pointer, originHere(Reason::UnknownPointer));
  }
  return somewhereIn(pointer, jointDependency(pointer.number, count.number));
}

Value Memory::decay(const Value &array, clang::QualType type) {
  if (!array.is(Kind::Address))
    return array;
  const clang::ConstantArrayType *fixed = context.getAsConstantArrayType(type);
  return Value::address(array.location->element(0, fixed ? fixed->getSExtSize() : 0,
                                                sizeOf(context, elementTypeOf(type)).value_or(0)));
}

Value Memory::reinterpret(const Value &pointer, clang::QualType from, clang::QualType to) {
  // How many of one type fit in an object of the other is not known.
  if (const Buffer *buffer = pointer.buffer;
      machine.onDevice && !from.isNull() && !to.isNull() &&
      !context.hasSameUnqualifiedType(from, to) &&
      (isOpenType(to) || (isOpenType(from) && pointer.marks.unit == 0)) &&
      (pointer.location ||
       (buffer && buffer->isDeclaredArray() && buffer->kind != Buffer::Kind::DynamicShared))) {
    const Origin *origin = originHere(Reason::NotInstantiated);
    if (buffer)
      return Value::pointer(buffer, pointer.number + makeUnknown(origin));
    forget(pointer, origin);
    return Value::opaque(origin, machine.anyThread);
  }
  // A `void *` does not say what it points to, but the object does.
  if (machine.onDevice && pointer.is(Kind::Address) && !from.isNull() && !to.isNull() &&
      from->isVoidType() && !to->isVoidType() && !to->isDependentType()) {
    const clang::FieldDecl *field = pointer.location->key.field;
    const int64_t bytes =
        field ? sizeOf(context, field->getType()).value_or(0) : pointer.location->elementBytes;
    if (bytes > 0 && bytes != sizeOf(context, to))
      return viewBytesOf(pointer, {});
  }
  if (!pointer.is(Kind::Address) || from.isNull() || to.isNull() || from->isVoidType() ||
      to->isVoidType() || (from->isPointerType() && to->isPointerType()) ||
      (isInteger(from) == isInteger(to) && from->isRecordType() == to->isRecordType() &&
       sizeOf(context, from) == sizeOf(context, to) &&
       (!machine.onDevice || !from->isRecordType() || context.hasSameUnqualifiedType(from, to))))
    return pointer;
  // Bytes that are read into an integer, as `file.read((char *)&n, 4)` does, keep its address.
  if (to->isCharType() && !machine.onDevice)
    return pointer;
  return viewBytesOf(pointer, to->isDependentType() ? to : from);
}

Value Memory::viewBytesOf(const Value &pointer, clang::QualType) {
  const Origin *origin = originHere(Reason::UnknownPointer, "a cast of a variable's address");
  forget(pointer, origin);
  return Value::opaque(origin, machine.anyThread);
}

} // namespace dcu
