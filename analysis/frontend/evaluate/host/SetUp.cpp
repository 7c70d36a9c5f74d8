// A function that nothing here calls may rely on one that ran before it: its object's constructor,
// a method that allocates, or a function that sets a global. A value from there is used only if no
// other function in view writes it. If one out of view could, the launches that follow are guesses.

#include "analysis/frontend/evaluate/host/HostEvaluator.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/frontend/parse/LibraryBodySkipper.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// The one constructor that makes an object from scratch, if the user wrote it; else null.
const clang::CXXConstructorDecl *soleConstructor(const clang::CXXRecordDecl &record) {
  const clang::CXXConstructorDecl *sole = nullptr;
  for (const clang::CXXConstructorDecl *constructor : record.ctors()) {
    if (constructor->isCopyOrMoveConstructor() || constructor->isDeleted())
      continue;
    if (sole)
      return nullptr;
    sole = constructor;
  }
  return sole && sole->isUserProvided() ? sole : nullptr;
}

/// A value that is given only until the real one is known.
bool isBlank(const Value &value) {
  if (value.is(Kind::Record))
    return llvm::all_of(llvm::make_second_range(value.aggregate->members), isBlank);
  if (value.is(Kind::Integer))
    return value.number.usualRange().high <= 0 || value.number.has(trait::Unknown);
  return !value.pointsIntoBuffer() ||
         (!value.buffer->bytes.exists() && value.buffer->kind != Buffer::Kind::NonBlockingStream);
}

/// An address means something only to the evaluator that made it.
bool holdsAddress(const Value &value) {
  return value.is(Kind::Address) || value.marks.holdsClock() ||
         (value.is(Kind::Record) &&
          llvm::any_of(llvm::make_second_range(value.aggregate->members), holdsAddress));
}

/// Whether `value` is worth keeping, and only what `setUp` ran can write `variable` in this file.
bool isSetForGood(const SourceIndex &index, const HostEvaluator *setUp,
                  const clang::ValueDecl &variable, const Value &value) {
  return !isBlank(value) && !holdsAddress(value) &&
         llvm::all_of(index.writersOf(variable), [&](const clang::FunctionDecl *writer) {
           const auto *constructor = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(writer);
           const bool ranBefore = constructor && !constructor->isCopyOrMoveConstructor() &&
                                  constructor->getParent() == variable.getDeclContext() &&
                                  llvm::isa<clang::FieldDecl>(variable);
           return writer && (ranBefore || (setUp && setUp->hasEntered(*writer)) ||
                             llvm::isa<clang::CXXDestructorDecl>(writer));
         });
}

/// `object` with the numbers that were read from it as if they had been written. Empty if it has
/// answered questions too.
std::optional<Value> withWhatWasRead(const Value &object) {
  const Supply *supply = object.is(Kind::Record) ? object.aggregate->supply : nullptr;
  if (!supply || supply->kind != Supply::Kind::Input)
    return object;
  if (!supply->methodResults.empty())
    return std::nullopt;
  Aggregate whole{object.aggregate->members, Scratch::keep(supply->renamed(supply->name))};
  for (const auto &[key, member] : supply->supplied) {
    const std::optional<Value> read = withWhatWasRead(member);
    if (!read)
      return std::nullopt;
    if (!whole.members.find(key) && (read->is(Kind::Integer) || read->is(Kind::Record)))
      whole.members.set(key, *read);
  }
  return Value::record(whole);
}

/// The one method but `user` that nothing here calls and that allocates into a field; else null.
const clang::FunctionDecl *soleAllocator(SourceIndex &index, const clang::CXXMethodDecl &user) {
  const clang::FunctionDecl *sole = nullptr;
  for (const clang::FieldDecl *field : user.getParent()->fields()) {
    for (const clang::FunctionDecl *writer : index.writersOf(*field)) {
      const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(writer);
      if (!field->getType()->isPointerType() || !method ||
          method->getParent() != user.getParent() ||
          llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method) ||
          !method->isInstance())
        continue;
      if (method == &user || (sole && sole != method) || index.isCalled(*method))
        return nullptr;
      sole = method;
    }
  }
  return sole;
}

} // namespace

HostEvaluator *HostEvaluator::afterSetUp(const clang::FunctionDecl &function) {
  // Only a constructor is run before another set-up.
  if ((isSetUp && !llvm::isa<clang::CXXConstructorDecl>(function)) ||
      Budget::check(Limit::SetUpSize, index.summaryOf(function).size))
    return nullptr;
  std::shared_ptr<HostEvaluator> setUp = file.setUps.lookup(&function);
  if (!setUp) {
    file.setUps[&function] = setUp = std::make_shared<HostEvaluator>(file);
    setUp->isSetUp = true;
    setUp->evaluateRoot(function);
  }
  return setUp->machine.state.isDead() ? nullptr : setUp.get();
}

void HostEvaluator::relyOn(const HostEvaluator &setUp) {
  recorder.facts = recorder.facts && setUp.recorder.conditionHere();
  recorder.noteGuess(setUp.recorder.guess);
}

