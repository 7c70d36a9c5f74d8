// Evaluation of expressions, by their syntax.

#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/interpreter/Rounding.h"
#include "analysis/frontend/evaluate/memory/UntypedValues.h"
#include "analysis/frontend/evaluate/source/LibraryNames.h"
#include "analysis/frontend/evaluate/source/UntypedElement.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>
#include <cstring>

namespace dcu {
namespace {

using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;
using Kind = Value::Kind;

/// The expression that `expr` only wraps.
const clang::Expr *unwrap(const clang::Expr *expr) {
  while (true) {
    const clang::Expr *inner = expr->IgnoreParens();
    if (const auto *full = dyn_cast<clang::FullExpr>(inner))
      inner = full->getSubExpr();
    else if (const auto *bound = dyn_cast<clang::CXXBindTemporaryExpr>(inner))
      inner = bound->getSubExpr();
    else if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(inner))
      inner = argument->getExpr();
    else if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(inner))
      inner = member->getExpr();
    else if (const auto *parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(inner))
      inner = parameter->getReplacement();
    else if (const auto *rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(inner))
      inner = rewritten->getSemanticForm();
    else if (const auto *opaque = dyn_cast<clang::OpaqueValueExpr>(inner))
      inner = opaque->getSourceExpr();
    if (!inner || inner == expr)
      return expr;
    expr = inner;
  }
}

/// Clang does not work out value categories in a template, so go by the form there.
bool isLValue(const clang::Expr &expr) {
  if (!expr.isTypeDependent())
    return expr.isGLValue();
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(&expr))
    return unary->getOpcode() == clang::UO_Deref;
  return llvm::isa<clang::DeclRefExpr, clang::ArraySubscriptExpr, clang::MemberExpr>(expr);
}

/// A list in parentheses has no type, so its items stand in its place.
llvm::SmallVector<const clang::Expr *, 4> operandsOf(const clang::Expr &expr) {
  llvm::SmallVector<const clang::Expr *, 4> operands;
  for (const Stmt *child : expr.children())
    if (const auto *list = llvm::dyn_cast_or_null<clang::ParenListExpr>(child))
      operands.append(operandsOf(*list));
    else if (const auto *operand = llvm::dyn_cast_or_null<clang::Expr>(child))
      operands.push_back(operand);
  return operands;
}

bool picksOneOfTwoCompared(const clang::ASTContext &context,
                           const clang::ConditionalOperator &choice) {
  const auto *test = dyn_cast<clang::BinaryOperator>(choice.getCond()->IgnoreParenImpCasts());
  const auto profileOf = [&](const clang::Expr *expr) {
    llvm::FoldingSetNodeID profile;
    expr->IgnoreParenImpCasts()->Profile(profile, context, /*Canonical=*/true);
    return profile;
  };
  return test && test->isRelationalOp() &&
         llvm::any_of(std::array{choice.getTrueExpr(), choice.getFalseExpr()},
                      [&](const clang::Expr *arm) {
                        return llvm::is_contained(
                            {profileOf(test->getLHS()), profileOf(test->getRHS())}, profileOf(arm));
                      });
}

/// It has no type, and the form of a question to an object or of a name that was not declared.
bool mayTellSize(const clang::Expr &expr) {
  return llvm::isa<clang::CallExpr, clang::ArraySubscriptExpr, clang::CXXDependentScopeMemberExpr,
                   clang::MemberExpr, clang::RecoveryExpr>(expr) &&
         expr.isTypeDependent() && !expr.getType()->isPointerType();
}

/// Whether `unread`, which is written as `text`, is a field of a kernel's parameter.
bool isFieldOfArgument(const Call &unread, llvm::StringRef text) {
  const auto *name = unread.arguments.size() == 1
                         ? dyn_cast<clang::DeclRefExpr>(unread.arguments.front().expr)
                         : nullptr;
  const auto *owner = name && llvm::isa<clang::ParmVarDecl>(name->getDecl())
                          ? dyn_cast<clang::FunctionDecl>(name->getDecl()->getDeclContext())
                          : nullptr;
  return owner && isKernel(*owner) && clang::isValidAsciiIdentifier(text.split('.').second);
}

