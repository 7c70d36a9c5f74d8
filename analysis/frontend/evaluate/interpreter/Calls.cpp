// Calls: modelled if the callee is known by name, else inlined, else opaque.

#include "analysis/frontend/evaluate/interpreter/Lending.h"
#include "analysis/frontend/evaluate/source/Collectives.h"
#include "analysis/frontend/evaluate/source/DependentNames.h"

#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using Kind = Value::Kind;
using llvm::dyn_cast;

bool isDefaultedAssignment(const clang::CXXMethodDecl &method, bool isUser) {
  return (method.isCopyAssignmentOperator() || method.isMoveAssignmentOperator()) &&
         (!isUser || (!method.isUserProvided() && !hasPartWithOwnCopy(*method.getParent())));
}

/// In a template a closure has no fields yet, but one that copies nothing needs none.
bool sharesItsScope(const clang::CXXRecordDecl *closure) {
  return closure && closure->isDependentContext() &&
         closure->getLambdaCaptureDefault() != clang::LCD_ByCopy &&
         llvm::all_of(closure->captures(), [](const clang::LambdaCapture &capture) {
           return capture.getCaptureKind() == clang::LCK_This ||
                  (capture.getCaptureKind() == clang::LCK_ByRef &&
                   !capture.getCapturedVar()->isInitCapture());
         });
}

/// Null if it is not declared.
clang::QualType parameterType(const clang::CallExpr &expr, const clang::FunctionDecl *callee,
                              size_t position) {
  if (callee)
    return position < callee->getNumParams() ? callee->getParamDecl(position)->getType()
                                             : clang::QualType();
  // Any of a template's candidates may write to it.
  for (const clang::FunctionDecl *candidate : functionsNamedBy(*expr.getCallee()))
    if (const clang::QualType type = parameterType(expr, candidate, position);
        !type.isNull() && type->isLValueReferenceType() && isChangeable(type->getPointeeType()))
      return type;
  const clang::QualType pointee = expr.getCallee()->getType()->getPointeeType();
  const auto *prototype = pointee.isNull() ? nullptr : pointee->getAs<clang::FunctionProtoType>();
  return prototype && position < prototype->getNumParams() ? prototype->getParamType(position)
                                                           : clang::QualType();
}

/// The argument comes of a pack that nothing instantiates, so it is up to a caller out of view.
bool isInPack(const Call &call, size_t position) {
  return llvm::any_of(llvm::ArrayRef(call.arguments).take_front(position + 1),
                      [](const Call::Operand &operand) {
                        return llvm::isa_and_present<clang::PackExpansionExpr>(operand.expr);
                      });
}

/// Empty if `parameter` gets the call's argument at `position`.
std::optional<Reason> whyUnbound(const Call &call, const clang::ParmVarDecl &parameter,
                                 size_t position, bool onDevice) {
  if (parameter.isInvalidDecl())
    return Reason::DidNotCompile;
  if (position >= call.arguments.size() || parameter.isParameterPack())
    return Reason::NotModelled;
  // A pack that is not expanded has no values, so there are none to launch a kernel with.
  const auto *function = dyn_cast<clang::FunctionDecl>(parameter.getDeclContext());
  if (!onDevice && call.arguments[position].value.is(Kind::Function) && function &&
      function->parameters().back()->isParameterPack())
    return Reason::NotInstantiated;
  return std::nullopt;
}

} // namespace

Call::Operand Interpreter::operandFor(const clang::Expr *expr, clang::QualType parameter) {
  const clang::QualType type = parameter.isNull() ? expr->getType() : parameter;
  const bool byReference = !type.isNull() && type->isReferenceType();
  const bool refers = byReference || (!type.isNull() && type->isPointerType());
  return {expr, byReference ? addressOf(expr) : evaluate(expr), byReference,
          refers && isChangeable(type->getPointeeType())};
}

