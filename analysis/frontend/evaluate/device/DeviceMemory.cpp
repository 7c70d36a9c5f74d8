#include "analysis/frontend/evaluate/device/DeviceMemory.h"

#include "clang/AST/RecordLayout.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

} // namespace

Value DeviceMemory::loadFromBuffer(const Value &pointer, clang::QualType type,
                                   const clang::Expr &at) {
  recorder.recordAccess(pointer, type, at);
  const Origin *origin = originHere(Reason::LoadedIndex, pointer.buffer->name);
  const Supply supply = Supply::loaded(origin, pointer.buffer->name + "[...]", pointer.number);
  if (type.isNull() || !isInteger(type))
    return type.isNull() ? Value::opaque(origin, pointer.number)
                         : freshValue(context, type, supply);
  if (std::exchange(loadedEpoch, recorder.epoch) != recorder.epoch)
    loaded.clear();
  Value &known = loaded[pointer.buffer][pointer.number.id()];
  if (known.is(Kind::Undefined) || known.number.range() != valuesOf(context, type))
    known = freshValue(context, type, supply);
  return known;
}

void DeviceMemory::storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                                 const clang::Expr &at) {
  Access &access = recorder.recordAccess(pointer, type, at);
  access.isWrite = true;
  access.value = value.number;
  const bool isConstant =
      !value.is(Kind::Record) && (!value.number.exists() || value.number.isConstant());
  ++(isConstant && !value.marks.fromArgument ? machine.constantStores : machine.work);
  loaded.erase(pointer.buffer);
}

Value DeviceMemory::fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                                  const clang::Expr &) {
  const clang::RecordDecl &record = *field.getParent();
  if (record.isInvalidDecl() || record.isDependentType() || !record.isCompleteDefinition())
    return Value::opaque(
        originHere(record.isDependentType() ? Reason::NotInstantiated : Reason::DidNotCompile),
        pointer.number);
  const uint64_t bits = context.getASTRecordLayout(&record).getFieldOffset(field.getFieldIndex());
  if (field.isBitField())
    return pointer;
  return Value::pointer(pointer.buffer, pointer.number + static_cast<int64_t>(bits / CHAR_BIT));
}

} // namespace dcu
