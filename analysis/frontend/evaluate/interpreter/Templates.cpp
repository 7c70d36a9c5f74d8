// Templates that nothing instantiates. Their numbers are unknowns that all threads agree on, and
// that a condition may name.
#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/source/DependentNames.h"
#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/DeclTemplate.h"

namespace dcu {
namespace {

bool isOfConstants(const Value &value) {
  return value.is(Value::Kind::Integer) && !value.number.has(trait::Varying | trait::Loaded);
}

/// The compiler would work it out, given the template's arguments.
bool isCompiled(const Value &value) {
  return isOfConstants(value) &&
         !value.number.has(trait::Input | trait::HostCounter | trait::DeviceProperty) &&
         llvm::all_of(symbolsIn(value.number, trait::Unknown), [](Expr unknown) {
           return unknown.symbol()->origin->reason == Reason::NotInstantiated;
         });
}

/// A short sum, product or quotient of constants that have names.
bool isPlain(Expr constant) {
  constexpr unsigned HeaviestPlain = 12;
  return constant.get()->weight <= HeaviestPlain && !anyIn(constant, trait::Unknown, [](Expr part) {
           return part.symbol() ? part.symbol()->name.empty() : part.op() > Op::Divide;
         });
}

} // namespace

Value Interpreter::templateConstant(clang::QualType type, llvm::StringRef name) const {
  return freshValue(context, type,
                    Supply::unknown(originHere(Reason::NotInstantiated, name), {}, name.str()));
}

Value Interpreter::asTemplateConstant(const Value &value, const clang::VarDecl &variable) {
  if (!isInteger(variable.getType()))
    return value;
  const auto named = [&] { return templateConstant(variable.getType(), nameOf(variable)); };
  if (isCompiled(value))
    return isPlain(value.number)
               ? value
               : templateConstants.try_emplace(value.number, named()).first->second;
  return variable.isConstexpr() || llvm::isa<clang::DependentScopeDeclRefExpr>(variable.getInit())
             ? named()
             : value;
}

std::optional<Value> Interpreter::dependentConstant(const clang::Expr &name) {
  if (!machine.onDevice || !llvm::isa<clang::DependentScopeDeclRefExpr>(name) ||
      !namesIntegerConstant(name))
    return std::nullopt;
  llvm::FoldingSetNodeID identity;
  name.Profile(identity, context, /*Canonical=*/true);
  Value &known = frame->dependentConstants[identity];
  if (known.is(Value::Kind::Undefined))
    known = templateConstant(context.IntTy, index.textOf(name.getSourceRange()));
  return known;
}

void Interpreter::gatherTemplateArguments(Call &call, const clang::OverloadExpr &name) {
  for (const clang::TemplateArgumentLoc &written : name.template_arguments()) {
    const clang::TemplateArgument &argument = written.getArgument();
    if (argument.isPackExpansion())
      return;
    call.templateArguments.push_back(argument.getKind() == clang::TemplateArgument::Expression
                                         ? evaluate(argument.getAsExpr())
                                         : Value{});
  }
}

std::optional<Value> Interpreter::kernelNamedBy(const clang::OverloadExpr &name,
                                                std::optional<unsigned> parameters) {
  Callee kernel{1, onlyKernelNamedBy(name, parameters)};
  if (!kernel.function)
    return std::nullopt;
  Call call;
  gatherTemplateArguments(call, name);
  for (const Value &value : call.templateArguments)
    kernel.templateNumbers.push_back(isCompiled(value) && isPlain(value.number) ? value.number
                                                                                : Expr());
  return Value::function({kernel});
}

void Interpreter::bindTemplateParameters(const Call &call, const clang::FunctionDecl &definition) {
  const clang::FunctionTemplateDecl *generic = definition.getDescribedFunctionTemplate();
  if (!generic)
    return;
  // What these are not given keeps its name and its default.
  const bool isOutermost = isKernel(definition) || (!machine.onDevice && !call.expr);
  llvm::ArrayRef<Value> given = call.templateArguments;
  const bool mayDeduce =
      !call.expr || llvm::any_of(definition.parameters(), [](const clang::ParmVarDecl *parameter) {
        return parameter->getType()->isDependentType();
      });
  for (const clang::NamedDecl *parameter : *generic->getTemplateParameters()) {
    if (parameter->isTemplateParameterPack())
      given = {};
    Value value = given.empty() ? Value{} : given.consume_front();
    const auto *number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
    if (!number)
      continue;
    if (value.is(Value::Kind::Undefined) && !mayDeduce && number->hasDefaultArgument())
      value = evaluate(number->getDefaultArgument().getSourceExpression());
    if (isOutermost && !isCompiled(value))
      continue;
    if (!isOfConstants(value) && !value.is(Value::Kind::Function))
      value = templateConstant(number->getType(), machine.onDevice ? "" : nameOf(*number));
    frame->variables[number] = memory.newVariable(value, nameOf(*number));
  }
}

void Interpreter::assumeCompiles(const clang::StaticAssertDecl &assertion) {
  const clang::Expr *test = assertion.getAssertExpr();
  if (!machine.onDevice || !test->isValueDependent() || test->containsErrors())
    return;
  // It is no jump: the fact ends with the block.
  if (const Value holds = evaluate(test); isOfConstants(holds) && !holds.number.isConstant())
    state.path = state.path && holds.number;
}

Expr Interpreter::bytesOf(clang::QualType type) {
  if (!hasOpenLength(type))
    return sizeOf(context, type).value_or(0);
  const clang::ArrayType &array = *type->getAsArrayTypeUnsafe();
  if (const auto *fixed = llvm::dyn_cast<clang::ConstantArrayType>(&array))
    return bytesOf(array.getElementType()) * fixed->getSExtSize();
  Value length = evaluate(llvm::cast<clang::DependentSizedArrayType>(array).getSizeExpr());
  if (!isOfConstants(length))
    length = templateConstant(context.IntTy, {});
  if (!length.number.isConstant())
    state.path = state.path && length.number >= 1;
  return bytesOf(array.getElementType()) * length.number;
}

} // namespace dcu
