#include "analysis/frontend/evaluate/memory/Value.h"

#include "analysis/frontend/evaluate/memory/Targets.h"
#include "analysis/frontend/evaluate/memory/UntypedValues.h"
#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// A real that takes more to describe is a sum of data, and no position.
constexpr unsigned HeaviestRounded = 200;

Value anyElement() {
  return Value::opaque(originHere(Reason::NotModelled, "an element of an array"));
}

std::string memberName(const Supply &supply, Key key) {
  if (!key.field)
    return key.index.is(0) && !supply.isArray
               ? supply.name
               : supply.name + "[" +
                     (key.index.isConstant() ? toString(key.index / supply.keyStep) : "...") + "]";
  const std::string field = nameOf(*key.field).str();
  return supply.name.empty() || field.empty() ? supply.name + field : supply.name + "." + field;
}

bool mayHoldSizes(const clang::ASTContext &context, clang::QualType type) {
  return type.isNull() || type->isRecordType() || type->isArrayType() ||
         (isInteger(type) && context.getIntWidth(type) >= 32);
}

/// Its class hides it, or has methods that change the object.
bool isKeptByClass(const clang::FieldDecl &field) {
  const auto *owner = llvm::dyn_cast<clang::CXXRecordDecl>(field.getParent());
  return owner && (field.getAccess() != clang::AS_public ||
                   llvm::any_of(owner->methods(), [](const clang::CXXMethodDecl *method) {
                     return method->getIdentifier() && method->isInstance() && !method->isConst();
                   }));
}

Expr freshInteger(Interval range, const Supply &supply) {
  if (supply.kind == Supply::Kind::Zero)
    return 0;
  if (supply.kind == Supply::Kind::Input)
    return makeInputOfType(supply.name, range);
  Symbol symbol{
      .kind = Symbol::Kind::Unknown, .name = supply.name, .range = range, .origin = supply.origin};
  if (supply.kind == Supply::Kind::Loaded)
    symbol.kind = Symbol::Kind::Loaded;
  if (supply.dependency.exists())
    symbol.sources.push_back(supply.dependency);
  return makeSymbol(std::move(symbol));
}

