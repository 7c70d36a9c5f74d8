#include "analysis/frontend/evaluate/host/HostRecorder.h"

#include "analysis/frontend/evaluate/memory/Paths.h"
#include "analysis/frontend/evaluate/memory/UntypedValues.h"
#include "analysis/timeline/Uses.h"

#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

const clang::Expr *releasedBy(const clang::Expr &release) {
  if (const auto *deletion = llvm::dyn_cast<clang::CXXDeleteExpr>(&release))
    return deletion->getArgument();
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&release);
  return call && call->getNumArgs() > 0 ? call->getArg(0) : nullptr;
}

} // namespace

HostEvent &HostRecorder::addEvent(HostEvent::Kind kind, const clang::Expr *at) {
  return timeline.events.emplace_back(
      HostEvent{.kind = kind,
                .site = at ? machine.siteOf(at->getSourceRange()) : nullptr,
                .guard = state.path,
                .device = device,
                .isStatusUsed = at != frame->statement});
}

void HostRecorder::addAllocation(const Buffer &buffer, const clang::Expr *at,
                                 llvm::StringRef callee) {
  HostEvent &event = addEvent(HostEvent::Kind::Allocate, at);
  event.buffer = &buffer;
  event.callee = callee;
  custody.noteMade(buffer);
}

bool HostRecorder::isUnwritten(const Buffer &buffer) const {
  return buffer.kind == Buffer::Kind::Device && custody.isMadeHere(buffer) &&
         !buffer.isInterchanged && machine.skipped.empty() &&
         firstUnseenUse(timeline, buffer) > timeline.events.size() &&
         llvm::none_of(timeline.events, [&](const HostEvent &event) {
           return event.transfer && event.transfer->destination.buffer == &buffer;
         });
}

void HostRecorder::addRelease(HostEvent::Kind kind, const Value &pointer, const clang::Expr &at,
                              llvm::StringRef callee, Handle stream) {
  if (pointer.isNull() || (pointer.is(Kind::Integer) && pointer.number.is(0)))
    return;
  const Expr isSet = pointer.nullIf.exists() ? !pointer.nullIf : Expr(1);
  // What code out of view has given is none of the buffers that were not lent to it.
  const Buffer *whole = pointer.origin && isOutOfView(pointer.origin->reason)
                            ? Arena::keep(Buffer{.origin = pointer.origin})
                            : pointer.buffer;
  llvm::SmallVector<std::pair<const Buffer *, Expr>, 2> freed{{nullptr, 1}};
  if (whole)
    freed = whole->cases();
  const clang::Expr *operand = releasedBy(at);
  if (const Buffer *standIn =
          operand && kind != HostEvent::Kind::Destroy && (!whole || whole->isCallers())
              ? custody.bufferBySource(*operand)
              : nullptr)
    freed.append(standIn->cases());
  for (const auto &[buffer, holds] : llvm::reverse(freed)) {
    HostEvent &event = addEvent(kind, &at);
    event.buffer = buffer;
    event.condition = state.path && isSet && holds;
    event.mayBeUnset = pointer.marks.mayBeUnset;
    event.offset = pointer.number;
    event.stream = stream;
    event.callee = callee;
  }
}

void HostRecorder::noteDelete(const Value &pointer, const clang::Expr &at) {
  // A class's own `operator new` may have given any memory.
  const auto isOfOwnClass = [](const Buffer *buffer) {
    return buffer->kind == Buffer::Kind::Unseen && !buffer->isCallers();
  };
  if (pointer.pointsIntoBuffer() && llvm::any_of(pointer.buffer->candidates(), isOfOwnClass))
    noteKept(pointer);
  else
    addRelease(HostEvent::Kind::FreeOnHost, pointer, at, "delete");
}

Launch HostRecorder::launchHere(const clang::Expr &at, llvm::StringRef callee) {
  noteGuess(machine.skipped.empty() ? nullptr : machine.skipped.front());
  return {.site = machine.siteOf(at.getSourceRange(), callee),
          .kernelName = callee.str(),
          .condition = withSettledTests(conditionHere(), callee.empty() ? ~Traits{0} : trait::Lost),
          .tailUses = tailUses,
          .guess = guess,
          .hasUnseenCallers = hasUnseenCallers};
}

