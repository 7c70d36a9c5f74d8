#include "analysis/frontend/evaluate/device/KernelRecorder.h"

#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Calls `visit` on each list of operations in `run`, in a fixed order.
template <typename Run, typename Visit> void forEachList(Run &run, Visit visit) {
  visit(run.accesses);
  visit(run.quietAccesses);
  visit(run.unresolvedAccesses);
  visit(run.branches);
  visit(run.barriers);
  visit(run.waveOperations);
  visit(run.boundTests);
  visit(run.idleTests);
  visit(run.signTests);
  visit(run.quotients);
  visit(run.aborts);
  visit(run.narrowIndices);
  visit(run.loops);
  visit(run.opaqueCallOrders);
  visit(run.hiddenBarriers);
}

/// Whether `expr` is a variable, or a field of one, with no reference or pointer on the way.
bool namesVariable(const clang::Expr &expr) {
  if (const auto *member = llvm::dyn_cast<clang::MemberExpr>(expr.IgnoreParenImpCasts()))
    return !member->isArrow() && !member->getMemberDecl()->getType()->isReferenceType() &&
           namesVariable(*member->getBase());
  const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(expr.IgnoreParenImpCasts());
  return name && !name->refersToEnclosingVariableOrCapture() &&
         !llvm::isa<clang::BindingDecl>(name->getDecl()) &&
         !name->getDecl()->getType()->isReferenceType() &&
         !name->getDecl()->getType()->isPointerType() && !name->getDecl()->getType()->isArrayType();
}

bool isAsserted(const clang::ASTContext &context, const clang::Expr &test) {
  return test.getExprLoc().isMacroID() &&
         clang::Lexer::getImmediateMacroName(test.getExprLoc(), context.getSourceManager(),
                                             context.getLangOpts()) == "assert";
}

} // namespace

Operation KernelRecorder::operationAt(const clang::Expr &at) {
  return {machine.siteOf(at.IgnoreParens()->getSourceRange()), state.path, nextOrder++};
}

const Place *KernelRecorder::placeOfAccess(const clang::Expr &at) {
  const Place *place = index.placeOf(at.IgnoreParens()->getSourceRange());
  // A cast to a reference names the same object as its operand.
  if (const auto *conversion = llvm::dyn_cast<clang::CastExpr>(at.IgnoreParens()))
    placeOfAccess(*conversion->getSubExpr());
  trail.accesses.insert(place);
  return place;
}

void KernelRecorder::recordAccess(const Value &pointer, Access access, const clang::Expr &at) {
  placeOfAccess(at);
  static_cast<Operation &>(access) = operationAt(at);
  // What cannot be read may be on a way that the thread has not taken.
  access.offset =
      pointer.number.has(trait::Unknown) ? assuming(access.guard, pointer.number) : pointer.number;
  access.isByName = namesVariable(at);
  access.isNull = pointer.nullIf;
  const Expr size = pointer.buffer->bytes;
  const bool needsNoGuard = size.exists() && size.isConstant() &&
                            access.offset.range().within({0, size.constantPart() - access.bytes});
  access.fits = jointFit(pointer.marks.fits, needsNoGuard ? 1 : signsFor(access));
  recordChoices(*pointer.buffer, access);
  // A pointer that was loaded may point into any other buffer too.
  if (const Origin *origin = pointer.buffer->origin;
      origin && origin->reason == Reason::LoadedIndex)
    run.unresolvedAccesses.push_back({access, origin});
}

void KernelRecorder::recordChoices(const Buffer &buffer, Access access) {
  if (!buffer.choice) {
    access.buffer = &buffer;
    // An element of no size has no bytes to race on, or to leave unset.
    (access.bytes == 0 ? run.quietAccesses : accesses()).push_back(access);
    return;
  }
  const auto [condition, first, second] = *buffer.choice;
  for (const auto &[holds, chosen] : {std::pair(condition, first), std::pair(!condition, second)}) {
    Access narrowed = access;
    narrowed.guard = access.guard && holds;
    narrowed.offset = assuming(holds, access.offset);
    if (!narrowed.guard.is(0))
      recordChoices(*chosen, narrowed);
  }
}

void KernelRecorder::recordUse(const Value &pointer, clang::QualType type, const clang::Expr &at,
                               Access access) {
  access.bytes = sizeOf(context, type).value_or(1);
  access.isWrite = true;
  if (pointer.pointsIntoBuffer())
    recordAccess(pointer, access, at);
  else if (pointer.is(Kind::Address))
    noteArrayAccess(*pointer.location, /*isWrite=*/true, at);
  else
    noteUnresolved(pointer, at);
}