/// Whether all that was written to some element of an array is what a read of it would give anyway.
bool hasOnlyLostPointers(const Value &element) {
  if (!element.is(Kind::Record) || !element.aggregate->supply ||
      !element.aggregate->supply->isAnyElement)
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

/// The code has listed the object's sizes, so fresh inputs cannot stand for them.
bool hasStatedShape(const Supply &supply) {
  return llvm::any_of(supply.methodResults, [](const auto &result) {
    return result.second.is(Kind::Record) && !result.second.aggregate->members.empty();
  });
}

/// Null unless `value` is a struct with a field that has been written.
const clang::FieldDecl *anyFieldOf(const Value &value) {
  return value.is(Kind::Record) && !value.aggregate->members.empty()
             ? value.aggregate->members.begin()->first.field
             : nullptr;
}

Value mergeRecords(Expr condition, const Value &a, const Value &b) {
  Aggregate merged{.supply = a.aggregate->supply, .closure = a.aggregate->closure};
  if (const Supply *other = b.aggregate->supply; merged.supply != other) {
    // What one side never set may be taken as the other has it, but for no other mixture.
    if (!merged.supply || !other)
      merged.supply = merged.supply ? merged.supply : b.aggregate->supply;
    else if (merged.supply->kind == other->kind && !hasStatedShape(*merged.supply) &&
             !hasStatedShape(*other))
      merged.supply = Scratch::keep(other->renamed(other->name));
    else
      merged.supply = Scratch::keep(
          Supply::unknown(originHere(Reason::NotModelled, "one of two objects"),
                          jointDependency(condition, jointDependency(merged.supply->dependency,
                                                                     other->dependency))));
    if (a.aggregate->supply && other)
      merged.supply->fromArgument = false;
  }
  const auto side = [](const Value &record, const Members::Member &written) {
    const Key key = written.first;
    if (key.field)
      return memberOf(key.field->getASTContext(), record, key, key.field->getType());
    const Value *element = record.aggregate->members.find(key);
    if (element)
      return *element;
    // A struct behind a pointer, which only the other path has written to.
    if (const clang::FieldDecl *field = anyFieldOf(written.second);
        field && key.index.isConstant() && record.aggregate->supply &&
        record.aggregate->members.empty())
      return memberOf(field->getASTContext(), record, key, {});
    return record.aggregate->supply || !key.index.isConstant() ? anyElement() : Value{};
  };
  for (const Value *record : {&a, &b})
    for (const Members::Member &member : record->aggregate->members) {
      const Key key = member.first;
      if (merged.members.find(key))
        continue;
      if (b.aggregate->members.find(key) == &member.second && record == &a)
        merged.members.share(member);
      else
        merged.members.set(key, merge(condition, side(a, member), side(b, member)));
    }
  return Value::record(merged);
}

/// A pointer that is moved by a size unless that is zero is moved by it in any case.
Expr mergeOffsets(Expr condition, Expr whenTrue, Expr whenFalse) {
  if (whenTrue == whenFalse || condition.has(trait::Varying | trait::Unreadable) ||
      (whenFalse - whenTrue).isConstant())
    return select(condition, whenTrue, whenFalse);
  const auto makesAlike = [&](Expr test) {
    return llvm::all_of(
        test.op() == Op::Or ? test.operands() : llvm::ArrayRef(test), [&](Expr way) {
          const Expr gap = assuming(way, whenFalse - whenTrue);
          return gap.is(0) || llvm::any_of(conjunctsOf(way), [&](Expr part) {
                   return part.op() == Op::IsZero && exactQuotient(gap, part.operand(0));
                 });
        });
  };
  if (makesAlike(condition))
    return whenFalse;
  return makesAlike(!condition) ? whenTrue : select(condition, whenTrue, whenFalse);
}

Value mergePointers(Expr condition, const Value &a, const Value &b) {
  // Double buffers take turns, and either stands for both, unless the host knows what they hold.
  const bool hasContents = a.buffer->kind == Buffer::Kind::Pageable ||
                           a.buffer->kind == Buffer::Kind::Pinned ||
                           a.buffer->kind == Buffer::Kind::Managed;
  const bool interchangeable = a.buffer->kind == b.buffer->kind && a.buffer->bytes.exists() &&
                               a.buffer->bytes == b.buffer->bytes && !a.buffer->isShared() &&
                               !hasContents;
  // One of two objects of the caller's is as free as either.
  const auto isCallersStart = [](const Value &pointer) {
    return pointer.buffer->isCallers() && pointer.number.is(0) && !pointer.marks.fromArgument;
  };
  if (a.buffer != b.buffer && isCallersStart(a) && isCallersStart(b) &&
      !condition.has(trait::Varying | trait::Unreadable))
    return Value::pointer(
        Arena::keep(Buffer{.elementBytes = a.buffer->elementBytes, .isEither = true}));
  const Expr offset = mergeOffsets(condition, a.number, b.number);
  if (a.buffer != b.buffer && interchangeable)
    for (const Buffer *either : {a.buffer, b.buffer})
      const_cast<Buffer *>(either)->isInterchanged = true;
  if (a.buffer == b.buffer || interchangeable)
    return Value::pointer(a.buffer, offset);
  const Buffer either{.name = a.buffer->name,
                      .elementBytes = a.buffer->elementBytes,
                      .isEither = true,
                      .choice = {{condition, a.buffer, b.buffer}}};
  if (const Origin *over = Budget::check(Limit::Candidates, either.candidates().size()))
    return Value::opaque(over, condition);
  return Value::pointer(Arena::keep(either), offset);
}

Value mergeFunctions(Expr condition, const Value &a, const Value &b) {
  std::vector<Callee> callees;
  const auto add = [&](llvm::ArrayRef<Callee> side, Expr taken) {
    // The latest ones stay. A null function stands for the others.
    for (const Callee &callee : side.take_front(Budget::of(Limit::Callees)))
      callees.push_back({taken && callee.condition, callee.function, callee.templateNumbers});
    if (Budget::check(Limit::Callees, side.size()))
      callees.push_back({taken, nullptr});
  };
  add(*a.callees, condition);
  add(*b.callees, !condition);
  return Value::function(std::move(callees));
}

Value mergeIntegers(Expr condition, const Value &a, const Value &b) {
  const Expr number = select(condition, a.number, b.number);
  const Origin *over = Budget::check(Limit::MergedWeight, number.get()->weight);
  Value merged = Value::integer(over ? makeUnknown(over, {number}, number.range()) : number);
  if (a.derivation || b.derivation)
    merged.derivation = Arena::keep(
        Derivation{Derivation::Kind::Choice, merged.number, derivationOf(a), derivationOf(b)});
  return merged;
}

Expr nullConditionOf(const Value &value) {
  return value.nullIf.exists() ? value.nullIf : Expr(value.isNull() ? 1 : 0);
}

Value mergeDifferent(Expr condition, const Value &a, const Value &b) {
  if (a.isNull() || b.isNull())
    return a.isNull() ? b : a;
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
  llvm::SmallSetVector<const Location *, 4> targets;
  for (const Value *side : {&a, &b})
    if (side->is(Kind::Address))
      targets.insert(side->location);
    else if (side->targets)
      targets.insert_range(*side->targets);
    else if (side->pointsIntoBuffer())
      for (const Buffer *hidden : side->buffer->candidates())
        const_cast<Buffer *>(hidden)->isInterchanged = true;
  Value either = Value::opaque(
      jointOrigin(a, b, targets.empty() ? Reason::NotModelled : Reason::UnknownPointer),
      jointDependency(condition, jointDependency(a.number, b.number)));
  if (a.rounded && b.rounded) {
    const Rounded both{select(condition, a.rounded->floor, b.rounded->floor),
                       select(condition, a.rounded->ceiling, b.rounded->ceiling),
                       select(condition, a.rounded->isNumber, b.rounded->isNumber)};
    if (both.ceiling.get()->weight <= HeaviestRounded)
      either.rounded = Scratch::keep(both);
  }
  if (!targets.empty())
    either.targets = Scratch::keep(std::vector(targets.begin(), targets.end()));
  return either;
}

} // namespace

