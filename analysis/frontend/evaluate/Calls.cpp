// Calls: modelled if the callee is known by name, else inlined, else opaque.

#include "analysis/frontend/evaluate/Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using Kind = Value::Kind;
using llvm::dyn_cast;

bool isDefaultedAssignment(const clang::CXXMethodDecl &method, bool isUser) {
  return (method.isCopyAssignmentOperator() || method.isMoveAssignmentOperator()) &&
         (!isUser || !method.isUserProvided());
}

/// Whether the call may reach another function than the one that it names.
bool isVirtual(const Call &call) {
  const auto *method = dyn_cast<clang::CXXMethodDecl>(call.callee);
  const auto *expr = dyn_cast<clang::CXXMemberCallExpr>(call.expr);
  if (!method || !method->isVirtual() || !expr)
    return false;
  const auto *member = dyn_cast<clang::MemberExpr>(expr->getCallee()->IgnoreParens());
  return !(member && member->hasQualifier()) &&
         method->getDevirtualizedMethod(expr->getImplicitObjectArgument(), false) != method;
}

/// `value` is what the operand is, or what it refers to.
bool mayHoldSize(const Call::Operand &operand, const Value &value) {
  if (value.is(Kind::Integer))
    return !(operand.isWritable && (value.number.is(0) || value.number.has(trait::Unknown)));
  const llvm::StringRef record = className(operand.expr->getType());
  return value.is(Kind::Real) || (value.is(Kind::Record) && !record.contains("string") &&
                                  !(operand.isWritable && value.aggregate->members.empty()));
}

bool isFile(const Call::Operand &operand) {
  const clang::QualType type = typeOf(*operand.expr);
  const llvm::StringRef name = className(type->isPointerType() ? type->getPointeeType() : type);
  return name == "_IO_FILE" || name.ends_with("istream") || name.ends_with("ifstream");
}

/// Whether a library's result is the number of elements that pass some test.
bool countsElements(const Call &call, bool isGivenFoundPosition) {
  const bool subtracts =
      call.name == "distance" || call.callee->getOverloadedOperator() == clang::OO_Minus;
  return (subtracts && isGivenFoundPosition) ||
         (!call.self && isOneOf(call.name, {"count", "count_if"}));
}

} // namespace

Call::Operand Evaluator::operandFor(const clang::Expr *expr, clang::QualType parameter) {
  const clang::QualType type = parameter.isNull() ? expr->getType() : parameter;
  const bool byReference = !type.isNull() && type->isReferenceType();
  const bool refers = byReference || (!type.isNull() && type->isPointerType());
  return {expr, byReference ? addressOf(expr) : evaluate(expr), byReference,
          refers && !type->getPointeeType().isConstQualified()};
}

Value Evaluator::valueOf(const Call::Operand &operand) {
  if (!operand.byReference || operand.value.is(Kind::Function))
    return operand.value;
  const clang::QualType type = typeOf(*operand.expr);
  if (type->isArrayType())
    return decay(operand.value, type);
  return load(operand.value, type, *operand.expr);
}

Value Evaluator::resultOf(const Call &call, const Value &value) {
  return call.expr->isGLValue() && !call.expr->isTypeDependent() ? newVariable(value) : value;
}

Value Evaluator::evaluateDependentOperator(const clang::CXXOperatorCallExpr &expr) {
  const clang::OverloadedOperatorKind op = expr.getOperator();
  if (op == clang::OO_Call || op == clang::OO_Arrow || op == clang::OO_Subscript)
    return evaluateUnread(expr);
  const bool isPostfix =
      expr.getNumArgs() == 2 && (op == clang::OO_PlusPlus || op == clang::OO_MinusMinus);
  if (expr.getNumArgs() == 1 || isPostfix)
    return evaluateUnary(clang::UnaryOperator::getOverloadedOpcode(op, isPostfix), expr.getArg(0),
                         expr);
  return evaluateBinary(clang::BinaryOperator::getOverloadedOpcode(op), expr.getArg(0),
                        expr.getArg(1), expr);
}

