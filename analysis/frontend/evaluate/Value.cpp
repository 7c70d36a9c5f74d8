#include "analysis/frontend/evaluate/Value.h"

#include "analysis/frontend/evaluate/Types.h"
#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/Decl.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// An array with more written elements than this holds data, not sizes or handles.
constexpr size_t MaxTrackedElements = 64;
/// A pointer that picks among more kernels than this is followed into the latest ones only.
constexpr size_t MaxCallees = 8;
/// A value that was chosen among so many paths is past reasoning about.
constexpr unsigned MaxMergedWeight = 3000;

const Value *findMember(const std::vector<std::pair<Key, Value>> &members, Key key) {
  for (const auto &member : members)
    if (member.first == key)
      return &member.second;
  return nullptr;
}

std::string memberName(const Origin &origin, Key key) {
  if (!key.field)
    return key.index.is(0)
               ? origin.name
               : origin.name + "[" + (key.index.isConstant() ? toString(key.index) : "...") + "]";
  const std::string field = nameOf(*key.field).str();
  return origin.name.empty() || field.empty() ? origin.name + field : origin.name + "." + field;
}

bool mayHoldSizes(const clang::ASTContext &context, clang::QualType type) {
  return type.isNull() || type->isRecordType() || type->isArrayType() ||
         (isInteger(type) && context.getIntWidth(type) >= 32);
}

Expr freshInteger(Interval range, const Origin &origin) {
  if (origin.kind == Origin::Kind::Zero)
    return 0;
  if (origin.kind == Origin::Kind::Input)
    return makeInput(
        origin.name,
        {0, range.high > UINT32_MAX ? LargestWideInput : std::min(range.high, LargestInput)});
  Symbol symbol{.name = origin.name, .range = range};
  if (origin.kind == Origin::Kind::Loaded)
    symbol.kind = Symbol::Kind::Loaded;
  if (origin.dependency.exists())
    symbol.sources.push_back(origin.dependency);
  return makeSymbol(std::move(symbol));
}

/// Whether all that was written to some element of an array is what a read of it would give anyway.
bool hasOnlyLostPointers(const Value &element) {
  if (!element.is(Kind::Record) || !element.aggregate->origin ||
      !element.aggregate->origin->isAnyElement)
    return false;
  return llvm::all_of(element.aggregate->members, [](const auto &member) {
    const clang::FieldDecl *field = member.first.field;
    return field && member.second.is(Kind::Opaque) &&
           field->getType()->getBaseElementTypeUnsafe()->isPointerType();
  });
}

bool isSameLocation(const Location *a, const Location *b) {
  if (a == b || !a || !b)
    return a == b;
  return a->cell == b->cell && a->key == b->key && isSameLocation(a->parent, b->parent);
}

Value mergeRecords(Expr condition, const Value &a, const Value &b) {
  Aggregate merged{.origin = a.aggregate->origin, .closure = a.aggregate->closure};
  if (const Origin *other = b.aggregate->origin; merged.origin != other) {
    const bool sameKind = merged.origin && other && merged.origin->kind == other->kind;
    merged.origin = sameKind ? Arena::keep(Origin{other->kind, other->name, other->dependency,
                                                  false, other->isAnyElement})
                             : nullptr;
  }
  const auto side = [](const Value &record, Key key) {
    if (key.field)
      return memberOf(key.field->getASTContext(), record, key, key.field->getType());
    const Value *element = findMember(record.aggregate->members, key);
    if (element)
      return *element;
    return record.aggregate->origin || !key.index.isConstant() ? Value::opaque() : Value{};
  };
  for (const Value *record : {&a, &b})
    for (const auto &[key, member] : record->aggregate->members)
      if (!findMember(merged.members, key))
        merged.members.emplace_back(key, merge(condition, side(a, key), side(b, key)));
  return Value::record(std::move(merged));
}

Value mergePointers(Expr condition, const Value &a, const Value &b) {
  if (a.isNull() || b.isNull())
    return a.isNull() ? b : a;
  // Double buffers take turns, and either stands for both.
  const bool interchangeable = a.buffer->kind == b.buffer->kind && a.buffer->bytes.exists() &&
                               a.buffer->bytes == b.buffer->bytes && !a.buffer->isShared();
  // One of two objects of the caller's is as free as either.
  const auto isCallersStart = [](const Value &pointer) {
    return pointer.buffer->isCallers() && pointer.number.is(0) && !pointer.marks.fromArgument;
  };
  if (a.buffer != b.buffer && isCallersStart(a) && isCallersStart(b) &&
      !condition.has(trait::Varying | trait::Unreadable))
    return Value::pointer(
        Arena::keep(Buffer{.elementBytes = a.buffer->elementBytes, .isEither = true}));
  if (a.buffer != b.buffer && !interchangeable)
    return Value::opaque(condition);
  return Value::pointer(a.buffer, select(condition, a.number, b.number));
}