const Location *Location::field(const clang::FieldDecl *declaration) const {
  return Scratch::keep(Location{this, {declaration, {}}, cell, nameOf(*declaration)});
}

const Location *Location::element(Expr index, int64_t count, int64_t bytes) const {
  return Scratch::keep(Location{this, {nullptr, index}, cell, name, count, bytes});
}

Value Value::constant(const llvm::APSInt &number) {
  constexpr int64_t Huge = Interval::Infinity / 2;
  return integer(std::clamp(number.extOrTrunc(64).getSExtValue(), -Huge, Huge));
}

Value Value::record(Aggregate aggregate) {
  return {.kind = Kind::Record, .aggregate = Scratch::keep(aggregate)};
}

Value Value::function(std::vector<Callee> callees) {
  return {.kind = Kind::Function, .callees = Scratch::keep(std::move(callees))};
}

Expr Value::asInteger() const {
  if (mayBeNumber(*this))
    return derivation->value;
  return is(Kind::Integer) ? number : makeUnknown(originOr(Reason::NotModelled), {number});
}

const Origin *Value::originOr(Reason reason) const { return jointOrigin(*this, *this, reason); }

Supply Supply::renamed(std::string newName) const {
  Supply same(kind, origin, std::move(newName), dependency);
  same.fromArgument = fromArgument;
  same.isAnyElement = isAnyElement;
  return same;
}

const Origin *jointOrigin(const Value &a, const Value &b, Reason reason) {
  for (const Value *value : {&a, &b}) {
    const Supply *supply = value->aggregate ? value->aggregate->supply : nullptr;
    if (const Origin *own = supply ? supply->origin : value->origin)
      return own;
  }
  if (a.is(Kind::Undefined) || b.is(Kind::Undefined))
    reason = Reason::Uninitialized;
  else if (a.is(Kind::Real) || b.is(Kind::Real))
    reason = Reason::RealNumber;
  return originHere(reason);
}