Call Evaluator::gatherCall(const clang::CallExpr &expr, const clang::FunctionDecl *callee) {
  Call call{.expr = &expr, .callee = callee, .name = callee ? nameOf(*callee) : ""};
  llvm::ArrayRef<const clang::Expr *> arguments(expr.getArgs(), expr.getNumArgs());
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (method && method->isImplicitObjectMemberFunction()) {
    const auto *member = dyn_cast<clang::CXXMemberCallExpr>(&expr);
    const clang::Expr *object = member ? member->getImplicitObjectArgument() : nullptr;
    if (llvm::isa<clang::CXXOperatorCallExpr>(expr))
      object = arguments.consume_front();
    if (object)
      call.self = {object,
                   object->getType()->isPointerType() ? evaluate(object) : addressOf(object),
                   /*byReference=*/true, !method->isConst()};
  } else if (method && llvm::isa<clang::CXXOperatorCallExpr>(expr)) {
    arguments = arguments.drop_front();
  }
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const bool declared = callee && position < callee->getNumParams();
    call.arguments.push_back(operandFor(
        argument, declared ? callee->getParamDecl(position)->getType() : clang::QualType()));
  }
  return call;
}

Value Evaluator::evaluateCall(const clang::CallExpr &expr) {
  if (const auto *kernelCall = dyn_cast<clang::CUDAKernelCallExpr>(&expr)) {
    launch(*kernelCall);
    return {};
  }
  const clang::FunctionDecl *callee = expr.getDirectCallee();
  if (const auto *op = dyn_cast<clang::CXXOperatorCallExpr>(&expr); op && !callee)
    return evaluateDependentOperator(*op);
  const auto *unresolved = dyn_cast<clang::OverloadExpr>(expr.getCallee()->IgnoreParenImpCasts());
  if (!callee && !unresolved)
    if (const Value pointer = evaluate(expr.getCallee());
        pointer.is(Kind::Function) && pointer.callees->size() == 1)
      callee = pointer.callees->front().function;
  // In a template, a name with one meaning is as good as resolved.
  if (unresolved && unresolved->getNumDecls() == 1 &&
      llvm::isa<clang::UnresolvedLookupExpr>(unresolved))
    callee = unresolved->decls_begin()->getUnderlyingDecl()->getAsFunction();

  Call call = gatherCall(expr, callee);
  if (unresolved && unresolved->getName().isIdentifier())
    call.name = unresolved->getName().getAsIdentifierInfo()->getName();
  const Value result = dispatch(call);
  const bool isAddress = callee && callee->getReturnType()->isReferenceType();
  return expr.isTypeDependent() && isAddress ? unknownOf({}) : result;
}

const clang::FunctionDecl *Evaluator::inlinableDefinition(const Call &call) {
  const clang::FunctionDecl *callee =
      call.callee && isVirtual(call)
          ? index.soleImplementation(*llvm::cast<clang::CXXMethodDecl>(call.callee))
          : call.callee;
  const clang::FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
  if (!definition || !definition->getBody() || definition->isInvalidDecl() ||
      frame->depth >= MaxCallDepth || ranOutOfSteps() ||
      !(index.isUser(*definition) || index.isBundled(*definition)))
    return nullptr;
  for (const Frame *active = frame; active; active = active->caller)
    if (active->function == definition)
      return nullptr;
  return isWorthInlining(call, *definition) ? definition : nullptr;
}

Value Evaluator::dispatch(Call &call) {
  if (state.isDead())
    return Value::opaque();
  const bool isUser = call.callee && index.isUser(*call.callee);
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (method && call.self && isDefaultedAssignment(*method, isUser)) {
    store(call.self->value, valueOf(call.arguments.front()),
          method->getFunctionObjectParameterType(), *call.self->expr);
    return call.self->value;
  }
  if (!isUser)
    return callLibrary(call);
  if (const clang::FunctionDecl *definition = inlinableDefinition(call))
    return inlineCall(call, *definition);
  // Programs declare runtime and clock functions themselves when a header is not to hand.
  if (!call.callee->hasBody())
    if (const std::optional<Value> result = callModelled(call))
      return *result;
  return callOpaque(call);
}