void HostRecorder::require(Expr condition) {
  for (const Expr part : conjunctsOf(condition))
    endings.push_back(state.path && !part);
}

Expr HostRecorder::settle(Expr condition) {
  // A test of something that is no size (a file opened, an option matched) can go either way.
  Substitution freed;
  for (const Expr test : findIn(condition, trait::Unreadable, [](Expr part) {
         return part.isCondition() && part.op() < Op::And &&
                !part.has(trait::Input | trait::HostCounter) &&
                !testsDivisibility(part, trait::Unknown);
       })) {
    if (!choices.contains(test)) {
      const Expr choice = truthOf(makeInput({}, {0, 1}));
      choices[test] = choice;
      choices[!test] = !choice;
    }
    freed.bind(test, choices.lookup(test));
  }
  return freed(condition);
}

Expr HostRecorder::withSettledTests(Expr condition, Traits of) const {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(condition);
  const size_t count = parts.size();
  for (const auto &[test, choice] : choices)
    if (test.op() == Op::IsNegative && test.has(of) &&
        llvm::is_contained(llvm::ArrayRef(parts).take_front(count), choice))
      parts.push_back(test);
  return allOf(parts);
}

Expr HostRecorder::testsBehindChoicesIn(const Launch &launch) const {
  ExprSet used;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer && argument.number.value.has(trait::Unreadable))
      used.set_union(symbolsIn(argument.number.value, ~Traits{0}));
  });
  if (used.empty())
    return 1;
  Expr ties = 1;
  for (const auto &[test, choice] : choices)
    if (test.op() == Op::IsNegative && used.contains(symbolsIn(choice, trait::Input).front()) &&
        llvm::set_is_subset(symbolsIn(test, ~Traits{0}), used))
      ties = ties && (!choice || test);
  return ties;
}

Expr HostRecorder::pinned(Expr value) const {
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(state.path);
  if (value.has(trait::Unreadable))
    for (const auto &[test, choice] : choices)
      if (llvm::is_contained(tests, choice))
        tests.push_back(test);
  for (const Expr test : tests)
    if (test.op() == Op::IsZero && !value.isConstant() && (value - test.operand(0)).isConstant())
      return value - test.operand(0);
  // A test of a value that depends on the path is spread over its choices.
  if (value.op() == Op::Select)
    for (const Expr test :
         findIn(state.path, value.traits(), [](Expr part) { return part.op() == Op::IsZero; }))
      if (const int64_t size = std::abs(test.operand(0).constantPart());
          size > 0 && assuming(state.path, equal(value, size)).is(1))
        return size;
  return value;
}

void HostRecorder::abortPath() {
  // Reporting an error on the way out is no wait for the paths that go on.
  for (HostEvent &event : llvm::reverse(timeline.events)) {
    if (state.path.is(1) || event.kind != HostEvent::Kind::Opaque || event.guard != state.path)
      break;
    event.guard = 0;
  }
  endings.push_back(state.path);
  state.path = 0;
}

void HostRecorder::mayHaveStopped(const Origin *origin, llvm::ArrayRef<Expr> touched) {
  if (const Expr passed = makeUnknown(origin, touched, {0, 1});
      passed.has(trait::Input | trait::Lost))
    endings.push_back(state.path && !passed);
}

Expr HostRecorder::conditionHere() const {
  const std::tuple here(state.path, facts, endings.size());
  if (here == conditionAt)
    return lastCondition;
  conditionAt = here;
  llvm::SmallVector<Expr, 8> holding = conjunctsOf(state.path);
  llvm::SmallDenseMap<Expr, bool, 32> known;
  for (const Expr part : holding) {
    known[part] = true;
    known[!part] = false;
  }
  for (const Expr ending : endings) {
    llvm::SmallVector<Expr, 8> parts = conjunctsOf(ending);
    if (llvm::any_of(parts, [&](Expr part) { return !known.lookup_or(part, true); }))
      continue;
    llvm::erase_if(parts, [&](Expr part) { return known.contains(part); });
    holding.push_back(!allOf(parts));
  }
  holding.push_back(facts);
  return lastCondition = shortened(holding);
}