Value freshValue(const clang::ASTContext &context, clang::QualType type, Supply supply) {
  Value value;
  const bool fromArgument = supply.fromArgument;
  if (type.isNull() || type->isRecordType() || type->isArrayType()) {
    supply.isArray = !type.isNull() && type->isArrayType();
    value = Value::record({.supply = Scratch::keep(std::move(supply))});
  } else if (isInteger(type)) {
    value = Value::integer(freshInteger(valuesOf(context, type), supply));
  } else if (supply.kind == Supply::Kind::Zero && type->isPointerType()) {
    value = Value::pointer(nullptr);
  } else if (supply.kind == Supply::Kind::Input &&
             (type->isReferenceType() || type->isObjectPointerType() ||
              type->isVoidPointerType())) {
    const clang::QualType element = type->getPointeeType();
    const int64_t bytes = element->isVoidType() ? 0 : sizeOf(context, element).value_or(0);
    value = Value::pointer(Arena::keep(Buffer{.name = supply.name, .elementBytes = bytes}));
  } else if (supply.origin) {
    value = Value::opaque(supply.origin, supply.dependency);
  } else {
    value = Value::opaque(originHere(type->isDependentType()  ? Reason::NotInstantiated
                                     : type->isFloatingType() ? Reason::RealNumber
                                                              : Reason::UnknownPointer));
  }
  value.marks.fromArgument = fromArgument;
  return value;
}

Value memberOf(const clang::ASTContext &context, const Value &record, Key key,
               clang::QualType type) {
  if (record.is(Kind::Undefined))
    return record;
  if (const std::optional<int64_t> fixed = key.field ? fixedValueOf(*key.field) : std::nullopt)
    return Value::constant(llvm::APSInt::get(*fixed));
  if (!record.is(Kind::Record)) {
    Value part = Value::opaque(record.originOr(Reason::NotModelled), record.number);
    part.targets = record.targets;
    return part;
  }
  if (const Value *written = record.aggregate->members.find(key))
    return *written;
  Supply *supply = record.aggregate->supply;
  const bool isAtAnyIndex = !key.field && !key.index.isConstant();
  if (isAtAnyIndex && (!supply || !record.aggregate->members.empty()))
    return withTargetsOf(record, anyElement());
  if (!supply)
    return {};
  if (const Value *supplied = supply->supplied.find(key))
    return *supplied;
  const bool isAnyInput =
      supply->kind == Supply::Kind::Input && (isAtAnyIndex || supply->isAnyElement);
  if (isAnyInput && !mayHoldSizes(context, type))
    return anyElement();
  if (const Origin *over =
          isAnyInput ? Budget::check(Limit::TrackedElements, supply->supplied.size() + 1) : nullptr)
    return Value::opaque(over);
  Supply part = supply->renamed(memberName(*supply, key));
  part.isAnyElement = isAnyInput;
  Value fresh = freshValue(context, type, std::move(part));
  if (key.field && supply->kind == Supply::Kind::Input && fresh.is(Kind::Integer) &&
      fresh.number.symbol() && isKeptByClass(*key.field)) {
    Symbol state = *fresh.number.symbol();
    state.isState = true;
    fresh.number = makeSymbol(std::move(state));
  }
  if (key.field && supply->kind == Supply::Kind::Unknown && !supply->dependency.exists() &&
      fresh.is(Kind::Integer))
    fresh.number = makeSymbol({.kind = Symbol::Kind::Lost,
                               .name = memberName(*supply, key),
                               .range = fresh.number.range(),
                               .origin = supply->origin});
  supply->supplied.set(key, fresh);
  return fresh;
}

Value withMember(const Value &record, Key key, const Value &member) {
  if (!key.field && !key.index.isConstant() && record.is(Kind::Record) &&
      hasOnlyLostPointers(member))
    return record;
  Aggregate updated = record.is(Kind::Record) ? *record.aggregate : Aggregate{};
  const Origin *othersUnknown = record.origin;
  if (key.field ? key.field->getParent()->isUnion() : !key.index.isConstant())
    othersUnknown =
        originHere(Reason::NotModelled, key.field ? "a union" : "an element of an array");
  else if (!key.field && !othersUnknown)
    othersUnknown = Budget::check(Limit::TrackedElements, updated.members.size() + 1);
  if (othersUnknown)
    updated = {.supply = Scratch::keep(Supply::unknown(othersUnknown))};
  // An element at an index that is not constant may be this one.
  if (!key.field && !updated.members.empty() && !updated.members.begin()->first.field &&
      !updated.members.begin()->first.index.isConstant())
    updated.members = {};
  updated.members.set(key, member);
  return Value::record(updated);
}