/// Why an expression that has no rule of its own is unknown.
const Origin *originOfUnread(const clang::Expr &expr) {
  return expr.isInstantiationDependent() ? originHere(Reason::NotInstantiated)
                                         : originHere(Reason::NotModelled, expr.getStmtClassName());
}

} // namespace

const Origin *Interpreter::overBudget() {
  if (const Origin *over = machine.step())
    return over;
  const Origin *over = Budget::check(Limit::ExpressionDepth, expressionDepth);
  return over ? machine.skip(over) : nullptr;
}

Value Interpreter::evaluate(const clang::Expr *expr) {
  if (!expr)
    return Value::opaque(originHere(Reason::DidNotCompile), machine.anyThread);
  expr = unwrap(expr);
  const llvm::SaveAndRestore depth(expressionDepth, expressionDepth + 1);
  const llvm::SaveAndRestore<const Stmt *> here(frame->node, expr);
  if (const Origin *over = overBudget())
    return machine.unknownOf(expr->getType(), over);
  machine.reach(expr);
  if (const std::optional<Value> builtin = models.builtinValue(*expr))
    return *builtin;
  if (const std::optional<Value> element = untypedElementAddress(*expr))
    return memory.load(*element, context.DependentTy, *expr);
  const Value value = isLValue(*expr) ? valueOfLValue(*expr) : evaluateRValue(*expr);
  if (machine.onDevice || !value.is(Kind::Opaque) || !mayTellSize(*expr))
    return value;
  return asPossibleNumber(value, index.textOf(expr->getSourceRange()));
}

Value Interpreter::valueOfLValue(const clang::Expr &expr) {
  if (const auto *choice = dyn_cast<clang::ConditionalOperator>(&expr))
    return evaluateChoice(*choice, /*wantAddress=*/false);
  if (const auto *assignment = dyn_cast<clang::BinaryOperator>(&expr);
      assignment && assignment->isAssignmentOp() && machine.onDevice && isNumber(expr.getType()))
    return evaluateRValue(*assignment);
  const Value address = evaluateLValue(expr);
  const clang::QualType type = typeOf(expr);
  if (type->isFunctionType())
    return address;
  return type->isArrayType() ? memory.decay(address, type) : memory.load(address, type, expr);
}

Value Interpreter::addressOf(const clang::Expr *expr) {
  expr = unwrap(expr);
  const llvm::SaveAndRestore depth(expressionDepth, expressionDepth + 1);
  const llvm::SaveAndRestore<const Stmt *> here(frame->node, expr);
  if (const Origin *over = overBudget())
    return Value::opaque(over, machine.anyThread);
  machine.reach(expr);
  if (const std::optional<Value> builtin = models.builtinValue(*expr))
    return memory.newVariable(*builtin);
  if (const std::optional<Value> element = untypedElementAddress(*expr))
    return *element;
  return isLValue(*expr) ? evaluateLValue(*expr) : memory.newVariable(evaluateRValue(*expr));
}

Expr Interpreter::conditionOf(const clang::Expr *expr, Marks *marks) {
  const Value value = evaluate(expr);
  if (marks)
    *marks = value.marks;
  return side.settle(arithmetic.truth(value));
}