bool HostEvaluator::hasAllWritersInView(const clang::FieldDecl &field) {
  const auto &record = *llvm::cast<clang::CXXRecordDecl>(field.getParent());
  if (field.getType().isConstQualified() || !index.isShared(record))
    return true;
  if (field.getAccess() != clang::AS_private || record.hasFriends())
    return false;
  bool areInView = true;
  for (const clang::CXXMethodDecl *method : record.methods()) {
    if (!index.isExternal(*method) || method->isConst() ||
        llvm::isa<clang::CXXDestructorDecl>(method))
      continue;
    const std::string key = kernelKey(*method);
    file.summary.uses[key].mayChangeObject = true;
    areInView &= file.imports.gifts.contains(key);
  }
  return areInView;
}

Value HostEvaluator::anyObjectFor(const clang::CXXMethodDecl &method) {
  Value object = freshValue(context, {}, Supply::input());
  const auto keepFields = [&](const Value &built, const HostEvaluator *setUp) {
    if (!built.is(Kind::Record))
      return;
    for (const auto &[key, member] : built.aggregate->members) {
      if (!key.field || !isSetForGood(index, setUp, *key.field, member))
        continue;
      const std::string name = index.qualifiedNameOf(*key.field).str();
      if (index.isShared(*key.field->getParent()))
        file.summary.assumedVariables.insert(name);
      if (file.imports.changedVariables.contains(name))
        continue;
      object = withMember(object, key, member);
      if (!hasAllWritersInView(*key.field))
        recorder.noteGuess(originHere(Reason::SetElsewhere, name));
    }
  };
  const auto keepWhatIsSetBy = [&](const clang::FunctionDecl *function) {
    const HostEvaluator *setUp = function ? afterSetUp(*function) : nullptr;
    const Value found =
        setUp ? setUp->machine.state.read(context, *setUp->rootObject, {}) : Value{};
    const Value built = withWhatWasRead(found).value_or(Value{});
    if (!built.is(Kind::Record))
      return;
    relyOn(*setUp);
    // A field that it only read may have changed since. That it has not is the guess.
    if (const Supply *supply = found.aggregate->supply; supply && !supply->supplied.empty()) {
      recorder.noteGuess(originHere(Reason::SetElsewhere, nameOf(*function)));
      for (const Key key : llvm::make_first_range(supply->supplied))
        if (const Value *read = built.aggregate->members.find(key);
            read && !found.aggregate->members.find(key))
          object = withMember(object, key, *read);
    }
    keepFields(built, setUp);
    for (const auto &[key, member] : built.aggregate->members)
      if (const Value *own = object.aggregate->members.find(key);
          own && member.pointsIntoBuffer() && own->buffer == member.buffer &&
          setUp->recorder.isUnwritten(*member.buffer) && file.releases.isPrivate(key.field) &&
          file.releases.isOnlyUsedBy(key.field, method, function))
        recorder.addAllocation(*member.buffer, nullptr);
  };
  const clang::CXXConstructorDecl *constructor = soleConstructor(*method.getParent());
  if (constructor && index.isExternal(*constructor)) {
    file.summary.uses[kernelKey(*constructor)].needsOutcome |= index.summaryOf(method).launches;
    keepFields(models.anyObjectFrom(*constructor).value_or(Value{}), nullptr);
  } else if (constructor && constructor->hasBody()) {
    keepWhatIsSetBy(constructor->getDefinition());
  }
  keepWhatIsSetBy(soleAllocator(index, method));
  return object;
}

std::optional<Value> HostEvaluator::valueFromSetUp(const clang::VarDecl &global) {
  const llvm::ArrayRef<const clang::FunctionDecl *> writers = index.writersOf(global);
  const auto *function = llvm::find_if(writers, [&](const clang::FunctionDecl *writer) {
    return writer && !index.isCalled(*writer) && !llvm::isa<clang::CXXMethodDecl>(writer) &&
           !writer->isMain();
  });
  if (recorder.timeline.isMain || function == writers.end() || hasEntered(**function))
    return std::nullopt;
  HostEvaluator *setUp = afterSetUp(**function);
  const Value address = setUp ? setUp->interpreter.declarationAddress(global) : Value{};
  if (!address.is(Kind::Address))
    return std::nullopt;
  relyOn(*setUp);
  const Value value = setUp->machine.state.read(context, *address.location, {});
  return isSetForGood(index, setUp, global, value) ? std::optional(value) : std::nullopt;
}

bool HostEvaluator::isExposed(const clang::VarDecl &global) {
  if (global.isStaticLocal() || global.getType().isConstQualified() ||
      global.getType()->getBaseElementTypeUnsafe()->isFloatingType())
    return false;
  const bool mayChangeBeforeMain = llvm::is_contained(index.writersOf(global), nullptr);
  if (mayChangeBeforeMain || llvm::any_of(global.redecls(), [&](const clang::VarDecl *declared) {
        return isInHostLibrary(context.getSourceManager(), declared->getLocation());
      }))
    return true;
  if (!global.isExternallyVisible())
    return false;
  const std::string name = index.qualifiedNameOf(global).str();
  file.summary.assumedVariables.insert(name);
  // The file with a program's `main` shares a global by declaring it in a header.
  return !file.summary.hasMain || index.isShared(global) ||
         file.imports.changedVariables.contains(name);
}

