#include "analysis/frontend/evaluate/HostEvaluator.h"

#include "analysis/frontend/evaluate/GpuLibraries.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// A function that never reaches the GPU is skipped above this size, whatever it returns.
constexpr unsigned MaxPlainFunctionSize = 6000;
/// The same, once a good part of the steps is spent.
constexpr unsigned MaxHelperSize = 150;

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
    return !findIn(facts, trait::Input, [&](Expr part) {
              return (part.op() == Op::IsZero || part.has(trait::Unreadable)) &&
                     part.op() < Op::And && mentions(part, input);
            }).empty();
  };
  const auto isRounded = [&](Term term) {
    return term.coefficient < 0 && term.atom.op() == Op::Remainder;
  };
  return hasFreeTerm && llvm::none_of(termsOf(value), isRounded) &&
         llvm::none_of(inputsIn(value), isChecked);
}

template <typename Line, typename Visit> void forEachList(Line &timeline, Visit visit) {
  visit(timeline.events);
  visit(timeline.transfers);
  visit(timeline.hostAccesses);
}

} // namespace

HostEvaluator::HostEvaluator(SourceIndex &index, const Target &target, const Witness &overrides)
    : Evaluator(index, target, /*onDevice=*/false), overrides(overrides) {}

const Location &HostEvaluator::contentsOf(const Buffer &buffer) {
  const Location *&location = contents[&buffer];
  if (!location) {
    location =
        newStatic(buffer.isCallers() ? freshValue(context, {}, {Origin::Kind::Input, buffer.name})
                                     : Value{},
                  {})
            .location;
  }
  return *location;
}

bool HostEvaluator::isReachable(const Buffer &buffer, bool isWrite, const clang::Expr &at) {
  if (buffer.kind != Buffer::Kind::Device)
    return true;
  timeline.hostAccesses.push_back({siteOf(at.getSourceRange()), conditionHere(), &buffer, isWrite});
  return false;
}

Value HostEvaluator::loadFromBuffer(const Value &pointer, clang::QualType type,
                                    const clang::Expr &at) {
  if (!isReachable(*pointer.buffer, /*isWrite=*/false, at))
    return unknownOf(type);
  return load(Value::address(contentsOf(*pointer.buffer).element(pointer.number)), type, at);
}

void HostEvaluator::storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                                  const clang::Expr &at) {
  if (!isReachable(*pointer.buffer, /*isWrite=*/true, at))
    return;
  const bool isData = !type.isNull() && type->isArithmeticType() && !value.marks.holdsClock();
  if (!isData || pointer.number.isConstant())
    store(Value::address(contentsOf(*pointer.buffer).element(pointer.number)), value, type, at);
  else if (value.is(Kind::Integer) && !canBeAnyNumber(value.number, conditionHere()))
    state.write(context, contentsOf(*pointer.buffer), Value::opaque());
  else
    forgetBuffer(*pointer.buffer);
}

Value HostEvaluator::fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                                   const clang::Expr &) {
  // `&p->field` on a device pointer is only arithmetic, so the access waits for a load or a store.
  if (pointer.buffer->kind == Buffer::Kind::Device)
    return Value::pointer(pointer.buffer, makeUnknown({pointer.number}));
  return Value::address(contentsOf(*pointer.buffer).element(pointer.number)->field(&field));
}

void HostEvaluator::forgetBuffer(const Buffer &buffer) {
  const Value data = freshValue(context, {}, {Origin::Kind::Input, buffer.name});
  const Location *location = contents.lookup(&buffer);
  if (!location)
    contents[&buffer] = newStatic(data, {}).location;
  else if (state.cell(location->cell).is(Kind::Undefined))
    state.setCell(location->cell, data);
  else
    forget(Value::address(location));
}