Value Interpreter::evaluateLValue(const clang::Expr &expr) {
  if (const auto *reference = dyn_cast<clang::DeclRefExpr>(&expr))
    return declarationAddress(*reference->getDecl());
  if (const auto *member = dyn_cast<clang::MemberExpr>(&expr))
    return memberAddress(*member);
  if (const auto *subscript = dyn_cast<clang::ArraySubscriptExpr>(&expr))
    return expr.isTypeDependent() ? elementAddress(subscript->getLHS(), subscript->getRHS())
                                  : elementAddress(subscript->getBase(), subscript->getIdx());
  if (const auto *temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&expr))
    return memory.newVariable(evaluate(temporary->getSubExpr()));
  if (const auto *literal = dyn_cast<clang::CompoundLiteralExpr>(&expr))
    return memory.newVariable(evaluate(literal->getInitializer()));
  if (const auto *call = dyn_cast<clang::CallExpr>(&expr))
    return evaluateCall(*call);
  if (const auto *choice = dyn_cast<clang::ConditionalOperator>(&expr))
    return evaluateChoice(*choice, /*wantAddress=*/true);
  if (const auto *conversion = dyn_cast<clang::CastExpr>(&expr)) {
    // What is only read need not be in one place.
    if (const auto *choice = dyn_cast<clang::ConditionalOperator>(unwrap(conversion->getSubExpr()));
        choice && machine.onDevice && conversion->getCastKind() == clang::CK_NoOp &&
        expr.getType().isConstQualified() && !expr.getType()->isArrayType())
      return memory.newVariable(evaluate(choice));
    const Value address = addressOf(conversion->getSubExpr());
    return conversion->getCastKind() == clang::CK_LValueBitCast
               ? memory.reinterpret(address, conversion->getSubExpr()->getType(), expr.getType())
               : address;
  }
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(&expr)) {
    Value before;
    if (unary->isIncrementDecrementOp())
      return increment(unary->getSubExpr(), unary->isIncrementOp() ? 1 : -1, expr, before);
    if (unary->getOpcode() == clang::UO_Deref)
      return evaluate(unary->getSubExpr());
  }
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&expr)) {
    if (Value stored; binary->isAssignmentOp())
      return assign(binary->getOpcode(), binary->getLHS(), binary->getRHS(), expr, stored);
    if (binary->isPtrMemOp() && !expr.isTypeDependent()) {
      const Value object = binary->getOpcode() == clang::BO_PtrMemI ? evaluate(binary->getLHS())
                                                                    : addressOf(binary->getLHS());
      execute(binary->getRHS());
      Value member = Value::opaque(originHere(Reason::UnknownPointer), machine.anyThread);
      if (object.is(Kind::Address))
        member.targets = Scratch::keep(std::vector{object.location});
      else if (object.pointsIntoBuffer())
        memory.forget(object, member.origin);
      return member;
    }
    if (binary->isCommaOp()) {
      execute(binary->getLHS());
      return addressOf(binary->getRHS());
    }
  }
  if (const auto *list = dyn_cast<clang::InitListExpr>(&expr); list && list->getNumInits() == 1)
    return addressOf(list->getInit(0));
  if (llvm::isa<clang::StringLiteral, clang::PredefinedExpr>(expr))
    return Value::opaque(originHere(Reason::UnknownPointer, "a string literal"));
  return memory.newVariable(evaluateUnread(expr));
}