void HostRecorder::nameInputs(Expr number, llvm::StringRef name) {
  // The variable that gets an option parser's result says more than the parser's own.
  for (const Expr choice : choicesOf(number)) {
    const Symbol *symbol = choice.symbol();
    if (!symbol || (!symbol->name.empty() && namingDepths.lookup(choice) <= frame->depth))
      continue;
    namingDepths[choice] = frame->depth;
    const_cast<Symbol *>(symbol)->name = name;
  }
}

Value HostRecorder::named(Value value, llvm::StringRef name, const Place *definition) {
  if (name.empty())
    return value;
  // A vector has its buffer under the number -2.
  const Value *data =
      value.is(Kind::Record) ? value.aggregate->members.find({nullptr, -2}) : &value;
  if (data && data->pointsIntoBuffer() && data->buffer->name.empty())
    const_cast<Buffer *>(data->buffer)->name = name;
  if (value.is(Kind::Record) && value.aggregate->supply && value.aggregate->supply->name.empty())
    value.aggregate->supply->name = name;
  if (value.is(Kind::Real))
    nameIfAnonymous(value.number, name);
  if (mayBeNumber(value))
    nameIfAnonymous(value.asInteger(), name);
  if (!value.is(Kind::Integer))
    return value;
  nameInputs(value.number, name);
  for (const auto &[overridden, replacement] : overrides)
    if (overridden == name && value.number.isConstant() &&
        value.number.is(
            overriddenValues.try_emplace(name, value.number.constantPart()).first->second))
      value = Value::integer(replacement);
  const auto kind = definition ? Derivation::Kind::Constant : Derivation::Kind::Variable;
  value.derivation =
      Arena::keep(Derivation{kind, value.number, value.derivation, nullptr, name, definition});
  return value;
}

void HostRecorder::noteIndex(const Value &pointer, Value &value, const clang::Expr &at) {
  if (value.derivation && !value.derivation->value.has(trait::Unreadable))
    tailUses->push_back(value.derivation);
  const bool mayBeOnDevice =
      pointer.is(Kind::Opaque) ||
      (pointer.pointsIntoBuffer() && (pointer.buffer->kind == Buffer::Kind::Device ||
                                      pointer.buffer->kind == Buffer::Kind::Unseen));
  if (mayBeOnDevice && value.is(Kind::Integer) && value.marks.narrowedAt &&
      isInteger(at.getType()) && context.getIntWidth(at.getType()) == 32)
    noteNarrowSize({.value = value.number,
                    .isSigned = at.getType()->isSignedIntegerType(),
                    .use = NarrowSize::Use::Offset,
                    .buffer = pointer.buffer},
                   *value.marks.narrowedAt);
}

void HostRecorder::noteConversion(Value &value, clang::QualType from, clang::QualType to,
                                  const clang::Expr &at) {
  const unsigned fromBits = context.getIntWidth(from);
  const unsigned toBits = context.getIntWidth(to);
  if (fromBits == 64 && toBits == 32) {
    const bool isWide = isCountedIn64Bits(value.derivation);
    const bool isCount = value.number.symbol() || (isWide && value.number.op() == Op::Product);
    if (isCount || (isWide && unitOf(value.derivation)))
      noteNarrowSize({.value = value.number,
                      .isSigned = to->isSignedIntegerType(),
                      .use = isCount ? NarrowSize::Use::Count : NarrowSize::Use::Bytes},
                     at);
  }
  if (fromBits != 32 || toBits != 64)
    return;
  const clang::Expr *stored = storedIn64Bits(context, frame->statement);
  const auto *implicit = llvm::dyn_cast<clang::ImplicitCastExpr>(&at);
  if (const clang::Expr *product = std::exchange(value.marks.narrowedAt, nullptr))
    noteNarrowSize(
        {.value = value.number,
         .isSigned = from->isSignedIntegerType(),
         .use = NarrowSize::Use::Widened,
         .isKeptWide = stored != nullptr,
         .isWidenedOnPurpose = stored == &at || !implicit || implicit->isPartOfExplicitCast()},
        *product);
}