Value HostEvaluator::staticAddress(const clang::VarDecl &variable) {
  const llvm::StringRef name = nameOf(variable);
  const clang::QualType type = variable.getType();
  if (variable.hasAttr<clang::CUDADeviceAttr>() || variable.hasAttr<clang::CUDAConstantAttr>() ||
      variable.hasAttr<clang::HIPManagedAttr>())
    return Value::pointer(Arena::keep(Buffer{
        .name = name.str(), .site = Arena::keep(Site{index.placeOf(variable.getLocation())})}));
  if (!index.isUser(variable) || type->isReferenceType())
    return newStatic(Value::opaque(), name);

  // A global that is only ever zero here is set from another file.
  const clang::Expr *initializer = variable.getAnyInitializer();
  const bool isAsInitialized = timeline.isMain || !index.mayChange(variable);
  if (initializer && isAsInitialized && !variable.isStaticLocal()) {
    Frame own;
    const llvm::SaveAndRestore inOwnFrame(frame, &own);
    const llvm::SaveAndRestore onEveryPath(state.path, Expr(1));
    const Value value = initialValue(initializer, type);
    const bool isBlank = value.is(Kind::Record) ? value.aggregate->members.empty()
                                                : !value.number.exists() || value.number.is(0);
    if (!isBlank)
      return newStatic(named(value, name, nullptr), name);
  }
  if (variable.isStaticLocal() && initializer && !index.mayChange(variable))
    return newStatic(named(initialValue(initializer, type), name, nullptr), name);
  if (const std::optional<Value> value = valueFromSetUp(variable))
    return newStatic(*value, name);
  // What another function of this file computes for it is not the user's free choice.
  const bool isComputed = index.mayChange(variable) && isInteger(type) && !timeline.isMain;
  return newStatic(
      freshValue(context, type,
                 {isComputed ? Origin::Kind::Unknown : Origin::Kind::Input, name.str()}),
      name);
}

bool HostEvaluator::isWorthInlining(const Call &call, const clang::FunctionDecl &definition) {
  if (isKernel(definition) || !index.admits(definition))
    return false;
  const FunctionSummary summary = index.summaryOf(definition);
  if (summary.launches || summary.usesRuntime ||
      (summary.readsClock && summary.size <= MaxPlainFunctionSize))
    return true;
  if (summary.size > (stepsTaken() < MaxSteps / 8 ? MaxPlainFunctionSize : MaxHelperSize))
    return false;
  const clang::QualType result = definition.getReturnType();
  if (summary.hasOtherEffects || call.self || !result->isVoidType())
    return true;
  // What is left is mostly reference code, which fills or compares arrays on the CPU.
  return llvm::any_of(call.arguments, [](const Call::Operand &operand) {
    const Value &value = operand.value;
    const clang::QualType element = elementTypeOf(operand.expr->getType());
    if (value.pointsIntoBuffer())
      return value.buffer->kind == Buffer::Kind::Device || element.isNull() ||
             !element->isArithmeticType();
    return value.is(Kind::Address) || value.is(Kind::Record) || value.is(Kind::Function) ||
           value.marks.holdsClock();
  });
}

HostEvent &HostEvaluator::addEvent(HostEvent::Kind kind, const clang::Expr *at) {
  return timeline.events.emplace_back(HostEvent{.kind = kind,
                                                .site = at ? siteOf(at->getSourceRange()) : nullptr,
                                                .guard = state.path,
                                                .isStatusUsed = at != frame->statement});
}

void HostEvaluator::noteOpaqueCall(const Call &call) {
  // Given the host's own memory, a library works on the host or waits.
  const auto isOnHost = [](const Call::Operand &operand) {
    return operand.value.pointsIntoBuffer() && operand.value.buffer->kind == Buffer::Kind::Pageable;
  };
  if (queuesDeviceWork(call.name) && !(call.callee && call.callee->hasBody()) &&
      llvm::none_of(call.arguments, isOnHost)) {
    HostEvent &event = addEvent(HostEvent::Kind::LibraryCall, call.expr);
    event.stream.isKnown = false;
    event.callee = call.name.str();
    return;
  }
  if (const clang::FunctionDecl *callee = call.callee) {
    const clang::FunctionDecl *definition = callee->getDefinition();
    const bool isUser = index.isUser(*callee);
    if (isUser && !definition && callee->isExternallyVisible() && !callee->isDependentContext() &&
        !state.isDead()) {
      noteCallWithGrid(call);
      HostEvent &event = addEvent(HostEvent::Kind::Opaque, call.expr);
      event.stream.isKnown = false;
      event.callee = callee->getNameAsString();
      event.calleeKey = kernelKey(*callee);
      return;
    }
    if (isUser && definition && definition->getBody() && !callee->isVirtualAsWritten() &&
        !index.summaryOf(*definition).usesRuntime && !index.summaryOf(*definition).hasOtherEffects)
      return;
    // Of the standard library, only these can wait for other threads' work on the device.
    const bool mayWait =
        call.name == "join" || call.name == "wait" ||
        className(call.self ? call.self->expr->getType() : clang::QualType()) == "function";
    const bool isGpuLibrary =
        !call.name.empty() && (index.isBundled(*callee) || call.name.contains_insensitive("sync"));
    const bool isMath = llvm::all_of(call.arguments, [](const Call::Operand &operand) {
      return operand.expr->getType()->isArithmeticType();
    });
    if (!isUser && !mayWait && (!isGpuLibrary || (isMath && !call.name.contains("ync"))))
      return;
  }
  addEvent(HostEvent::Kind::Opaque, nullptr);
}

