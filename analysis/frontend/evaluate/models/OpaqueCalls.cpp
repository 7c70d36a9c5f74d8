#include "analysis/frontend/evaluate/models/OpaqueCalls.h"
#include "analysis/frontend/evaluate/memory/UntypedValues.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// `value` is what the operand is, or what it refers to.
bool mayHoldSize(const Call::Operand &operand, const Value &value) {
  if (value.is(Kind::Integer))
    return !(operand.isWritable && (value.number.is(0) || value.number.has(trait::Unknown)));
  const bool isText = isOneOf(className(operand.expr->getType()),
                              {"basic_string", "basic_string_view", "basic_stringstream",
                               "basic_istringstream", "basic_ostringstream"});
  return value.is(Kind::Real) || (value.is(Kind::Record) && !isText &&
                                  !(operand.isWritable && value.aggregate->members.empty()));
}

bool isFile(const Call::Operand &operand) {
  const clang::QualType type = typeOf(*operand.expr);
  const llvm::StringRef name = className(type->isPointerType() ? type->getPointeeType() : type);
  return isOneOf(name, {"_IO_FILE", "basic_istream", "basic_ifstream"});
}

/// Whether a library's result is the number of elements that pass some test.
bool countsElements(const Call &call, bool isGivenFoundPosition) {
  static const NameSet Distances("{std,thrust}::distance");
  static const NameSet Counts("{std,thrust}::count{,_if}");
  const bool subtracts = Distances.contains(call.qualifiedName) ||
                         call.callee->getOverloadedOperator() == clang::OO_Minus;
  return (subtracts && isGivenFoundPosition) || Counts.contains(call.qualifiedName);
}

/// The one argument that is a count times a `sizeof`; else it does not exist.
Expr bytesAskedBy(const Call &call) {
  Expr bytes;
  for (const Call::Operand &operand : call.arguments)
    if (operand.value.is(Kind::Integer) && hasSizeOf(operand.value.derivation) &&
        std::exchange(bytes, operand.value.number).exists())
      return {};
  return bytes;
}

/// The call is the statement, or is a missing macro that a message is streamed to.
bool isMadeForEffect(const Call &call, const clang::Stmt *statement) {
  return call.expr == statement || (statement && !call.callee && call.expr->containsErrors() &&
                                    call.expr->getBeginLoc() == statement->getBeginLoc());
}

bool isPlainCount(Expr number) {
  return number.range().high > 1 && llvm::all_of(factorsOf(number), std::mem_fn(&Expr::symbol));
}

/// `n > 0`, `n != 0` and their like.
bool testsOnlyForEmpty(Expr test) {
  if (test.op() == Op::And || test.op() == Op::Or)
    return llvm::all_of(test.operands(), testsOnlyForEmpty);
  if (!test.isCondition())
    return false;
  const Expr difference = test.operand(0);
  return std::abs(difference.constantPart()) <= (test.op() == Op::IsNegative ? 1 : 0) &&
         termsOf(difference).size() == 1 && isPlainCount(termsOf(difference).front().atom);
}

/// It is run once here, but may really run any number of times, which matters if it changes a size.
void runClosure(const Value &closure, const Call &call, Machine &machine) {
  const State before = machine.state;
  machine.callBack(closure, {.expr = call.expr});
  if (llvm::any_of(before.cellsChangedIn(machine.state), [&](int cell) {
        // An object may keep the closure until after the variable is set.
        const bool isSet = call.self || !before.cell(cell).is(Kind::Undefined);
        return !machine.bufferInCell.contains(cell) && isSet &&
               (holdsIntegers(before.cell(cell)) || holdsIntegers(machine.state.cell(cell)));
      }))
    machine.skip(originHere(Reason::CallOutOfView, call.name));
}

} // namespace