Value Interpreter::evaluateRValue(const clang::Expr &expr) {
  if (const auto *conversion = dyn_cast<clang::CastExpr>(&expr))
    return evaluateCast(*conversion);
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&expr))
    return evaluateBinary(binary->getOpcode(), binary->getLHS(), binary->getRHS(), expr);
  if (const auto *call = dyn_cast<clang::CallExpr>(&expr))
    return evaluateCall(*call);
  if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(&expr))
    return construct(*construction);
  switch (expr.getStmtClass()) {
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(cast<clang::UnaryOperator>(expr).getOpcode(),
                         cast<clang::UnaryOperator>(expr).getSubExpr(), expr);
  case Stmt::ConditionalOperatorClass:
    return evaluateChoice(cast<clang::ConditionalOperator>(expr), /*wantAddress=*/false);
  case Stmt::DeclRefExprClass:
  case Stmt::MemberExprClass: {
    // Enumerators, template parameters, static methods, and fields of a temporary.
    const Value address = evaluateLValue(expr);
    return address.is(Kind::Function) ? address : memory.load(address, expr.getType(), expr);
  }
  case Stmt::CXXThisExprClass:
    return frame->self;
  case Stmt::InitListExprClass:
    return evaluateList(cast<clang::InitListExpr>(expr).inits(), expr.getType());
  case Stmt::CXXParenListInitExprClass:
    return evaluateList(cast<clang::CXXParenListInitExpr>(expr).getInitExprs(), expr.getType());
  case Stmt::CXXUnresolvedConstructExprClass: {
    const auto arguments = cast<clang::CXXUnresolvedConstructExpr>(expr).arguments();
    return evaluateList({arguments.begin(), arguments.end()}, expr.getType());
  }
  case Stmt::CompoundLiteralExprClass:
    return evaluate(cast<clang::CompoundLiteralExpr>(expr).getInitializer());
  case Stmt::CXXStdInitializerListExprClass:
    return memory.load(addressOf(cast<clang::CXXStdInitializerListExpr>(expr).getSubExpr()), {},
                       expr);
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return freshValue(context, expr.getType(), Supply::zero());
  case Stmt::LambdaExprClass:
    return evaluateLambda(cast<clang::LambdaExpr>(expr));
  case Stmt::CXXNewExprClass:
    return evaluateNew(cast<clang::CXXNewExpr>(expr));
  case Stmt::CXXDeleteExprClass:
    if (machine.onDevice)
      return evaluateUnread(expr);
    effects.noteDelete(evaluate(cast<clang::CXXDeleteExpr>(expr).getArgument()), expr);
    return {};
  case Stmt::StmtExprClass:
    return executeBlock(*cast<clang::StmtExpr>(expr).getSubStmt());
  case Stmt::PseudoObjectExprClass:
    return evaluate(cast<clang::PseudoObjectExpr>(expr).getResultExpr());
  case Stmt::CXXThrowExprClass:
    effects.abortPath();
    return {};
  default:
    return evaluateLiteral(expr);
  }
}

Value Interpreter::evaluateLiteral(const clang::Expr &expr) {
  if (llvm::isa<clang::CXXNullPtrLiteralExpr>(expr))
    return Value::pointer(nullptr);
  if (const auto *literal = dyn_cast<clang::FloatingLiteral>(&expr)) {
    // As the decimal fraction that it was written as.
    const double value = literal->getValueAsApproximateDouble();
    const double tolerance = literal->getType() == context.FloatTy ? 1e-7 : 1e-15;
    for (int64_t scale = 1; !machine.onDevice && scale <= LargestInput; scale *= 10)
      if (const double scaled = value * static_cast<double>(scale);
          scaled < LargestWideInput && std::abs(scaled - std::round(scaled)) <= scaled * tolerance)
        return Value::real(static_cast<int64_t>(std::llround(scaled)), scale);
    Value real = Value::opaque(originHere(Reason::RealNumber));
    if (machine.roundsReals && value < LargestInput && value == std::floor(value))
      real.rounded = wholeReal(static_cast<int64_t>(value));
    return real;
  }
  const auto *trait = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&expr);
  if (trait && trait->getKind() == clang::UETT_SizeOf) {
    const std::optional<int64_t> bytes =
        sizeOf(context, trait->getTypeOfArgument().getNonReferenceType());
    if (!bytes || trait->isValueDependent())
      return machine.unknownOf(expr.getType(), originOfUnread(expr));
    Value size = arithmetic.derived(Derivation::Kind::SizeOf, *bytes, {}, {});
    if (size.derivation && isNumber(trait->getTypeOfArgument()))
      size.derivation = withFlag(*size.derivation, &Derivation::isOfNumber);
    else if (size.derivation && !trait->isArgumentType() &&
             trait->getTypeOfArgument()->isPointerType() &&
             isa<clang::DeclRefExpr, clang::MemberExpr>(trait->getArgumentExpr()->IgnoreParens()))
      size.derivation = withFlag(*size.derivation, &Derivation::isOfPointer);
    return size;
  }
  clang::Expr::EvalResult result;
  if (expr.isValueDependent() || !isInteger(expr.getType()) || !expr.EvaluateAsInt(result, context))
    return evaluateUnread(expr);
  const Value value = Value::constant(result.Val.getInt());

  // A literal that is the whole of a macro goes by the macro's name.
  const clang::SourceManager &sources = context.getSourceManager();
  clang::SourceLocation location = expr.getBeginLoc();
  while (sources.isMacroArgExpansion(location))
    location = sources.getImmediateSpellingLoc(location);
  if (!location.isMacroID() || !frame->isUserCode)
    return value;
  const clang::CharSourceRange use = sources.getImmediateExpansionRange(location);
  const clang::SourceLocation definition = sources.getSpellingLoc(location);
  if (use.getBegin() != use.getEnd() || !isUserCode(sources, definition))
    return value;
  const Place *place = index.placeOf(definition);
  const auto hasSiblings = [&](clang::SourceLocation token) {
    const char *text = sources.getCharacterData(token);
    const llvm::StringRef line(text - (place->column - 1),
                               place->column - 1 + std::strcspn(text, "\r\n/"));
    return line.find_first_of("+*<-,?") != llvm::StringRef::npos;
  };
  if (hasSiblings(definition))
    return value;
  return effects.named(
      value, clang::Lexer::getImmediateMacroName(location, sources, context.getLangOpts()), place);
}