void KernelRecorder::noteUnresolved(const Value &pointer, const clang::Stmt &at) {
  const auto *expr = llvm::dyn_cast<clang::Expr>(&at);
  if (expr && (namesVariable(*expr) ||
               llvm::isa<clang::StringLiteral, clang::PredefinedExpr>(expr->IgnoreParenCasts())))
    return;
  if (expr)
    placeOfAccess(*expr);
  const clang::Stmt &access = expr ? *expr->IgnoreParens() : at;
  run.unresolvedAccesses.push_back(
      {{machine.siteOf(access.getSourceRange()), state.path, nextOrder},
       pointer.isNull() ? originHere(Reason::UnknownPointer, "it is null")
                        : pointer.originOr(Reason::UnknownPointer),
       pointer.isNull() || pointer.marks.isOffNull});
}

void KernelRecorder::recordOpaqueCall(Wait wait) {
  // What only some threads of every block call has no barrier for all.
  const auto picksThreads = [](Expr test) {
    return test.has(trait::Thread) && (test.traits() & ~trait::Thread) == 0;
  };
  if (wait == Wait::ForSomeThreads ||
      (wait == Wait::Possible && llvm::none_of(conjunctsOf(state.path), picksThreads)))
    run.hiddenBarriers.push_back(
        {{.guard = wait == Wait::Possible ? state.path : 1, .order = nextOrder}});
  run.opaqueCallOrders.push_back(nextOrder++);
}

void KernelRecorder::recordBarrier(const clang::Expr &at) {
  run.barriers.push_back({operationAt(at)});
  ++epoch;
}

void KernelRecorder::noteArrayAccess(const Location &location, bool isWrite,
                                     const clang::Expr &at) {
  if (frame->isUserCode && isThroughPointerOrArray(index, at) &&
      !trail.accesses.contains(index.placeOf(at.IgnoreParens()->getSourceRange())))
    run.harmlessAccesses.push_back(placeOfAccess(at));
  for (const Location *part = &location; part->parent; part = part->parent) {
    if (!part->isElement())
      continue;
    recordLocalArray(*part, isWrite, at);
    while (part->parent->isElement())
      part = part->parent;
  }
}

/// An array of arrays counts as one, so an index may run on into the next row.
void KernelRecorder::recordLocalArray(const Location &element, bool isWrite,
                                      const clang::Expr &at) {
  const Location *outermost = &element;
  Expr offset = element.key.index * element.elementBytes;
  while (outermost->parent->isElement()) {
    outermost = outermost->parent;
    offset = offset + outermost->key.index * outermost->elementBytes;
  }
  const int64_t bytes = outermost->length * outermost->elementBytes;
  if (bytes == 0) {
    // A part of a tuple is an element of no size.
    if (!element.key.index.isConstant() || element.elementBytes > 0)
      noteUnresolved(
          Value::opaque(frame->function && frame->function->isDependentContext()
                            ? originHere(Reason::NotInstantiated)
                            : originHere(Reason::NotModelled, "an array of unknown size")),
          at);
    return;
  }
  if (offset.range().within({0, bytes - element.elementBytes}))
    return;
  const Buffer *&buffer = localArrays[{outermost->name.data(), bytes}];
  if (!buffer)
    buffer = Arena::keep(
        Buffer{Buffer::Kind::Local, outermost->name.str(), bytes, element.elementBytes});
  accesses().push_back({operationAt(at), buffer, offset, element.elementBytes, isWrite});
  accesses().back().fits = signsFor(accesses().back());
}

Expr KernelRecorder::signsFor(const Access &access) const {
  constexpr Traits Free = trait::Input | trait::Unreadable | trait::HostCounter;
  if (unsignedSizes.empty())
    return 1;
  ExprSet used = symbolsIn(access.guard, Free);
  used.set_union(symbolsIn(access.offset, Free));
  Expr signs = 1;
  for (const Expr size : unsignedSizes)
    if (llvm::all_of(symbolsIn(size, Free), [&](Expr symbol) { return used.contains(symbol); }))
      signs = signs && size >= 0;
  return signs;
}