Value OpaqueCalls::call(const Call &call, bool mayStop) {
  const Origin *origin =
      originOf(call, call.expr->isTypeDependent() && !call.callee ? Reason::NotInstantiated
                                                                  : Reason::CallOutOfView);
  const bool isLibrary = call.callee && !index.isUser(*call.callee);
  Expr dependency;
  Marks marks;
  llvm::SmallVector<Expr, 4> integers;
  llvm::SmallVector<Value, 4> given;
  bool isGivenSizes = call.self.has_value();
  bool isGivenData = false;
  const Origin *ofReal = nullptr;
  const bool staysOnHost = !machine.onDevice && onlyComputes(call);
  const Value referred = isLibrary && !machine.onDevice ? views.lendTo(call) : Value{};
  const auto use = [&](const Call::Operand &operand) {
    effects.noteLent(operand.value, staysOnHost, *call.expr);
    // Reading a buffer here would invent an access.
    const Value value = operand.value.is(Kind::Pointer) ? operand.value : memory.valueOf(operand);
    marks = jointMarks(marks, value.marks);
    if (value.is(Kind::Integer))
      integers.push_back(value.number);
    if (!machine.onDevice && !llvm::isa_and_present<clang::OverloadExpr>(operand.expr))
      given.push_back(value);
    if (!ofReal && value.is(Kind::Opaque) && operand.expr->getType()->isRealFloatingType())
      ofReal = value.originOr(Reason::RealNumber);
    isGivenSizes |= mayHoldSize(operand, value);
    isGivenData |= value.is(Kind::Record) && value.aggregate->supply &&
                   value.aggregate->supply->kind == Supply::Kind::Input;
    if (machine.onDevice || (!isLibrary && !value.is(Kind::Pointer)))
      dependency = jointDependency(dependency, value.number);
    if (value.is(Kind::Record) && value.aggregate->closure && !machine.onDevice &&
        runsOnHost(*value.aggregate->closure->getLambdaCallOperator()))
      runClosure(value, call, machine);
    const llvm::StringRef holder = className(operand.expr->getType());
    if ((!isLibrary && !machine.onDevice) || holder == "tuple" || holder == "pair")
      forgetWhatIsReached(
          value.is(Kind::Address) ? state.read(context, *value.location, {}) : value, origin);
    if (const clang::QualType type = operand.expr->getType();
        value.pointsIntoBuffer() && pointerBehind(type) != type &&
        isChangeable(elementTypeOf(pointerBehind(type))))
      memory.forget(value, origin);
    if (operand.isWritable)
      forgetWhatIsWritten(call, operand, origin);
  };
  if (call.self)
    use(*call.self);
  llvm::for_each(call.arguments, use);
  if (isLibrary && machine.onDevice && !call.self)
    fillRealOutputs(call, origin, dependency);
  ++machine.work;
  models.noteOpaque(call);
  if (call.callee && call.callee->isNoReturn())
    effects.abortPath();
  else if (mayStop && !isLibrary && isMadeForEffect(call, frame->statement))
    doubtArguments(call, integers, origin);
  if (const Result view = views.handOn(call, referred))
    return *view;

  // A function of another file that is given a file, or no size that it could round, reads input.
  const bool readsInput = call.callee && !isLibrary && !call.callee->hasBody() &&
                          (!isGivenSizes || llvm::any_of(call.arguments, isFile));
  if (readsInput)
    fillOutputs(call, origin);
  const clang::QualType type = call.expr->getType();
  if (type.isNull() || type->isVoidType())
    return {};
  // No header would tell more of what the device's own library makes of a real.
  if (isLibrary && machine.onDevice && ofReal && type->isArithmeticType())
    origin = ofReal;
  Value result = machine.unknownOf(type, origin, dependency);
  if (readsInput || (isLibrary && (type->isRecordType() || type->isPointerType() ||
                                   countsElements(call, isGivenData))))
    result = memory.fromData(type, origin, dependency);
  if (const Expr bytes =
          machine.onDevice || isLibrary || !type->isPointerType() ? Expr() : bytesAskedBy(call);
      bytes.exists())
    result = Value::pointer(Arena::keep(Buffer{.origin = origin, .askedBytes = bytes}));
  // A library function of uniform arguments is uniform, unless it is one that is modelled.
  if (isLibrary && machine.onDevice && dependency.exists() && !call.self)
    result = freshValue(context, type, Supply::unknown(origin, dependency));
  result.marks = {.clockRead = marks.clockRead, .fromArgument = marks.fromArgument};
  if (readsInput && call.arguments.empty() && call.expr->isGLValue() && type->isRecordType())
    result = soleObjectOf(call, result);
  if (!machine.onDevice && !isLibrary) {
    if (result.is(Kind::Integer) && call.self &&
        (!dependency.exists() || dependency.isConstant()) && !result.number.has(trait::Input))
      nameIfAnonymous(result.number, index.textOf(call.expr->getSourceRange()));
    result = asResultFor(result, given);
  }
  return memory.resultOf(call, result);
}

Value OpaqueCalls::soleObjectOf(const Call &call, const Value &fresh) {
  const auto [known, isFirst] = soleObjects.try_emplace(call.callee->getCanonicalDecl(), fresh);
  if (!isFirst)
    effects.noteGuess(originOf(call));
  return known->second;
}

bool OpaqueCalls::onlyComputes(const Call &call) {
  static const NameSet Plain("{,std::}{memcpy,memmove,memset,memcmp,fwrite,fread} "
                             "std::{copy,copy_n,fill,fill_n,iota,accumulate,equal}");
  const clang::FunctionDecl *definition =
      call.callee && index.isUser(*call.callee) ? call.callee->getDefinition() : nullptr;
  if (!definition || !definition->getBody() || call.isVirtual())
    return Plain.contains(call.qualifiedName);
  const FunctionSummary summary = index.summaryOf(*definition);
  return !summary.launches && !summary.usesRuntime && !summary.hasOtherEffects && !call.self;
}

