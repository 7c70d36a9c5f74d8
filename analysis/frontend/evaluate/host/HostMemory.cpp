#include "analysis/frontend/evaluate/host/HostMemory.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Whether an array that is filled with `value` is as free as input is. Sizes that are constant,
/// rounded or checked are not.
bool canBeAnyNumber(Expr value, Expr facts) {
  if (value.has(trait::Unreadable))
    return !value.has(trait::Input);
  const bool hasFreeTerm = llvm::any_of(termsOf(value), [](Term term) {
    return term.coefficient == 1 && term.atom.has(trait::Input) &&
           (term.atom.symbol() || term.atom.op() == Op::Divide || term.atom.op() == Op::Remainder);
  });
  const auto isChecked = [&](Expr input) {
    return anyIn(facts, trait::Input, [&](Expr part) {
      return (part.op() == Op::IsZero || part.has(trait::Unreadable)) && part.op() < Op::And &&
             mentions(part, input);
    });
  };
  const auto isRounded = [&](Term term) {
    return term.coefficient < 0 && term.atom.op() == Op::Remainder;
  };
  return hasFreeTerm && llvm::none_of(termsOf(value), isRounded) &&
         llvm::none_of(inputsIn(value), isChecked);
}

} // namespace

const Location &HostMemory::newContents(const Buffer &buffer, const Value &value) {
  const Location &location = *newStatic(value, {}).location;
  contents[&buffer] = &location;
  if (buffer.kind == Buffer::Kind::Managed)
    managed.push_back(&buffer);
  machine.bufferInCell[location.cell] = &buffer;
  return location;
}

const Location &HostMemory::contentsOf(const Buffer &buffer) {
  if (const Location *location = contents.lookup(&buffer))
    return *location;
  return newContents(
      buffer, buffer.isCallers() ? freshValue(context, {}, Supply::elementsOf(buffer)) : Value{});
}

const Location &HostMemory::locationOf(const Value &pointer) {
  if (pointer.location)
    return *pointer.location;
  const Buffer &buffer = *pointer.buffer;
  // Whatever is done there may be done to either, and nothing that is read there is known.
  if (buffer.choice) {
    const Origin *origin = originHere(Reason::UnknownPointer, buffer.name);
    forgetBuffer(buffer, origin);
    return *newStatic(Value::opaque(origin), {}).location;
  }
  const bool hasLength =
      buffer.bytes.exists() && buffer.bytes.isConstant() && buffer.elementBytes > 0;
  return *contentsOf(buffer).element(
      pointer.number, hasLength ? buffer.bytes.constantPart() / buffer.elementBytes : 0);
}

Value HostMemory::peek(const Value &pointer, clang::QualType type) {
  return state.read(context, locationOf(pointer), type);
}

void HostMemory::poke(const Value &pointer, const Value &value) {
  state.write(context, locationOf(pointer), value);
}

bool HostMemory::isReachable(const Buffer &buffer, bool isWrite, const clang::Expr &at) {
  if (buffer.kind != Buffer::Kind::Device)
    return true;
  if (frame->function && index.offloads(*frame->function)) {
    recorder.addUse(HostUse::Kind::Lend, Value::pointer(&buffer), &at);
    return false;
  }
  HostEvent &event =
      recorder.addEvent(isWrite ? HostEvent::Kind::Write : HostEvent::Kind::Read, &at);
  event.buffer = &buffer;
  event.condition = recorder.conditionHere();
  return false;
}

void HostMemory::noteWidth(const Buffer &buffer, clang::QualType type) {
  if (type.isNull() || !type->isArithmeticType())
    return;
  const int64_t bytes = sizeOf(context, type).value_or(0);
  if (const int64_t before = std::exchange(widths[&buffer], bytes); before != 0 && before != bytes)
    forgetBuffer(buffer, originHere(Reason::NotModelled, "a store as another type"));
}

void HostMemory::forgetManaged(const Origin *origin) {
  for (const Buffer *buffer : managed)
    forgetBuffer(*buffer, origin);
}

Value HostMemory::loadFromBuffer(const Value &pointer, clang::QualType type,
                                 const clang::Expr &at) {
  if (!isReachable(*pointer.buffer, /*isWrite=*/false, at))
    return machine.unknownOf(type, originHere(Reason::LoadedIndex));
  recorder.addUse(HostUse::Kind::Read, pointer, &at);
  noteWidth(*pointer.buffer, type);
  return load(Value::address(&locationOf(pointer)), type, at);
}

void HostMemory::storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                               const clang::Expr &at) {
  if (!isReachable(*pointer.buffer, /*isWrite=*/true, at))
    return;
  recorder.addUse(HostUse::Kind::Write, pointer, &at);
  noteWidth(*pointer.buffer, type);
  const bool isData = !type.isNull() && type->isArithmeticType() && !value.marks.holdsClock();
  if (!isData || pointer.number.isConstant())
    store(Value::address(&locationOf(pointer)), value, type, at);
  else if (value.is(Kind::Integer) && !canBeAnyNumber(value.number, recorder.conditionHere()))
    state.write(context, contentsOf(*pointer.buffer),
                Value::opaque(originHere(Reason::NotModelled, "an element of an array")));
  else
    forgetBuffer(*pointer.buffer, originHere(Reason::NotModelled, "an element of an array"));
}

Value HostMemory::fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                                const clang::Expr &at) {
  // `&p->field` on a device pointer is only arithmetic, so the access waits for a load or a store.
  if (pointer.buffer->kind == Buffer::Kind::Device)
    return Value::pointer(pointer.buffer,
                          makeUnknown(originHere(Reason::UnknownPointer), {pointer.number}));
  // The store that may follow is to the field's address, which has no buffer.
  if (pointer.buffer->kind == Buffer::Kind::Managed)
    recorder.addUse(HostUse::Kind::Write, Value::pointer(pointer.buffer, {}), &at);
  return Value::address(locationOf(pointer).field(&field));
}

void HostMemory::forgetBuffer(const Buffer &buffer, const Origin *origin) {
  if (buffer.choice) {
    forgetBuffer(*buffer.choice->first, origin);
    forgetBuffer(*buffer.choice->second, origin);
    return;
  }
  const Value data = freshValue(context, {}, Supply::elementsOf(buffer));
  const Location *location = contents.lookup(&buffer);
  if (!location)
    newContents(buffer, data);
  else if (state.cell(location->cell).is(Kind::Undefined))
    state.setCell(location->cell, data);
  else
    forget(Value::address(location), origin);
}

Value HostMemory::fromData(clang::QualType type, const Origin *, Expr) {
  // -1 often means "none" or "no error", and the code after a test for it must stay reachable.
  return isInteger(type) ? Value::integer(makeCount(valuesOf(context, type), /*least=*/-1))
                         : freshValue(context, type, Supply::input());
}

Value pointerTo(const Location &location) {
  // Temporaries and cells off the stack may stand for managed or mapped memory.
  if (location.cell < 0 || location.name.empty())
    return Value::opaque(originHere(Reason::UnknownPointer, location.name));
  Buffer buffer{Buffer::Kind::Pageable, location.name.str()};
  const bool isWholeArray = location.isElement() && !location.parent->isElement();
  if (isWholeArray && location.length > 0 && location.elementBytes > 0) {
    buffer.bytes = location.length * location.elementBytes;
    buffer.elementBytes = location.elementBytes;
  }
  return Value::pointer(Arena::keep(std::move(buffer)),
                        isWholeArray ? location.key.index * location.elementBytes : Expr(0));
}

} // namespace dcu