void HostRecorder::noteWideProduct(const Value &product) {
  // A `sizeof` widens a product whether or not its writer thought of that.
  if (frame->isUserCode && product.number.has(trait::Input) &&
      !llvm::is_contained(timeline.wideProducts, product.number) && !hasSizeOf(product.derivation))
    timeline.wideProducts.push_back(product.number);
}

void HostRecorder::noteNarrowSize(NarrowSize size, const clang::Expr &at) {
  const auto isSame = [&](const NarrowSize &other) {
    return other.value == size.value && other.use == size.use;
  };
  if (!frame->isUserCode || !size.value.has(trait::Input | trait::Lost) ||
      size.value.range().high <= INT32_MAX || llvm::any_of(timeline.narrowSizes, isSame))
    return;
  size.site = machine.siteOf(at.getSourceRange());
  size.condition = conditionHere();
  size.position = timeline.events.size();
  timeline.narrowSizes.push_back(size);
}

void HostRecorder::noteLoop(Expr, Expr trips, const LoopStarts &, const Checkpoint &start) {
  const auto isOnWayOut = [&](const HostEvent &event) {
    const auto tests = conjunctsOf(event.guard);
    return llvm::any_of(llvm::drop_begin(endings, start[1]), [&](Expr ending) {
      return llvm::all_of(conjunctsOf(ending),
                          [&](Expr test) { return llvm::is_contained(tests, test); });
    });
  };
  for (HostEvent &event : llvm::drop_begin(timeline.events, start.front())) {
    // See `CountedLoop`.
    if (!std::exchange(event.isInLoop, true) && trips.exists() &&
        event.kind != HostEvent::Kind::Interval && !isOnWayOut(event)) {
      event.start = start.front();
      event.end = timeline.events.size();
    }
  }
  if (trips.exists() && trips.isConstant())
    for (HostEvent &event : llvm::drop_begin(timeline.events, start.front()))
      event.repeats =
          std::min(event.repeats * std::min(trips.constantPart(), LargestInput), LargestInput);
}

bool HostRecorder::isHiddenSince(const Checkpoint &since,
                                 llvm::function_ref<bool(Expr)> isCarried) const {
  return llvm::any_of(
      llvm::drop_begin(timeline.events, since.front()), [&](const HostEvent &event) {
        return event.launch && llvm::any_of(event.launch->grid, [&](const Quantity &side) {
                 return isCarried(side.value);
               });
      });
}

void HostRecorder::noteRemainder(const Value &, const Value &, const Value &result) {
  tailUses->push_back(result.derivation);
}

void HostRecorder::noteQuotient(Expr dividend, Expr, const Value &result, const clang::Expr &) {
  if (result.derivation && !dividend.has(trait::Unreadable))
    tailUses->push_back(result.derivation);
}

void HostRecorder::noteLoopStart(const Derivation &start) { tailUses->push_back(&start); }

void HostRecorder::noteInterval(int start, int end) {
  // A read from a discarded round of a loop no longer has its position.
  const auto isRead = [&](size_t position) {
    return position < timeline.events.size() &&
           timeline.events[position].kind == HostEvent::Kind::ReadClock;
  };
  if (!isRead(start) || !isRead(end))
    return;
  HostEvent &interval = addEvent(HostEvent::Kind::Interval, nullptr);
  interval.start = start;
  interval.end = end;
}

Checkpoint HostRecorder::checkpoint() const {
  return {timeline.events.size(),      endings.size(),       calls.size(),
          timeline.narrowSizes.size(), timeline.uses.size(), found.size()};
}

void HostRecorder::rollBack(const Checkpoint &to) {
  conditionAt = {};
  const size_t *size = to.begin();
  timeline.events.resize(*size++);
  endings.resize(*size++);
  calls.resize(*size++);
  timeline.narrowSizes.resize(*size++);
  timeline.uses.resize(*size++);
  found.resize(*size);
}

void HostRecorder::restrictSince(const Checkpoint &since, Expr condition) {
  for (const FoundLaunch &each : llvm::drop_begin(found, since.back()))
    each.launch->condition = each.launch->condition && condition;
  for (const OutgoingCall &call : llvm::drop_begin(calls, since[2]))
    call.launch->condition = call.launch->condition && condition;
}

} // namespace dcu