Value Interpreter::evaluateDependentOperator(const clang::CXXOperatorCallExpr &expr) {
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

Call Interpreter::gatherCall(const clang::CallExpr &expr, const clang::FunctionDecl *callee) {
  Call call{.expr = &expr, .callee = callee, .name = callee ? nameOf(*callee) : ""};
  llvm::ArrayRef<const clang::Expr *> arguments(expr.getArgs(), expr.getNumArgs());
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (method && method->isImplicitObjectMemberFunction()) {
    const auto *member = dyn_cast<clang::CXXMemberCallExpr>(&expr);
    const clang::Expr *object = member ? member->getImplicitObjectArgument() : nullptr;
    if (const auto *op = dyn_cast<clang::CXXOperatorCallExpr>(&expr)) {
      object = arguments.consume_front();
      // What is assigned is evaluated before what it is assigned to.
      if (op->isAssignmentOp())
        call.arguments.push_back(
            operandFor(arguments.consume_front(), parameterType(expr, callee, 0)));
    }
    if (object)
      call.self = {object,
                   object->getType()->isPointerType() ? evaluate(object) : addressOf(object),
                   /*byReference=*/true, isChangeable(method->getFunctionObjectParameterType())};
  } else if (method && llvm::isa<clang::CXXOperatorCallExpr>(expr)) {
    arguments = arguments.drop_front();
  }
  for (const auto [position, argument] : llvm::enumerate(arguments))
    call.arguments.push_back(operandFor(argument, parameterType(expr, callee, position)));
  return call;
}

void Interpreter::evaluateLaunch(const clang::CUDAKernelCallExpr &expr) {
  const auto *name = dyn_cast<clang::OverloadExpr>(expr.getCallee()->IgnoreParens());
  const Value kernels = name ? kernelNamedBy(*name, expr.getNumArgs())
                                   .value_or(Value::opaque(originHere(Reason::NotInstantiated)))
                             : evaluate(expr.getCallee());
  const auto configured = [&](unsigned position) {
    const clang::CallExpr *config = expr.getConfig();
    // In device code the kernel and its arguments come first.
    if (config && config->getNumArgs() > 4)
      position += 2;
    return config && position < config->getNumArgs() ? evaluate(config->getArg(position)) : Value{};
  };
  const LaunchShape shape{kernels, configured(0), configured(1), configured(2), configured(3)};
  llvm::SmallVector<Value, 8> arguments;
  for (const clang::Expr *written : expr.arguments()) {
    const bool isBound =
        expr.getDirectCallee() && written->isLValue() && !written->getType()->isFunctionType();
    if (!isBound) {
      arguments.push_back(evaluate(written));
    } else if (const Value address = addressOf(written); address.pointsIntoBuffer()) {
      // A reference to memory is not read by the host.
      effects.noteLent(address, /*staysOnHost=*/false, expr);
      arguments.push_back(machine.unknownOf(written->getType(), originHere(Reason::LoadedIndex)));
    } else {
      arguments.push_back(memory.load(address, written->getType(), *written));
    }
  }
  models.launch(expr, shape, arguments);
}

Value Interpreter::evaluateCall(const clang::CallExpr &expr) {
  if (const auto *kernelCall = dyn_cast<clang::CUDAKernelCallExpr>(&expr)) {
    evaluateLaunch(*kernelCall);
    return {};
  }
  const clang::FunctionDecl *callee = expr.getDirectCallee();
  if (const auto *op = dyn_cast<clang::CXXOperatorCallExpr>(&expr); op && !callee)
    return evaluateDependentOperator(*op);
  const auto *unresolved = dyn_cast<clang::OverloadExpr>(expr.getCallee()->IgnoreParenImpCasts());
  const clang::Expr *object = objectOfOpenMethod(*expr.getCallee());
  const Value collective =
      object && isBlockCollective(index, object->getType()) ? addressOf(object) : Value{};
  const Value pointer = callee || unresolved || !collective.is(Kind::Undefined)
                            ? Value{}
                            : evaluate(expr.getCallee());
  if (pointer.is(Kind::Function) && pointer.callees->size() == 1)
    callee = pointer.callees->front().function;
  if (pointer.is(Kind::Record) && sharesItsScope(pointer.aggregate->closure))
    callee = pointer.aggregate->closure->getLambdaCallOperator();
  // In a template, a name with one meaning is as good as resolved.
  if (unresolved && unresolved->getNumDecls() == 1 &&
      llvm::isa<clang::UnresolvedLookupExpr>(unresolved))
    callee = unresolved->decls_begin()->getUnderlyingDecl()->getAsFunction();

  Call call = gatherCall(expr, callee);
  if (!collective.is(Kind::Undefined))
    call.self = {object, collective, /*byReference=*/true};
  if (unresolved && callee)
    gatherTemplateArguments(call, *unresolved);
  if (unresolved && unresolved->getName().isIdentifier()) {
    call.name = unresolved->getName().getAsIdentifierInfo()->getName();
    call.qualifiedName = index.qualifiedNameOf(*unresolved);
  }
  if (!callee)
    skipCallees(pointer, side);
  const Value result = dispatch(call);
  const bool isAddress = callee && callee->getReturnType()->isReferenceType();
  return expr.isTypeDependent() && isAddress
             ? machine.unknownOf({}, originHere(Reason::NotInstantiated))
             : result;
}

const clang::FunctionDecl *Interpreter::inlinableDefinition(Call &call) {
  const clang::FunctionDecl *callee =
      call.isVirtual() ? index.soleImplementation(*llvm::cast<clang::CXXMethodDecl>(call.callee))
                       : call.callee;
  const clang::FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
  // Another file's definition takes the place of a weak one.
  if (!definition || !definition->getBody() || definition->hasAttr<clang::WeakAttr>() ||
      !(index.isUser(*definition) || index.isBundled(*definition)))
    return nullptr;
  const auto objection = [&]() -> const Origin * {
    if (definition->isInvalidDecl())
      return originHere(Reason::DidNotCompile, call.name);
    if (machine.ranOutOfSteps())
      return machine.step();
    if (const Origin *over = Budget::check(Limit::CallDepth, frame->depth + 1))
      return over;
    for (const Frame *active = frame; active; active = active->caller)
      if (active->function == definition)
        return originHere(Reason::NotModelled, "recursion");
    // A long table of settings gives one row for an instantiation, but all of them without one.
    if (definition->isConstexpr() && call.expr && call.expr->isInstantiationDependent() &&
        index.summaryOf(*definition).size > Budget::of(Limit::PlainFunctionSize))
      return originHere(Reason::NotInstantiated, call.name);
    return side.objectionTo(call, *definition);
  };
  call.notFollowed = objection();
  return call.notFollowed ? nullptr : definition;
}

Value Interpreter::dispatch(Call &call) {
  if (state.isDead())
    return Value::opaque(originHere(Reason::NotModelled, "unreachable code"));
  if (call.callee)
    call.qualifiedName = index.qualifiedNameOf(*call.callee);
  const bool isUser = call.callee && index.isUser(*call.callee);
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (method && call.self && isDefaultedAssignment(*method, isUser)) {
    const clang::QualType type = method->getFunctionObjectParameterType();
    const Value original = memory.valueOf(call.arguments.front());
    memory.store(call.self->value,
                 method->isMoveAssignmentOperator()
                     ? original
                     : models.copyOf(original, type, *call.self->expr),
                 type, *call.self->expr);
    return call.self->value;
  }
  if (!isUser)
    return callLibrary(call);
  if (const clang::FunctionDecl *definition = inlinableDefinition(call))
    return inlineCall(call, *definition);
  for (const Call::Operand &operand : call.arguments)
    skipCallees(operand.value, side);
  side.noteSkipped(call);
  // Programs declare runtime and clock functions themselves when a header is not to hand.
  if (!call.callee->hasBody())
    if (const std::optional<Value> result = models.call(call))
      return *result;
  return opaque.call(call);
}

Value Interpreter::callLibrary(Call &call) {
  if (call.self && !(call.callee && call.callee->hasBody() && index.isBundled(*call.callee)))
    for (const Call::Operand &operand : call.arguments)
      effects.noteKept(operand.value);
  if (const std::optional<Value> result = standard.call(call))
    return *result;

  // The access to `x[i]` in `x[i] + y` is reported there, not somewhere inside the operator.
  struct Copy {
    Call::Operand original;
    Value address;
  };
  llvm::SmallVector<Copy, 2> copies;
  const auto copyIn = [&](Call::Operand &operand) {
    if (!machine.onDevice || !operand.byReference || !operand.value.pointsIntoBuffer() ||
        typeOf(*operand.expr)->isArrayType() || typeOf(*operand.expr)->isPointerType())
      return;
    const bool isOverwritten = operand.isWritable && call.callee &&
                               call.callee->getOverloadedOperator() == clang::OO_Equal;
    const Value address = memory.newVariable(isOverwritten ? Value{} : memory.valueOf(operand));
    if (operand.isWritable)
      copies.push_back({operand, address});
    operand.value = address;
  };
  if (call.self)
    copyIn(*call.self);
  llvm::for_each(call.arguments, copyIn);

  std::optional<Value> result = models.call(call);
  const clang::FunctionDecl *definition = result ? nullptr : inlinableDefinition(call);
  if (result ? call.self && call.self->isWritable : !definition)
    lendToLibrary(call, machine, memory, side);
  if (!result)
    result = definition ? inlineCall(call, *definition) : opaque.call(call);
  for (const auto &[original, address] : copies) {
    const clang::QualType type = typeOf(*original.expr);
    if (call.callee && call.callee->isOverloadedOperator())
      memory.store(original.value, memory.load(address, type, *original.expr), type,
                   *original.expr);
  }
  return *result;
}

void Interpreter::bindCaptures(const clang::CXXRecordDecl &closure, const clang::Expr &at) {
  if (sharesItsScope(&closure)) {
    for (const Frame *outer = frame->caller; outer; outer = outer->caller)
      if (outer->function == closure.getDeclContext()) {
        frame->variables.insert(outer->variables.begin(), outer->variables.end());
        frame->self = outer->self;
      }
    return;
  }
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> fields;
  clang::FieldDecl *selfField = nullptr;
  closure.getCaptureFields(fields, selfField);
  const Value object = frame->self;
  const auto captured = [&](const clang::FieldDecl &field, bool isIndirect) {
    const Value address = memory.fieldAddress(object, field, at);
    return isIndirect ? memory.load(address, field.getType(), at) : address;
  };
  for (const clang::LambdaCapture &capture : closure.captures())
    if (const clang::FieldDecl *field =
            capture.capturesVariable() ? fields.lookup(capture.getCapturedVar()) : nullptr)
      frame->variables[capture.getCapturedVar()] =
          captured(*field, field->getType()->isReferenceType());
  if (selfField)
    frame->self = captured(*selfField, selfField->getType()->isPointerType());
}

void Interpreter::bindParameters(const Call &call, const clang::FunctionDecl &definition) {
  for (const auto [position, parameter] : llvm::enumerate(definition.parameters())) {
    const llvm::StringRef name = nameOf(*parameter);
    const clang::QualType type = parameter->getType();
    Value address;
    if (!machine.onDevice && isInPack(call, position) && !parameter->isParameterPack()) {
      address = memory.newVariable(
          freshValue(context, type.getNonReferenceType(), Supply::input(name.str())), name);
    } else if (const std::optional<Reason> unknown =
                   whyUnbound(call, *parameter, position, machine.onDevice)) {
      address = memory.newVariable(
          machine.unknownOf(type.getNonReferenceType(), originHere(*unknown, name)), name);
    } else if (const Call::Operand &operand = call.arguments[position];
               operand.byReference && type->isReferenceType()) {
      address = operand.value;
    } else {
      Value given = memory.valueOf(operand);
      if (machine.onDevice && operand.expr && type->isPointerType()) {
        const clang::QualType passed = elementTypeOf(typeOf(*operand.expr));
        if (!type->isDependentType())
          given = memory.reinterpret(given, passed, type->getPointeeType());
        else if (!passed.isNull() && !passed->isDependentType())
          given.marks.unit = sizeOf(context, passed).value_or(0);
      }
      const Value value = effects.named(given, name, nullptr);
      if (value.derivation != given.derivation)
        const_cast<Derivation *>(value.derivation)->call = frame->callSite;
      address = memory.newVariable(arithmetic.held(value, type), name, type);
    }
    frame->variables[parameter] = address;
  }
}

Value Interpreter::inlineCall(const Call &call, const clang::FunctionDecl &definition) {
  const size_t stackSize = state.stackSize();
  const Expr path = state.path;
  Frame callee{.function = &definition,
               .caller = frame,
               .depth = frame->depth + 1,
               .isUserCode = index.isUser(definition),
               .self = call.self ? call.self->value : Value{}};
  callee.callSite = call.expr
                        ? machine.siteOf(call.expr->getSourceRange(), definition.getNameAsString())
                        : call.site;
  const llvm::SaveAndRestore inCallee(frame, &callee);
  const unsigned jumpsBefore = machine.jumps;
  entered.insert(&definition);

  bindTemplateParameters(call, definition);
  bindParameters(call, definition);
  if (index.hasErrors())
    if (const auto lost =
            index.droppedCode().lostMentionIn({definition.getLocation(), definition.getEndLoc()}))
      markUnread(*lost);
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&definition);
  if (method && method->getParent()->isLambda() && call.expr)
    bindCaptures(*method->getParent(), *call.expr);
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&definition))
    runInitializers(*constructor);
  execute(definition.getBody());
  for (const auto &[label, arriving] : callee.gotos)
    if (!arriving.empty())
      machine.skip(originAt(machine.siteOf(label->getLocation()), Reason::NotModelled,
                            "a goto into a block"));

  Value result;
  std::vector<State> exits;
  exits.reserve(callee.returns.size());
  for (Exit &exit : callee.returns)
    exits.push_back(std::move(exit.state));
  const std::vector<Expr> returnedAt = state.joinAll(std::move(exits));
  for (const auto [exit, condition] : llvm::reverse(llvm::zip_equal(callee.returns, returnedAt)))
    result = condition.is(1) ? exit.result : merge(condition, exit.result, result);
  // Every way out of the callee leads back here, but for those that end the thread.
  if (machine.jumps == jumpsBefore + callee.ownJumps && !state.isDead())
    state.path = path;
  machine.jumps -= callee.ownJumps;
  // A reference to a temporary of the callee stands for a value that a library would have kept.
  const bool dangles = result.is(Kind::Address) && definition.getReturnType()->isReferenceType() &&
                       result.location->cell >= static_cast<int>(stackSize);
  const Value referent = dangles ? state.read(context, *result.location, {}) : Value{};
  state.popTo(stackSize);
  if (dangles)
    return memory.newVariable(referent);
  if (!result.is(Kind::Undefined) || definition.getReturnType()->isVoidType())
    return result;
  return machine.unknownOf(definition.getReturnType(), machine.ranOutOfSteps()
                                                           ? machine.step()
                                                           : originHere(Reason::Uninitialized));
}