Value mergeFunctions(Expr condition, const Value &a, const Value &b) {
  std::vector<Callee> callees;
  for (const Callee &callee : llvm::ArrayRef(*a.callees).take_front(MaxCallees))
    callees.push_back({condition && callee.condition, callee.function});
  for (const Callee &callee : llvm::ArrayRef(*b.callees).take_front(MaxCallees))
    callees.push_back({!condition && callee.condition, callee.function});
  return Value::function(std::move(callees));
}

Value mergeIntegers(Expr condition, const Value &a, const Value &b) {
  const Expr number = select(condition, a.number, b.number);
  Value merged =
      Value::integer(number.get()->weight > MaxMergedWeight ? makeUnknown({number}) : number);
  if (a.derivation || b.derivation)
    merged.derivation = Arena::keep(
        Derivation{Derivation::Kind::Choice, merged.number, derivationOf(a), derivationOf(b)});
  return merged;
}

Value mergeDifferent(Expr condition, const Value &a, const Value &b) {
  if (a.kind == b.kind) {
    if (a.is(Kind::Integer))
      return mergeIntegers(condition, a, b);
    if (a.is(Kind::Record))
      return mergeRecords(condition, a, b);
    if (a.is(Kind::Pointer))
      return mergePointers(condition, a, b);
    if (a.is(Kind::Function))
      return mergeFunctions(condition, a, b);
  }
  if (a.isNull() || b.isNull())
    return a.isNull() ? b : a;
  return Value::opaque(jointDependency(condition, jointDependency(a.number, b.number)));
}

} // namespace

const Location *Location::field(const clang::FieldDecl *declaration) const {
  return Arena::keep(Location{this, {declaration, {}}, cell, nameOf(*declaration)});
}

const Location *Location::element(Expr index, int64_t count, int64_t bytes) const {
  return Arena::keep(Location{this, {nullptr, index}, cell, name, count, bytes});
}

Value Value::constant(const llvm::APSInt &number) {
  constexpr int64_t Huge = Interval::Infinity / 2;
  return integer(std::clamp(number.extOrTrunc(64).getSExtValue(), -Huge, Huge));
}

Value Value::record(Aggregate aggregate) {
  return {.kind = Kind::Record, .aggregate = Arena::keep(std::move(aggregate))};
}

Value Value::function(std::vector<Callee> callees) {
  return {.kind = Kind::Function, .callees = Arena::keep(std::move(callees))};
}

Expr Value::asInteger() const { return is(Kind::Integer) ? number : makeUnknown({number}); }

Value freshValue(const clang::ASTContext &context, clang::QualType type, Origin origin) {
  Value value = Value::opaque(origin.dependency);
  const bool fromArgument = origin.fromArgument;
  if (type.isNull() || type->isRecordType() || type->isArrayType()) {
    value = Value::record({.origin = Arena::keep(std::move(origin))});
  } else if (isInteger(type)) {
    value = Value::integer(freshInteger(valuesOf(context, type), origin));
  } else if (origin.kind == Origin::Kind::Zero && type->isPointerType()) {
    value = Value::pointer(nullptr);
  } else if (origin.kind == Origin::Kind::Input &&
             (type->isReferenceType() || type->isObjectPointerType() ||
              type->isVoidPointerType())) {
    const clang::QualType element = type->getPointeeType();
    const int64_t bytes = element->isVoidType() ? 0 : sizeOf(context, element).value_or(0);
    value = Value::pointer(Arena::keep(Buffer{.name = origin.name, .elementBytes = bytes}));
  }
  value.marks.fromArgument = fromArgument;
  return value;
}

Value memberOf(const clang::ASTContext &context, const Value &record, Key key,
               clang::QualType type) {
  if (!record.is(Kind::Record))
    return record.is(Kind::Undefined) ? record : Value::opaque(record.number);
  if (const Value *written = findMember(record.aggregate->members, key))
    return *written;
  Origin *origin = record.aggregate->origin;
  const bool anyElement = !key.field && !key.index.isConstant();
  if (anyElement && (!origin || !record.aggregate->members.empty()))
    return Value::opaque();
  if (!origin)
    return {};
  if (const Value *supplied = findMember(origin->supplied, key))
    return *supplied;
  const bool isAnyInput =
      origin->kind == Origin::Kind::Input && (anyElement || origin->isAnyElement);
  if (isAnyInput && (!mayHoldSizes(context, type) || origin->supplied.size() >= MaxTrackedElements))
    return Value::opaque();
  Value fresh = freshValue(context, type,
                           {origin->kind, memberName(*origin, key), origin->dependency,
                            origin->fromArgument, isAnyInput});
  if (key.field && origin->kind == Origin::Kind::Unknown && !origin->dependency.exists() &&
      fresh.is(Kind::Integer))
    fresh.number = makeSymbol({Symbol::Kind::Lost, memberName(*origin, key), fresh.number.range()});
  origin->supplied.emplace_back(key, fresh);
  return fresh;
}