void HostEvaluator::abortPath() {
  // Reporting an error on the way out is no wait for the paths that go on.
  for (HostEvent &event : llvm::reverse(timeline.events)) {
    if (state.path.is(1) || event.kind != HostEvent::Kind::Opaque || event.guard != state.path)
      break;
    event.guard = 0;
  }
  endings.push_back(state.path);
  state.path = 0;
}

void HostEvaluator::mayHaveStopped(llvm::ArrayRef<Expr> touched) {
  if (const Expr passed = makeUnknown(touched, {0, 1}); passed.has(trait::Input | trait::Lost))
    endings.push_back(state.path && !passed);
}

Expr HostEvaluator::conditionHere() const {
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
  return allOf(holding) && facts;
}

Value HostEvaluator::fromData(clang::QualType type, Expr) {
  // -1 often means "none" or "no error", and the code after a test for it must stay reachable.
  if (isInteger(type) && type->isSignedIntegerType())
    return Value::integer(makeCount({-1, std::min(valuesOf(context, type).high, LargestInput)}));
  const Value value = freshValue(context, type, {Origin::Kind::Input});
  return isInteger(type) ? Value::integer(makeCount(value.number.range())) : value;
}

Expr HostEvaluator::settle(Expr condition) {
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

void HostEvaluator::nameInputs(Expr number, llvm::StringRef name) {
  // The variable that gets an option parser's result says more than the parser's own.
  for (const Expr choice : choicesOf(number)) {
    const Symbol *symbol = choice.symbol();
    if (!symbol || (!symbol->name.empty() && namingDepths.lookup(choice) <= frame->depth))
      continue;
    namingDepths[choice] = frame->depth;
    const_cast<Symbol *>(symbol)->name = name;
  }
}

Value HostEvaluator::named(Value value, llvm::StringRef name, const Place *definition) {
  if (name.empty())
    return value;
  if (value.pointsIntoBuffer() && value.buffer->name.empty())
    const_cast<Buffer *>(value.buffer)->name = name;
  if (value.is(Kind::Record) && value.aggregate->origin && value.aggregate->origin->name.empty())
    value.aggregate->origin->name = name;
  if (value.is(Kind::Real))
    nameIfAnonymous(value.number, name);
  if (!value.is(Kind::Integer))
    return value;
  nameInputs(value.number, name);
  for (const auto &[overridden, replacement] : overrides)
    if (overridden == name && value.number.isConstant() &&
        value.number.is(
            overriddenValues.try_emplace(name, value.number.constantPart()).first->second))
      value = Value::integer(replacement);
  const bool isGlobal = definition && index.isGlobalName(name);
  const auto kind = definition ? Derivation::Kind::Constant : Derivation::Kind::Variable;
  value.derivation = Arena::keep(Derivation{
      kind, value.number, value.derivation, nullptr, name, definition, {}, false, isGlobal});
  return value;
}

void HostEvaluator::noteIndex(const Value &value, const clang::Expr &) {
  if (value.derivation && !value.number.has(trait::Unreadable))
    tailUses->push_back(value.derivation);
}

void HostEvaluator::noteRemainder(const Value &, const Value &, const Value &result) {
  tailUses->push_back(result.derivation);
}

void HostEvaluator::noteLoopStart(const Derivation &start) { tailUses->push_back(&start); }

void HostEvaluator::noteInterval(int start, int end) {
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

Evaluator::Checkpoint HostEvaluator::checkpoint() const {
  Checkpoint sizes;
  forEachList(timeline, [&](const auto &list) { sizes.push_back(list.size()); });
  sizes.append({endings.size(), gridCalls.size(), found.size()});
  return sizes;
}

void HostEvaluator::rollBack(const Checkpoint &to) {
  const size_t *size = to.begin();
  forEachList(timeline, [&](auto &list) { list.resize(*size++); });
  endings.resize(*size++);
  gridCalls.resize(*size++);
  found.resize(*size);
}

void HostEvaluator::restrictSince(const Checkpoint &since, Expr condition) {
  for (const FoundLaunch &each : llvm::drop_begin(found, since.back()))
    each.launch->condition = each.launch->condition && condition;
}

} // namespace dcu