void OpaqueCalls::forgetWhatIsWritten(const Call &call, const Call::Operand &operand,
                                      const Origin *origin) {
  const clang::FunctionDecl *skipped =
      call.callee && index.isUser(*call.callee) && !call.isVirtual() ? call.callee->getDefinition()
                                                                     : nullptr;
  const clang::QualType type = typeOf(*operand.expr);
  const clang::CXXRecordDecl *record =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  const auto isWritten = [&](const clang::FieldDecl *field) {
    return index.mayWrite(*skipped, *field);
  };
  const bool isOneObject = operand.value.is(Kind::Address) && !operand.value.location->isElement();
  // A function that names none of the fields may still assign the whole.
  if (!skipped || !skipped->getBody() || llvm::isa<clang::CXXConstructorDecl>(skipped) ||
      !isOneObject || !record || !record->hasDefinition() || record->isUnion() ||
      record->getNumBases() > 0 ||
      !holdsIntegers(state.read(context, *operand.value.location, {})) ||
      llvm::none_of(record->fields(), isWritten)) {
    memory.forget(operand.value, origin);
    return;
  }
  for (const clang::FieldDecl *field : record->fields())
    if (isWritten(field))
      memory.forget(Value::address(operand.value.location->field(field)), origin);
}

void OpaqueCalls::forgetWhatIsReached(const Value &value, const Origin *origin) {
  if (value.is(Kind::Address))
    memory.forget(value, origin);
  if (!value.is(Kind::Record) || value.aggregate->closure)
    return;
  for (const auto &[key, member] : value.aggregate->members) {
    const clang::QualType pointee =
        key.field ? key.field->getType()->getPointeeType() : clang::QualType();
    const bool isObject =
        member.is(Kind::Address) || (!pointee.isNull() && pointee->isRecordType());
    if (isObject && (pointee.isNull() || !pointee.isConstQualified()))
      memory.forget(member, origin);
    else if (member.is(Kind::Record))
      forgetWhatIsReached(member, origin);
  }
}

void OpaqueCalls::doubtArguments(const Call &call, llvm::SmallVectorImpl<Expr> &integers,
                                 const Origin *origin) {
  const auto isData = [](const Call::Operand &operand) {
    const clang::QualType type = operand.expr->getType();
    return type->isRealFloatingType() || type->isRecordType() || operand.value.pointsIntoBuffer();
  };
  // A check of a size needs what it is held to, as a condition or as a second number.
  if (call.callee ? call.self || call.arguments.size() != 2 || integers.size() != 2
                  : machine.onDevice && llvm::any_of(call.arguments, isData))
    llvm::erase_if(integers, [](Expr integer) { return !integer.isCondition(); });
  // Whichever way it is meant, a test for an empty size lets all the usual ones through.
  if (integers.size() == 2 && integers.back().is(0) && isPlainCount(integers.front()))
    integers.assign(1, 0);
  for (Expr &integer : integers)
    integer = testsOnlyForEmpty(integer) ? Expr(0) : integer;
  // A call that is made only for sizes that are not round may be how those are refused.
  if (!machine.onDevice)
    for (const Expr test : conjunctsOf(state.path))
      if (test.op() == Op::IsNonZero && test.operand(0).op() == Op::Remainder)
        integers.push_back(test);
  if (!integers.empty() && !(call.callee && call.callee->hasBody()))
    effects.mayHaveStopped(origin, integers);
}

void OpaqueCalls::fillRealOutputs(const Call &call, const Origin *origin, Expr dependency) {
  static const NameSet Pure("{,__,std::}{sincos,sincospi,modf}{,f}");
  for (const Call::Operand &operand : call.arguments)
    if (operand.isWritable && operand.value.is(Kind::Address) && Pure.contains(call.qualifiedName))
      state.write(context, *operand.value.location, Value::opaque(origin, dependency));
}

void OpaqueCalls::fillOutputs(const Call &call, const Origin *origin) {
  for (const Call::Operand &operand : call.arguments) {
    const clang::QualType passed = typeOf(*operand.expr);
    const clang::QualType type = operand.byReference ? passed : elementTypeOf(passed);
    if (operand.isWritable && operand.value.is(Kind::Address) &&
        !operand.value.location->isElement() && !type.isNull() && !type->isPointerType())
      memory.store(operand.value, memory.fromData(type, origin), type, *operand.expr);
  }
}

} // namespace dcu