/// The uses that show a wrapped value are those that widen it, as a subscript does.
void KernelRecorder::requireFit(Value &value, clang::QualType type) {
  const Interval values = valuesOf(context, type);
  const unsigned bits = context.getIntWidth(type);
  if (!value.is(Kind::Integer) || bits > 32 || value.number.range().within(values))
    return;
  // That sizes leave room in 32 bits is assumed. Where there are none, nothing has to be.
  constexpr Traits Free = trait::Input | trait::Unreadable | trait::HostCounter;
  const bool checksBothEnds = bits < 32 || !(value.number.has(Free) || state.path.has(Free));
  if (checksBothEnds ||
      (values.low == 0 && (!value.number.has(trait::Unknown) || (-value.number).symbol())))
    value.marks.fits = jointFit(value.marks.fits, value.number >= values.low);
  if (checksBothEnds)
    value.marks.fits = jointFit(value.marks.fits, value.number <= values.high);
}

void KernelRecorder::abortPath() {
  run.aborts.push_back({.guard = state.path});
  machine.leave(/*forGood=*/true);
}

void KernelRecorder::mayHaveStopped(const Origin *origin, llvm::ArrayRef<Expr> touched) {
  state.path = state.path && makeUnknown(origin, touched, {0, 1});
  machine.countJump(/*forGood=*/false);
}

Value KernelRecorder::named(Value value, llvm::StringRef name, const Place *definition) {
  if (!definition || !value.is(Kind::Integer))
    return value;
  value.marks.constant = definition;
  const auto isThis = [&](const NamedConstant &constant) { return constant.name == name; };
  if (llvm::none_of(run.constants, isThis))
    run.constants.push_back({name.str(), value.number, definition});
  return value;
}

void KernelRecorder::noteIndex(const Value &, Value &value, const clang::Expr &at) {
  noteWidening(value, at, /*isKeptWide=*/false);
}

void KernelRecorder::noteComparison(const Value &left, const Value &right, const clang::Expr &at) {
  if (llvm::has_single_bit(left.marks.idleAxes) && !left.number.has(trait::Position) &&
      right.marks.fromArgument && !right.number.has(trait::Varying) && !state.isDead() &&
      !isAsserted(context, at))
    run.idleTests.push_back({operationAt(at), left.number, right.number,
                             static_cast<unsigned>(llvm::countr_zero(left.marks.idleAxes))});
  // The length of one item of a batch is loaded, at a block index that the position does not have.
  const auto isLengthFor = [](Expr length, Expr position) {
    return length.symbol() && length.has(trait::Loaded) &&
           !length.has((trait::Varying & ~trait::Block) | (position.traits() & trait::Block));
  };
  const bool isLeft = left.number.has(trait::Position) && !isLengthFor(left.number, right.number);
  const Value &position = isLeft ? left : right;
  const Value &bound = isLeft ? right : left;
  if (!position.number.has(trait::Position) ||
      (bound.number.has(trait::Varying) && !isLengthFor(bound.number, position.number)) ||
      state.isDead() || position.number.has(trait::Loaded) ||
      llvm::any_of(symbolsIn(position.number, trait::Unknown),
                   [](Expr unknown) { return unknown.has(trait::Varying); }))
    return;
  const clang::Expr *product = bound.marks.narrowedAt;

  // `i <= n - 1` is `i < n`.
  const bool isInclusive = !isLeft && bound.number.constantPart() >= 0;
  run.boundTests.push_back({operationAt(at), position.number, bound.number + (isLeft ? 0 : 1),
                            bound.marks.fromArgument, isInclusive,
                            product && product->getType()->isSignedIntegerType()
                                ? machine.siteOf(product->getSourceRange())
                                : nullptr,
                            isAsserted(context, at)});
}

void KernelRecorder::noteSignTest(Expr value, const clang::Expr &at) {
  if (value.symbol() && value.has(trait::Unreadable) && value.range().low < 0 &&
      frame->isUserCode && !state.isDead() && !isAsserted(context, at))
    run.signTests.push_back({operationAt(at), value});
}

void KernelRecorder::noteWideProduct(const Value &value) {
  const Expr product = value.number;
  if (frame->isUserCode && product.has(trait::Input) &&
      !llvm::is_contained(run.wideProducts, product))
    run.wideProducts.push_back(product);
}