Value withMember(const Value &record, Key key, const Value &member) {
  if (!key.field && !key.index.isConstant() && record.is(Kind::Record) &&
      hasOnlyLostPointers(member))
    return record;
  Aggregate updated = record.is(Kind::Record) ? *record.aggregate : Aggregate{};
  const bool overwritesOthers =
      key.field ? key.field->getParent()->isUnion()
                : !key.index.isConstant() || updated.members.size() >= MaxTrackedElements;
  if (overwritesOthers || record.is(Kind::Opaque))
    updated = {.origin = Arena::keep(Origin{})};
  llvm::erase_if(updated.members, [&](const auto &other) {
    return other.first == key || (!other.first.field && !other.first.index.isConstant());
  });
  updated.members.emplace_back(key, member);
  return Value::record(std::move(updated));
}

bool isFilledWithInput(const Value &value) {
  const Aggregate *parts = value.aggregate;
  return parts && parts->members.empty() && parts->origin &&
         parts->origin->kind == Origin::Kind::Input;
}

bool holdsIntegers(const Value &value) {
  if (value.is(Kind::Record))
    return llvm::any_of(llvm::make_second_range(value.aggregate->members), holdsIntegers);
  return value.is(Kind::Integer) && !value.number.is(0);
}

Value fieldNamed(const Value &record, llvm::StringRef name) {
  if (record.is(Kind::Record))
    for (const auto &[key, member] : record.aggregate->members)
      if (key.field && nameOf(*key.field) == name)
        return member;
  return {};
}

Expr jointDependency(Expr a, Expr b) {
  if (!a.exists() || (b.exists() && (a.traits() & ~b.traits()) == 0))
    return b;
  if (!b.exists() || (b.traits() & ~a.traits()) == 0)
    return a;
  return makeUnknown({a, b});
}

Marks jointMarks(const Marks &a, const Marks &b) {
  Marks joint = a.clockRead >= b.clockRead ? a : b;
  joint.ballot = std::max(a.ballot, b.ballot);
  joint.fromArgument = a.fromArgument || b.fromArgument;
  joint.constant = a.constant ? a.constant : b.constant;
  joint.narrowedAt = a.narrowedAt ? a.narrowedAt : b.narrowedAt;
  return joint;
}

const Derivation *derivationOf(const Value &value) {
  return value.derivation ? value.derivation
                          : Arena::keep(Derivation{Derivation::Kind::Leaf, value.asInteger()});
}

bool isSame(const Value &a, const Value &b) {
  return a.kind == b.kind && a.number == b.number && a.denominator == b.denominator &&
         a.buffer == b.buffer && a.aggregate == b.aggregate && a.callees == b.callees &&
         a.marks.clockRead == b.marks.clockRead && isSameLocation(a.location, b.location);
}

Value merge(Expr condition, const Value &whenTrue, const Value &whenFalse) {
  if (whenFalse.is(Kind::Undefined) || isSame(whenTrue, whenFalse))
    return whenTrue;
  if (whenTrue.is(Kind::Undefined))
    return whenFalse;
  Value merged = mergeDifferent(condition, whenTrue, whenFalse);
  merged.marks = jointMarks(whenTrue.marks, whenFalse.marks);
  return merged;
}

Value mapNumbers(const Value &value, llvm::function_ref<Expr(Expr)> map) {
  Value mapped = value;
  if (value.number.exists())
    mapped.number = map(value.number);
  if (value.denominator.exists())
    mapped.denominator = map(value.denominator);
  if (mapped.number != value.number)
    mapped.derivation = nullptr;
  if (value.is(Kind::Address) && value.location->isElement() &&
      map(value.location->key.index) != value.location->key.index)
    return Value::opaque();
  if (value.is(Kind::Record)) {
    Aggregate aggregate = *value.aggregate;
    for (auto &member : aggregate.members)
      member.second = mapNumbers(member.second, map);
    mapped.aggregate = Arena::keep(std::move(aggregate));
  }
  return mapped;
}

} // namespace dcu