Value Interpreter::evaluateUnread(const clang::Expr &expr) {
  if (const std::optional<Value> constant = dependentConstant(expr))
    return *constant;
  if (const auto *name = dyn_cast<clang::OverloadExpr>(&expr); name && !machine.onDevice)
    if (const std::optional<Value> kernel = kernelNamedBy(*name))
      return *kernel;
  const bool isError = llvm::isa<clang::RecoveryExpr>(expr);
  Call call{.expr = &expr,
            .notFollowed = isError ? markUnread(expr.getSourceRange()) : originOfUnread(expr)};
  if (!llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::CXXTypeidExpr>(
          expr))
    for (const clang::Expr *operand : operandsOf(expr))
      call.arguments.push_back(operandFor(operand, {}));
  if (isError) {
    if (const auto *callee = call.arguments.empty()
                                 ? nullptr
                                 : dyn_cast<clang::OverloadExpr>(call.arguments.front().expr);
        callee && callee->getName().isIdentifier()) {
      call.name = callee->getName().getAsIdentifierInfo()->getName();
      call.qualifiedName = index.qualifiedNameOf(*callee);
    }
    // A name by itself is most often a constant of a missing header. A field of an argument whose
    // type is missing is the same for all threads too.
    const llvm::StringRef text = index.textOf(expr.getSourceRange());
    const bool isName = call.arguments.empty() && clang::isValidAsciiIdentifier(text);
    if (&expr != frame->statement && (isName || isFieldOfArgument(call, text))) {
      Value value = asPossibleNumber(Value::opaque(call.notFollowed), text);
      value.marks.fromArgument = !isName;
      return undeclaredNames.try_emplace(text, value).first->second;
    }
    // The header of a clock, such as MPI's, may be missing.
    if (const auto reading = isClockFunction(call.qualifiedName) ? models.call(call) : std::nullopt)
      return *reading;
    const Value result = opaque.call(call);
    for (const Call::Operand &operand :
         llvm::drop_begin(call.arguments, call.arguments.empty() ? 0 : 1))
      if (const auto *name = dyn_cast<clang::DeclRefExpr>(operand.expr);
          name && isChangeable(name->getType()) && !call.name.empty())
        forgetIfBlank(frame->variables.lookup(name->getDecl()), call.notFollowed);
    return result;
  }
  Expr dependency;
  if (const auto *atomic = dyn_cast<clang::AtomicExpr>(&expr)) {
    call.name = call.qualifiedName = atomic->getOpAsString();
    if (const auto result = models.call(call))
      return *result;
    for (const Call::Operand &operand : call.arguments)
      if (operand.isWritable)
        memory.forget(operand.value, call.notFollowed);
  }
  // In a template or of a vector, `p->part` uses some of `*p`.
  const auto *member = dyn_cast<clang::CXXDependentScopeMemberExpr>(&expr);
  const auto *lanes = dyn_cast<clang::ExtVectorElementExpr>(&expr);
  if (((member && member->isArrow()) || (lanes && lanes->isArrow())) && !call.arguments.empty())
    memory.load(call.arguments.front().value, elementTypeOf(typeOf(*call.arguments.front().expr)),
                expr);
  for (const Call::Operand &operand : call.arguments)
    dependency = jointDependency(dependency, memory.valueOf(operand).number);
  return machine.unknownOf(expr.getType(), call.notFollowed, dependency);
}

