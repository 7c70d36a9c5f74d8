#include "analysis/frontend/evaluate/host/ConstantMemory.h"

#include "analysis/frontend/evaluate/host/HostMemory.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/evaluate/source/Types.h"

#include "clang/AST/Attr.h"

namespace dcu {
namespace {

/// Null unless `operand` is such a variable, or its address.
const clang::VarDecl *constantIn(const Call::Operand &operand) {
  const clang::Expr *expr = operand.expr->IgnoreParenCasts();
  if (const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(expr))
    expr = unary->getSubExpr()->IgnoreParens();
  const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(expr);
  const auto *variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasAttr<clang::CUDAConstantAttr>() ? variable->getCanonicalDecl()
                                                                  : nullptr;
}

bool isKnown(const Argument &argument) {
  return (argument.kind == Argument::Kind::Integer &&
          !argument.number.value.has(trait::Unreadable)) ||
         (argument.buffer && !argument.buffer->origin) || llvm::any_of(argument.fields, isKnown);
}

} // namespace

void ConstantMemory::noteCall(const Call &call, llvm::StringRef name, Memory &memory) {
  if (!name.contains("Symbol") || name.starts_with("MemcpyFrom"))
    return;
  const auto operand = llvm::find_if(call.arguments, constantIn);
  const Value unknown = Value::opaque(originHere(Reason::SetElsewhere, name));
  // It may be any, if a helper is given it by reference.
  if (operand == call.arguments.end()) {
    const auto isOther = [](const Call::Operand &one) {
      const auto *named = llvm::dyn_cast<clang::DeclRefExpr>(one.expr->IgnoreParenCasts());
      return named && named->getDecl()->hasAttr<clang::CUDADeviceAttr>();
    };
    if (llvm::none_of(call.arguments, isOther))
      for (const Location *place : llvm::make_second_range(contents))
        state.write(context, *place, unknown);
    return;
  }
  const clang::VarDecl &variable = *constantIn(*operand);
  const Location *&place = contents[&variable];
  if (!place)
    place = memory.newStatic(unknown, {}).location;
  const bool copies = isOneOf(name, {"MemcpyToSymbol", "MemcpyToSymbolAsync"});
  if (!copies)
    exposed.insert(&variable);
  const Value value = copies ? sourceOf(call, variable, memory) : Value{};
  state.write(context, *place, value.is(Value::Kind::Undefined) ? unknown : value);
}

Value ConstantMemory::sourceOf(const Call &copy, const clang::VarDecl &variable, Memory &memory) {
  const clang::QualType type = variable.getType();
  const std::optional<int64_t> bytes = sizeOf(context, type);
  const auto number = [&](size_t position) {
    return position < copy.arguments.size() ? memory.valueOf(copy.arguments[position]).asInteger()
                                            : Expr(0);
  };
  if (!bytes || !number(2).is(*bytes) || !number(3).is(0))
    return {};
  const clang::Expr &written = *copy.arguments[1].expr;
  const clang::QualType pointee = elementTypeOf(written.IgnoreParenCasts()->getType());
  if (pointee.isNull() ||
      !context.hasSameUnqualifiedType(pointee, type->isArrayType() ? elementTypeOf(type) : type))
    return {};
  const Value source = memory.valueOf(copy.arguments[1]);
  if (type->isArrayType())
    return source.location && source.location->isElement() && source.location->key.index.is(0)
               ? state.read(context, *source.location->parent, {})
               : Value{};
  const bool isOnHost =
      source.location || (source.buffer && (source.buffer->kind == Buffer::Kind::Pageable ||
                                            source.buffer->isCallers()));
  return isOnHost && type->getAsCXXRecordDecl() != nullptr ? memory.load(source, type, written)
         : source.location ? state.read(context, *source.location, type)
                           : Value{};
}

void ConstantMemory::noteSkipped(const clang::FunctionDecl &function) {
  if (!contents.empty() && index.summaryOf(function).usesRuntime)
    for (const Location *place : llvm::make_second_range(contents))
      state.write(context, *place,
                  Value::opaque(originHere(Reason::SetElsewhere, nameOf(function))));
}

std::vector<Argument> ConstantMemory::argumentsOf(const clang::FunctionDecl &kernel) {
  std::vector<Argument> arguments;
  for (const auto &[variable, place] : contents) {
    if (exposed.contains(variable) || !kernel.isThisDeclarationADefinition() ||
        !index.namesConstant(kernel, *variable))
      continue;
    Argument argument = toArgument(context, state.read(context, *place, {}), variable->getType(),
                                   index.qualifiedNameOf(*variable).str(), pointerTo);
    if (isKnown(argument))
      arguments.push_back(std::move(argument));
  }
  return arguments;
}

} // namespace dcu