void Interpreter::run(const AnyCall &any, const Origin *origin) {
  const clang::FunctionDecl &definition = *any.definition;
  const size_t stackSize = state.stackSize();
  Call call;
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&definition);
      method && method->isImplicitObjectMemberFunction())
    call.self = {.value =
                     memory.newForeignObject(method->getFunctionObjectParameterType(), origin)};
  for (const auto [position, parameter] : llvm::enumerate(definition.parameters())) {
    const clang::QualType type = parameter->getType();
    const bool isObject =
        type->isReferenceType() || (position < 64 && (any.wholeObjects >> position & 1) != 0);
    call.arguments.push_back({.value = isObject
                                           ? memory.newForeignObject(type->getPointeeType(), origin)
                                           : machine.unknownOf(type, origin),
                              .byReference = type->isReferenceType()});
  }
  state.path = 1;
  inlineCall(call, definition);
  state.popTo(stackSize);
}

std::optional<Value> Interpreter::callBack(const Value &callable, Call call) {
  if (callable.is(Kind::Function) && callable.callees->size() == 1) {
    call.callee = callable.callees->front().function;
    if (!llvm::isa_and_present<clang::CXXConstructorDecl>(call.callee))
      call.self.reset();
  } else if (callable.is(Kind::Record) && callable.aggregate->closure) {
    call.callee = callable.aggregate->closure->getLambdaCallOperator();
    Value closure = callable;
    // It is run on a copy, and earlier calls may have changed its own variables.
    if (!callable.aggregate->closure->getLambdaCallOperator()->isConst())
      for (const clang::FieldDecl *field : callable.aggregate->closure->fields())
        if (!field->getType()->isReferenceType())
          closure = withMember(closure, {field},
                               machine.unknownOf(field->getType(), originHere(Reason::NotModelled,
                                                                              "a mutable lambda")));
    call.self = {call.expr, memory.newVariable(closure), /*byReference=*/true};
  } else {
    return std::nullopt;
  }
  const clang::FunctionDecl *definition = inlinableDefinition(call);
  return definition ? std::optional(inlineCall(call, *definition)) : std::nullopt;
}

} // namespace dcu