std::optional<Value> Interpreter::evaluateByteAddress(const clang::Expr &integer) {
  const clang::Expr *bare = integer.IgnoreParens();
  if (const auto *conversion = llvm::dyn_cast<clang::CastExpr>(bare)) {
    if (conversion->getCastKind() != clang::CK_PointerToIntegral)
      return std::nullopt;
    const Value pointer = evaluate(conversion->getSubExpr());
    return pointer.pointsIntoBuffer() ? pointer
                                      : Value::opaque(pointer.originOr(Reason::UnknownPointer));
  }
  const auto *sum = llvm::dyn_cast<clang::BinaryOperator>(bare);
  const std::optional<Value> start =
      sum && sum->isAdditiveOp() ? evaluateByteAddress(*sum->getLHS()) : std::nullopt;
  if (!start)
    return std::nullopt;
  return arithmetic.pointerArithmetic(sum->getOpcode(), *start, evaluate(sum->getRHS()),
                                      context.getPointerType(context.CharTy));
}

Value Interpreter::evaluateCast(const clang::CastExpr &conversion) {
  const clang::Expr *operand = conversion.getSubExpr();
  switch (conversion.getCastKind()) {
  case clang::CK_ToVoid:
    execute(operand);
    return {};
  case clang::CK_NullToPointer:
    return Value::pointer(nullptr);
  case clang::CK_ArrayToPointerDecay:
    return memory.decay(addressOf(operand), operand->getType());
  case clang::CK_Dependent:
    if (className(conversion.getType()) == "dim3")
      return evaluateList({operand}, conversion.getType());
    if (!machine.onDevice || !conversion.getType()->isPointerType())
      return arithmetic.convert(evaluate(operand), operand->getType(), conversion.getType(),
                                conversion);
    [[fallthrough]];
  case clang::CK_BitCast:
    return memory.reinterpret(evaluate(operand), elementTypeOf(typeOf(*operand)),
                              elementTypeOf(conversion.getType()));
  case clang::CK_IntegralToPointer:
    if (const std::optional<Value> address = evaluateByteAddress(*operand))
      return *address;
    return arithmetic.convert(evaluate(operand), operand->getType(), conversion.getType(),
                              conversion);
  case clang::CK_LValueToRValue:
  case clang::CK_NoOp:
  case clang::CK_FunctionToPointerDecay:
  case clang::CK_ConstructorConversion:
  case clang::CK_UserDefinedConversion:
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_BaseToDerived:
  case clang::CK_AddressSpaceConversion:
    return evaluate(operand);
  default:
    return arithmetic.convert(evaluate(operand), operand->getType(), conversion.getType(),
                              conversion);
  }
}