Value HostEvaluator::initialValueOf(const clang::VarDecl &global) {
  const llvm::StringRef name = nameOf(global);
  const clang::QualType type = global.getType();
  const auto assumed = [&](const Value &value) {
    if (isExposed(global))
      recorder.noteGuess(originHere(Reason::SetElsewhere, name));
    return value;
  };
  const Supply computed = Supply::unknown(originHere(Reason::SetElsewhere, name), {}, name.str());
  const clang::Expr *initializer = global.getAnyInitializer();
  if (initializer && global.isStaticLocal() && !index.mayChange(global)) {
    // It was computed by the first call, which need not be this one.
    if (recorder.hasUnseenCallers && !global.hasConstantInitialization() && !type->isRecordType())
      recorder.noteGuess(originHere(Reason::NotModelled, name));
    const Value value = recorder.named(interpreter.initialValue(initializer, type), name, nullptr);
    recorder.noteKept(value);
    // What it points to has been there for other calls to change.
    if (recorder.hasUnseenCallers && value.pointsIntoBuffer() &&
        value.buffer->kind == Buffer::Kind::Pageable && type->getPointeeCXXRecordDecl())
      memory.poke(value, freshValue(context, {}, Supply::input(name.str())));
    return value;
  }
  if (initializer && !global.isStaticLocal() &&
      (recorder.timeline.isMain || !index.mayChange(global))) {
    Frame own;
    const llvm::SaveAndRestore inOwnFrame(machine.frame, &own);
    const llvm::SaveAndRestore onEveryPath(machine.state.path, Expr(1));
    const Value value = interpreter.initialValue(initializer, type);
    // A global that is only ever zero here is set from another file.
    const bool isBlank = value.is(Kind::Record) ? value.aggregate->members.empty()
                                                : !value.number.exists() || value.number.is(0);
    const bool wasWritten = llvm::any_of(skippedFunctions, [&](const clang::FunctionDecl *skipped) {
      return index.mayWrite(*skipped, global);
    });
    if (!isBlank)
      return wasWritten ? freshValue(context, type, computed)
                        : assumed(recorder.named(value, name, nullptr));
  }
  if (const std::optional<Value> value = valueFromSetUp(global))
    return assumed(*value);
  // What another function of this file computes for it is not the user's free choice.
  const bool isComputed = index.mayChange(global) && isInteger(type) && !recorder.timeline.isMain;
  return freshValue(context, type, isComputed ? computed : Supply::input(name.str()));
}

Value HostEvaluator::staticAddress(const clang::VarDecl &variable) {
  const llvm::StringRef name = nameOf(variable);
  const bool isManaged = variable.hasAttr<clang::HIPManagedAttr>();
  if (variable.hasAttr<clang::CUDADeviceAttr>() || variable.hasAttr<clang::CUDAConstantAttr>() ||
      isManaged) {
    Buffer buffer{.kind = isManaged ? Buffer::Kind::Managed : Buffer::Kind::Unseen,
                  .name = name.str(),
                  .site = Arena::keep(Site{index.placeOf(variable.getLocation())})};
    const clang::ASTContext &context = index.context();
    const clang::QualType type = variable.getType();
    if (const std::optional<int64_t> bytes = sizeOf(context, type);
        isManaged && bytes && type->isArrayType() && !type->isDependentType()) {
      buffer.bytes = *bytes;
      buffer.elementBytes = sizeOf(context, context.getBaseElementType(type)).value_or(0);
    }
    return Value::pointer(Arena::keep(std::move(buffer)));
  }
  if (!index.isUser(variable) || variable.getType()->isReferenceType())
    return memory.newStatic(Value::opaque(originHere(Reason::SetElsewhere, name)), name);
  const Value address = memory.newStatic(initialValueOf(variable), name);
  return globals.emplace_back(&variable, address).second;
}

void HostEvaluator::noteLent(const clang::FunctionDecl &function) {
  if (const clang::FunctionDecl *definition = function.getDefinition();
      definition && definition->getBody())
    lent.insert(definition);
  noteSkipped({.callee = &function});
}

void HostEvaluator::noteSkipped(const Call &call) {
  const clang::FunctionDecl *definition = call.callee->getDefinition();
  if (definition && definition->getBody())
    skippedFunctions.insert(definition);
  else
    definition = nullptr;
  if (definition)
    recorder.constants.noteSkipped(*definition);
  const bool leavesView = !definition || index.summaryOf(*definition).callsOtherFiles;
  for (const auto &[global, address] : globals) {
    const auto writesIt = [&](const clang::FunctionDecl *function) {
      return function && index.mayWrite(*function, *global);
    };
    if (writesIt(definition) || (leavesView && llvm::any_of(lent, writesIt)))
      memory.forget(address, originHere(Reason::SetElsewhere, nameOf(*global)));
    else if (leavesView && !recorder.guess && isExposed(*global))
      recorder.noteGuess(originHere(Reason::SetElsewhere, nameOf(*global)));
  }
}

} // namespace dcu