bool isFilledWithInput(const Value &value) {
  const Aggregate *parts = value.aggregate;
  return parts && parts->members.empty() && parts->supply &&
         parts->supply->kind == Supply::Kind::Input;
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
  return makeUnknown(originHere(Reason::Dependency), {a, b});
}

Expr jointFit(Expr a, Expr b) {
  if (!a.exists() || !b.exists())
    return a.exists() ? a : b;
  return a && b;
}

Marks jointMarks(const Marks &a, const Marks &b) {
  Marks joint = a.clockRead >= b.clockRead ? a : b;
  joint.ballot = std::max(a.ballot, b.ballot);
  joint.shuffle = -1;
  joint.fromArgument = a.fromArgument || b.fromArgument;
  joint.idleAxes = a.idleAxes | b.idleAxes;
  joint.isOffNull = a.isOffNull && b.isOffNull;
  joint.mayBeUnset = a.mayBeUnset || b.mayBeUnset;
  joint.constant = a.constant ? a.constant : b.constant;
  joint.narrowedAt = a.narrowedAt ? a.narrowedAt : b.narrowedAt;
  joint.fits = jointFit(a.fits, b.fits);
  return joint;
}

const Derivation *derivationOf(const Value &value) {
  return value.derivation ? value.derivation
                          : Arena::keep(Derivation{Derivation::Kind::Leaf, value.asInteger()});
}

bool isSame(const Value &a, const Value &b) {
  return a.kind == b.kind && a.number == b.number && a.denominator == b.denominator &&
         a.buffer == b.buffer && a.aggregate == b.aggregate && a.callees == b.callees &&
         a.nullIf == b.nullIf && a.targets == b.targets && a.rounded == b.rounded &&
         a.marks.clockRead == b.marks.clockRead && a.marks.isOffNull == b.marks.isOffNull &&
         ((!mayBeNumber(a) && !mayBeNumber(b)) || a.derivation == b.derivation) &&
         isSameLocation(a.location, b.location);
}

Value merge(Expr condition, const Value &whenTrue, const Value &whenFalse) {
  if (whenTrue.is(Kind::Undefined) || whenFalse.is(Kind::Undefined) ||
      isSame(whenTrue, whenFalse)) {
    Value only = whenTrue.is(Kind::Undefined) ? whenFalse : whenTrue;
    only.marks.mayBeUnset |= whenFalse.marks.mayBeUnset || whenTrue.kind != whenFalse.kind;
    return only;
  }
  Value merged = mergeDifferent(condition, whenTrue, whenFalse);
  merged.marks = jointMarks(whenTrue.marks, whenFalse.marks);
  if (merged.marks.fits.exists() && whenTrue.marks.fits != whenFalse.marks.fits)
    merged.marks.fits = (!condition || jointFit(whenTrue.marks.fits, 1)) &&
                        (condition || jointFit(whenFalse.marks.fits, 1));
  if (merged.pointsIntoBuffer() || merged.is(Kind::Address)) {
    const Expr isNull = select(condition, nullConditionOf(whenTrue), nullConditionOf(whenFalse));
    merged.nullIf = isNull.is(0) ? Expr() : isNull;
  }
  return merged;
}

Value mapNumbers(const Value &value, llvm::function_ref<Expr(Expr)> map) {
  Value mapped = value;
  mapped.rounded = nullptr;
  if (value.number.exists())
    mapped.number = map(value.number);
  for (Expr *part : {&mapped.denominator, &mapped.nullIf, &mapped.marks.fits})
    if (part->exists())
      *part = map(*part);
  if (mapped.number != value.number)
    mapped.derivation = nullptr;
  if (value.is(Kind::Address) && value.location->isElement() &&
      map(value.location->key.index) != value.location->key.index)
    return Value::opaque(originHere(Reason::LoopCarried));
  if (value.is(Kind::Record)) {
    Aggregate aggregate = *value.aggregate;
    aggregate.members = {};
    for (const auto &[key, member] : value.aggregate->members)
      aggregate.members.set(key, mapNumbers(member, map));
    mapped.aggregate = Scratch::keep(aggregate);
  }
  return mapped;
}

} // namespace dcu