Value Interpreter::evaluateUnary(clang::UnaryOperatorKind op, const clang::Expr *operand,
                                 const clang::Expr &at) {
  if (op == clang::UO_AddrOf)
    return llvm::isa<clang::OverloadExpr>(operand) ? evaluate(operand) : addressOf(operand);
  if (clang::UnaryOperator::isIncrementDecrementOp(op)) {
    Value before;
    const Value address =
        increment(operand, clang::UnaryOperator::isIncrementOp(op) ? 1 : -1, at, before);
    return clang::UnaryOperator::isPostfix(op) ? before
                                               : memory.load(address, typeOf(*operand), at);
  }
  const Value value = evaluate(operand);
  if (op == clang::UO_Deref)
    return memory.load(value, elementTypeOf(typeOf(*operand)), at);
  if (op == clang::UO_Minus || op == clang::UO_Not)
    return arithmetic.binary(clang::BO_Sub, Value::integer(op == clang::UO_Not ? -1 : 0), value,
                             at.getType(), at);
  if (op != clang::UO_LNot)
    return op == clang::UO_Plus ? value
                                : machine.unknownOf(at.getType(), originOfUnread(at), value.number);
  Value negated = Value::integer(!arithmetic.truth(value));
  negated.marks.fromArgument = value.marks.fromArgument;
  return negated;
}

Value Interpreter::evaluateBinary(clang::BinaryOperatorKind op, const clang::Expr *left,
                                  const clang::Expr *right, const clang::Expr &at) {
  if (clang::BinaryOperator::isAssignmentOp(op)) {
    Value stored;
    const Value address = assign(op, left, right, at, stored);
    // The value of `a[i] = x` is not read back from memory.
    if (machine.onDevice && address.pointsIntoBuffer() && isNumber(typeOf(*left)) &&
        !at.isTypeDependent())
      return stored;
    return address.is(Kind::Address) ? memory.load(address, typeOf(*left), at)
                                     : machine.unknownOf(at.getType(), originOfUnread(at));
  }
  if (clang::BinaryOperator::isLogicalOp(op))
    return evaluateLogical(op == clang::BO_LAnd, left, right);
  if (op == clang::BO_Comma) {
    execute(left);
    return evaluate(right);
  }
  const Value a = evaluate(left);
  Value b = evaluate(right);
  if (!elementTypeOf(typeOf(*left)).isNull()) {
    if (b.is(Kind::Integer))
      effects.noteIndex(a, b, *right);
    return arithmetic.binary(op, a, b, typeOf(*left), at);
  }
  if (op == clang::BO_Add && !elementTypeOf(typeOf(*right)).isNull())
    return arithmetic.binary(op, b, a, typeOf(*right), at);
  return arithmetic.binary(op, a, b, left->getType(), at);
}

Value Interpreter::evaluateLogical(bool isAnd, const clang::Expr *left, const clang::Expr *right) {
  Marks leftMarks;
  Marks rightMarks;
  const Expr first = conditionOf(left, &leftMarks);
  Expr second = isAnd ? 0 : 1;
  const auto evaluateRight = [&] {
    second = conditionOf(right, &rightMarks);
    return Value{};
  };
  fork(isAnd ? first : !first, evaluateRight, [] { return Value{}; });
  Value result = Value::integer(isAnd ? first && second : first || second);
  result.marks.fromArgument = leftMarks.fromArgument || rightMarks.fromArgument;
  return result;
}

Value Interpreter::evaluateChoice(const clang::ConditionalOperator &choice, bool wantAddress) {
  const bool isClamp = !machine.onDevice && picksOneOfTwoCompared(context, choice);
  const auto arm = [&](const clang::Expr *expr) {
    return [=, this] {
      Value value = wantAddress ? addressOf(expr) : evaluate(expr);
      if (isClamp)
        arithmetic.takeForNumbers(value);
      return value;
    };
  };

  // A clamp keeps its test even if that cannot be read, as it is then a minimum or a maximum.
  const Expr condition =
      isClamp ? arithmetic.truth(evaluate(choice.getCond())) : conditionOf(choice.getCond());
  const clang::QualType type = choice.getType();
  if (wantAddress && !condition.isConstant() && type.isConstQualified() && !type->isArrayType())
    return memory.newVariable(evaluateChoice(choice, /*wantAddress=*/false));
  const Value result = fork(condition, arm(choice.getTrueExpr()), arm(choice.getFalseExpr()));
  // `n < 256 ? n : 256` is a clamp even when `n` is a constant.
  return isClamp && result.is(Kind::Integer)
             ? arithmetic.derived(Derivation::Kind::Clamp, result.number, result, {})
             : result;
}