Value Evaluator::callLibrary(Call &call) {
  if (const std::optional<Value> result = callStandard(call))
    return *result;

  // The access to `x[i]` in `x[i] + y` is reported there, not somewhere inside the operator.
  struct Copy {
    Call::Operand original;
    Value address;
  };
  llvm::SmallVector<Copy, 2> copies;
  const auto copyIn = [&](Call::Operand &operand) {
    if (!onDevice || !operand.byReference || !operand.value.pointsIntoBuffer() ||
        typeOf(*operand.expr)->isArrayType() || typeOf(*operand.expr)->isPointerType())
      return;
    const bool isOverwritten = operand.isWritable && call.callee &&
                               call.callee->getOverloadedOperator() == clang::OO_Equal;
    const Value address = newVariable(isOverwritten ? Value{} : valueOf(operand));
    if (operand.isWritable)
      copies.push_back({operand, address});
    operand.value = address;
  };
  if (call.self)
    copyIn(*call.self);
  llvm::for_each(call.arguments, copyIn);

  std::optional<Value> result = callModelled(call);
  if (!result && call.self)
    result = callLibraryMethod(call);
  if (!result) {
    const clang::FunctionDecl *definition = inlinableDefinition(call);
    result = definition ? inlineCall(call, *definition) : callOpaque(call);
  }
  for (const auto &[original, address] : copies) {
    const clang::QualType type = typeOf(*original.expr);
    if (call.callee && call.callee->isOverloadedOperator())
      store(original.value, load(address, type, *original.expr), type, *original.expr);
  }
  return *result;
}

Value Evaluator::callOpaque(const Call &call) {
  const bool isLibrary = call.callee && !index.isUser(*call.callee);
  Expr dependency;
  Marks marks;
  llvm::SmallVector<Expr, 4> integers;
  bool isGivenSizes = call.self.has_value();
  bool isGivenData = false;
  const auto use = [&](const Call::Operand &operand) {
    // Reading a buffer here would invent an access.
    const Value value = operand.value.is(Kind::Pointer) ? operand.value : valueOf(operand);
    marks = jointMarks(marks, value.marks);
    if (value.is(Kind::Integer))
      integers.push_back(value.number);
    isGivenSizes |= mayHoldSize(operand, value);
    isGivenData |= value.is(Kind::Record) && value.aggregate->origin &&
                   value.aggregate->origin->kind == Origin::Kind::Input;
    if (onDevice || (!isLibrary && !value.is(Kind::Pointer)))
      dependency = jointDependency(dependency, value.number);
    if (value.is(Kind::Record) && value.aggregate->closure && !onDevice)
      callBack(value, {.expr = call.expr});
    if (operand.isWritable)
      forgetWhatIsWritten(call, operand);
  };
  if (call.self)
    use(*call.self);
  llvm::for_each(call.arguments, use);
  ++work;
  noteOpaqueCall(call);
  if (call.callee && call.callee->isNoReturn())
    abortPath();
  else if (!isLibrary && call.expr == frame->statement)
    doubtArguments(call, integers);

  // A function of another file that is given a file, or no size that it could round, reads input.
  const bool readsInput = call.callee && !isLibrary && !call.callee->hasBody() &&
                          (!isGivenSizes || llvm::any_of(call.arguments, isFile));
  if (readsInput)
    fillOutputs(call);
  const clang::QualType type = call.expr->getType();
  if (type.isNull() || type->isVoidType())
    return {};
  Value result = unknownOf(type, dependency);
  if (readsInput || (isLibrary && (type->isRecordType() || type->isPointerType() ||
                                   countsElements(call, isGivenData))))
    result = fromData(type, dependency);
  // A library function of uniform arguments is uniform, unless it is one that is modelled.
  if (isLibrary && onDevice && dependency.exists() && !call.self)
    result = freshValue(context, type, {.dependency = dependency});
  result.marks = {.clockRead = marks.clockRead, .fromArgument = marks.fromArgument};
  return resultOf(call, result);
}

void Evaluator::forgetWhatIsWritten(const Call &call, const Call::Operand &operand) {
  const clang::FunctionDecl *skipped = call.callee && index.isUser(*call.callee) && !isVirtual(call)
                                           ? call.callee->getDefinition()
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
    forget(operand.value);
    return;
  }
  for (const clang::FieldDecl *field : record->fields())
    if (isWritten(field))
      forget(Value::address(operand.value.location->field(field)));
}

void Evaluator::doubtArguments(const Call &call, llvm::SmallVectorImpl<Expr> &integers) {
  if (call.callee && integers.size() != call.arguments.size())
    llvm::erase_if(integers, [](Expr integer) { return !integer.isCondition(); });
  if (!integers.empty() && !(call.callee && call.callee->hasBody()))
    mayHaveStopped(integers);
}