void KernelRecorder::noteWidening(Value &value, const clang::Expr &at, bool isKeptWide) {
  if (isInteger(at.getType()))
    requireFit(value, at.getType());
  const clang::Expr *narrowed = value.marks.narrowedAt;
  const Traits large = trait::Block | trait::Input | (isKeptWide ? trait::Loaded : 0);
  if (!narrowed || !value.is(Kind::Integer) || !value.number.has(large) ||
      !isInteger(at.getType()) || context.getIntWidth(at.getType()) != 32)
    return;
  run.narrowIndices.push_back({operationAt(*narrowed), value.number,
                               at.getType()->isSignedIntegerType(),
                               llvm::isa<clang::CastExpr>(narrowed), isKeptWide});
}

void KernelRecorder::noteConversion(Value &value, clang::QualType from, clang::QualType to,
                                    const clang::Expr &at) {
  const unsigned fromBits = context.getIntWidth(from);
  const unsigned toBits = context.getIntWidth(to);
  if (fromBits < 32 && toBits > fromBits)
    requireFit(value, from);
  if (fromBits == 32 && toBits == 64) {
    if (const auto *conversion = llvm::dyn_cast<clang::CastExpr>(&at))
      noteWidening(value, *conversion->getSubExpr(),
                   storedIn64Bits(context, frame->statement) != nullptr);
    value.marks.narrowedAt = nullptr;
  }
  if (fromBits != 64 || toBits > 32)
    return;
  value.marks.narrowedAt = value.number.has(trait::Block | trait::Input) ? &at : nullptr;
  if (const int ballot = std::exchange(value.marks.ballot, -1);
      ballot >= 0 && static_cast<size_t>(ballot) < run.waveOperations.size())
    run.waveOperations[ballot].narrowedAt = machine.siteOf(at.getSourceRange());
}

void KernelRecorder::noteRemainder(const Value &dividend, const Value &divisor, const Value &) {
  if (!dividend.number.has(trait::Varying))
    run.remainders.emplace_back(dividend.number, divisor.number);
}

void KernelRecorder::noteQuotient(Expr dividend, Expr divisor, const Value &,
                                  const clang::Expr &at) {
  if (frame->isUserCode && !state.isDead() && dividend.op() != Op::Sum &&
      !dividend.has(trait::Varying) && !divisor.has(trait::Varying))
    run.quotients.push_back({operationAt(at), dividend, divisor});
}

void KernelRecorder::noteNarrowShift(Expr distance, const clang::Expr &at) {
  if (distance.has(trait::Thread) && frame->isUserCode)
    run.waveOperations.push_back({operationAt(at), WaveOperation::Kind::NarrowLaneBit, distance});
}

void KernelRecorder::noteUpperVotes(int position) {
  if (static_cast<size_t>(position) < run.waveOperations.size())
    run.waveOperations[position].isReadInHalves = true;
}

void KernelRecorder::noteShuffleUse(int position) {
  if (static_cast<size_t>(position) >= run.waveOperations.size())
    return;
  Expr &usedIf = run.waveOperations[position].usedIf;
  usedIf = usedIf.exists() ? usedIf || state.path : state.path;
}

void KernelRecorder::noteBranch(const Branch &branch) {
  if (!frame->isUserCode)
    return;
  run.branches.emplace_back(branch).order = nextOrder++;
}

void KernelRecorder::noteLoop(Expr counter, Expr, const LoopStarts &starts,
                              const Checkpoint &start) {
  run.loops.push_back({counter, static_cast<unsigned>(start.back()), nextOrder, starts});
  ++epoch;
}

bool KernelRecorder::isHiddenSince(const Checkpoint &since,
                                   llvm::function_ref<bool(Expr)> isCarried) const {
  return llvm::any_of(run.accesses, [&](const Access &access) {
    return access.order >= since.back() && access.buffer->isShared() &&
           (isCarried(access.offset) || isCarried(access.guard));
  });
}

Checkpoint KernelRecorder::checkpoint() const {
  Checkpoint sizes;
  forEachList(run, [&](const auto &list) { sizes.push_back(list.size()); });
  sizes.push_back(nextOrder);
  return sizes;
}

void KernelRecorder::rollBack(const Checkpoint &to) {
  const size_t *size = to.begin();
  forEachList(run, [&](auto &list) { list.resize(*size++); });
}

void KernelRecorder::restrictSince(const Checkpoint &since, Expr condition) {
  const size_t *size = since.begin();
  forEachList(run, [&](auto &list) {
    for (auto &entry : llvm::drop_begin(list, *size++))
      if constexpr (std::is_base_of_v<Operation, std::decay_t<decltype(entry)>>)
        entry.guard = entry.guard && condition;
  });
}

} // namespace dcu