Value Interpreter::assign(clang::BinaryOperatorKind op, const clang::Expr *left,
                          const clang::Expr *right, const clang::Expr &at, Value &stored) {
  const clang::QualType type = typeOf(*left);
  // In a template, what is assigned has not been converted to its object's class yet.
  Value value =
      op == clang::BO_Assign && type->isRecordType() ? initialValue(right, type) : evaluate(right);
  const Value address = addressOf(left);
  if (op != clang::BO_Assign) {
    const auto *compound = dyn_cast<clang::CompoundAssignOperator>(&at);
    const clang::QualType computation =
        compound && !at.isTypeDependent() ? compound->getComputationLHSType() : type;
    const Value before =
        arithmetic.convert(memory.load(address, type, *left), type, computation, at);
    if (type->isPointerType() && value.is(Kind::Integer))
      effects.noteIndex(before, value, *right);
    value =
        arithmetic.convert(arithmetic.binary(clang::BinaryOperator::getOpForCompoundAssignment(op),
                                             before, value, computation, at),
                           computation, type, at);
  }
  stored = address.location && !address.location->parent ? arithmetic.held(value, type) : value;
  memory.store(address, stored, type, *left);
  return address;
}

Value Interpreter::increment(const clang::Expr *operand, int amount, const clang::Expr &at,
                             Value &before) {
  const Value address = addressOf(operand);
  const clang::QualType type = typeOf(*operand);
  before = memory.load(address, type, *operand);
  Value after = arithmetic.binary(clang::BO_Add, before, Value::integer(amount), type, at);
  if (machine.onDevice && isInteger(type) && context.isPromotableIntegerType(type))
    after = arithmetic.convert(after, context.IntTy, type, at);
  memory.store(address, after, type, *operand);
  return address;
}

Value Interpreter::elementAddress(const clang::Expr *base, const clang::Expr *subscript) {
  const Value pointer = evaluate(base);
  Value count = evaluate(subscript);
  effects.noteIndex(pointer, count, *subscript);
  const clang::QualType element = elementTypeOf(typeOf(*base));
  if (!machine.onDevice || !hasOpenLength(element) || !pointer.pointsIntoBuffer())
    return memory.advance(pointer, count, element);
  return memory.advance(pointer, Value::integer(count.asInteger() * bytesOf(element)),
                        context.CharTy);
}

std::optional<Value> Interpreter::untypedElementAddress(const clang::Expr &expr) {
  const std::optional<UntypedElement> element =
      machine.onDevice && expr.containsErrors() ? untypedElementOf(index, expr) : std::nullopt;
  if (!element)
    return std::nullopt;
  const Origin *origin = markUnread(expr.getSourceRange());
  const int64_t side = int64_t{1} << std::min<size_t>(17, 50 / element->coordinates.size());
  Expr packed = 0;
  for (const clang::Expr *coordinate : element->coordinates)
    packed = packed * side + asNumber(evaluate(coordinate)).asInteger();
  return memory.advance(Value::pointer(models.elementsOf(element->container, origin)),
                        Value::integer(packed), context.DependentTy);
}

Value Interpreter::memberAddress(const clang::MemberExpr &member) {
  const auto *field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (!field)
    return declarationAddress(*member.getMemberDecl());
  const Value object = member.isArrow() ? evaluate(member.getBase()) : addressOf(member.getBase());
  if (const std::optional<Value> known = models.valueOfField(*field))
    return memory.newVariable(*known);
  const Value address = memory.fieldAddress(object, *field, member);
  return field->getType()->isReferenceType() ? memory.load(address, field->getType(), member)
                                             : address;
}

} // namespace dcu