void Evaluator::fillOutputs(const Call &call) {
  for (const Call::Operand &operand : call.arguments) {
    const clang::QualType passed = typeOf(*operand.expr);
    const clang::QualType type = operand.byReference ? passed : elementTypeOf(passed);
    if (operand.isWritable && operand.value.is(Kind::Address) &&
        !operand.value.location->isElement() && !type.isNull() && !type->isPointerType())
      store(operand.value, fromData(type, {}), type, *operand.expr);
  }
}

void Evaluator::bindCaptures(const clang::CXXRecordDecl &closure, const clang::Expr &at) {
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> fields;
  clang::FieldDecl *selfField = nullptr;
  closure.getCaptureFields(fields, selfField);
  const Value object = frame->self;
  const auto captured = [&](const clang::FieldDecl &field, bool isIndirect) {
    const Value address = fieldAddress(object, field, at);
    return isIndirect ? load(address, field.getType(), at) : address;
  };
  for (const clang::LambdaCapture &capture : closure.captures())
    if (const clang::FieldDecl *field =
            capture.capturesVariable() ? fields.lookup(capture.getCapturedVar()) : nullptr)
      frame->variables[capture.getCapturedVar()] =
          captured(*field, field->getType()->isReferenceType());
  if (selfField)
    frame->self = captured(*selfField, selfField->getType()->isPointerType());
}

void Evaluator::bindParameters(const Call &call, const clang::FunctionDecl &definition) {
  for (const auto [position, parameter] : llvm::enumerate(definition.parameters())) {
    const llvm::StringRef name = nameOf(*parameter);
    const clang::QualType type = parameter->getType();
    Value address;
    if (position >= call.arguments.size() || parameter->isInvalidDecl() ||
        parameter->isParameterPack()) {
      address = newVariable(unknownOf(type.getNonReferenceType()), name);
    } else if (const Call::Operand &operand = call.arguments[position];
               operand.byReference && type->isReferenceType()) {
      address = operand.value;
    } else {
      address = newVariable(named(valueOf(operand), name, nullptr), name);
    }
    frame->variables[parameter] = address;
  }
}

Value Evaluator::inlineCall(const Call &call, const clang::FunctionDecl &definition) {
  const size_t stackSize = state.stackSize();
  const Expr path = state.path;
  Frame callee{.function = &definition,
               .caller = frame,
               .depth = frame->depth + 1,
               .isUserCode = index.isUser(definition),
               .self = call.self ? call.self->value : Value::opaque()};
  callee.callSite =
      call.expr ? siteOf(call.expr->getSourceRange(), definition.getNameAsString()) : call.site;
  const llvm::SaveAndRestore inCallee(frame, &callee);
  const unsigned jumpsBefore = jumps;
  entered.insert(&definition);

  bindParameters(call, definition);
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&definition);
  if (method && method->getParent()->isLambda() && call.expr)
    bindCaptures(*method->getParent(), *call.expr);
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&definition))
    runInitializers(*constructor);
  execute(definition.getBody());

  Value result;
  for (Exit &exit : llvm::reverse(callee.returns)) {
    const Expr returnedHere = exit.state.join(state);
    result = state.isDead() ? exit.result : merge(returnedHere, exit.result, result);
    state = std::move(exit.state);
  }
  // Every way out of the callee leads back here, but for those that end the thread.
  if (jumps == jumpsBefore + callee.ownJumps && !state.isDead())
    state.path = path;
  jumps -= callee.ownJumps;
  // A reference to a temporary of the callee stands for a value that a library would have kept.
  const bool dangles = result.is(Kind::Address) && definition.getReturnType()->isReferenceType() &&
                       result.location->cell >= static_cast<int>(stackSize);
  const Value referent = dangles ? state.read(context, *result.location, {}) : Value{};
  state.popTo(stackSize);
  if (dangles)
    return newVariable(referent);
  return result.is(Kind::Undefined) ? unknownOf(definition.getReturnType()) : result;
}

std::optional<Value> Evaluator::callBack(const Value &callable, Call call) {
  if (callable.is(Kind::Function) && callable.callees->size() == 1) {
    call.callee = callable.callees->front().function;
    call.self.reset();
  } else if (callable.is(Kind::Record) && callable.aggregate->closure) {
    call.callee = callable.aggregate->closure->getLambdaCallOperator();
    call.self = {call.expr, newVariable(callable), /*byReference=*/true};
  } else {
    return std::nullopt;
  }
  const clang::FunctionDecl *definition = inlinableDefinition(call);
  return definition ? std::optional(inlineCall(call, *definition)) : std::nullopt;
}

} // namespace dcu
