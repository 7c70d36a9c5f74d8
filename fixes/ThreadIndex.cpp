#include "fixes/ThreadIndex.h"

namespace dcu {
namespace {

using llvm::dyn_cast;

constexpr unsigned MaxDepth = 16;

/// Reads sums and products of the built-in variables, through variables and small helpers.
class PositionReader {
public:
  PositionReader(const Syntax &syntax, const Launch &launch, unsigned axis)
      : syntax(syntax), side(launch.block[axis].value), axis(axis) {}

  bool isPosition(const clang::VarDecl &variable) const {
    return read(variable, 0) == block * side + thread;
  }

private:
  /// A narrow type would cut the position.
  bool isWide(clang::QualType type) const {
    return type->isDependentType() ||
           (type->isIntegerType() && syntax.context.getIntWidth(type) >= 32);
  }

  std::optional<Expr> read(const clang::VarDecl &variable, unsigned depth) const {
    if (!variable.isLocalVarDecl() || !variable.hasLocalStorage() || !variable.getInit() ||
        !isWide(variable.getType()) || !syntax.isOnlyRead(variable))
      return std::nullopt;
    return read(*variable.getInit(), depth + 1);
  }

  std::optional<Expr> read(const clang::Expr &written, unsigned depth) const {
    const clang::Expr &node = *written.IgnoreParenImpCasts();
    if (const std::optional<BuiltinRead> builtin = builtinReadBy(node)) {
      if (builtin->axis != axis || builtin->variable == "gridDim")
        return std::nullopt;
      return builtin->variable == "threadIdx"  ? thread
             : builtin->variable == "blockIdx" ? block
                                               : side;
    }
    if (depth > MaxDepth || node.containsErrors())
      return std::nullopt;
    if (clang::Expr::EvalResult result;
        !node.isValueDependent() && node.EvaluateAsInt(result, syntax.context))
      return result.Val.getInt().tryExtValue();
    if (const auto *cast = dyn_cast<clang::ExplicitCastExpr>(&node))
      return isWide(cast->getType()) ? read(*cast->getSubExpr(), depth) : std::nullopt;
    if (const auto *list = dyn_cast<clang::InitListExpr>(&node); list && list->getNumInits() == 1)
      return read(*list->getInit(0), depth);
    if (const auto *reference = dyn_cast<clang::DeclRefExpr>(&node)) {
      const auto *variable = dyn_cast<clang::VarDecl>(reference->getDecl());
      return variable ? read(*variable, depth) : std::nullopt;
    }
    if (const auto *call = dyn_cast<clang::CallExpr>(&node))
      return readCall(*call, depth + 1);
    const auto *binary = dyn_cast<clang::BinaryOperator>(&node);
    if (!binary || (binary->getOpcode() != clang::BO_Add && binary->getOpcode() != clang::BO_Mul))
      return std::nullopt;
    return combine(*binary->getLHS(), *binary->getRHS(), binary->isAdditiveOp(), depth);
  }

  std::optional<Expr> combine(const clang::Expr &left, const clang::Expr &right, bool isSum,
                              unsigned depth) const {
    const std::optional<Expr> a = read(left, depth + 1);
    const std::optional<Expr> b = a ? read(right, depth + 1) : std::nullopt;
    return b ? std::optional(isSum ? *a + *b : *a * *b) : std::nullopt;
  }

  std::optional<Expr> readCall(const clang::CallExpr &call, unsigned depth) const {
    const llvm::StringRef name = calleeNameOf(call);
    if ((name == "__mul24" || name == "__umul24") && call.getNumArgs() == 2)
      return combine(*call.getArg(0), *call.getArg(1), /*isSum=*/false, depth);
    const clang::FunctionDecl *callee = call.getDirectCallee();
    // In an SDK's headers, `threadIdx.x` is an object that converts to its value.
    if (llvm::isa_and_present<clang::CXXConversionDecl>(callee) && !syntax.isUser(*callee))
      return read(*llvm::cast<clang::CXXMemberCallExpr>(call).getImplicitObjectArgument(), depth);
    const auto *body =
        callee ? llvm::dyn_cast_if_present<clang::CompoundStmt>(callee->getBody()) : nullptr;
    const auto *only =
        body && body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
    return only && only->getRetValue() && isWide(callee->getReturnType())
               ? read(*only->getRetValue(), depth)
               : std::nullopt;
  }

  const Syntax &syntax;
  Expr side;
  unsigned axis;
  Expr thread = makeSymbol({.kind = Symbol::Kind::ThreadIndex});
  Expr block = makeSymbol({.kind = Symbol::Kind::BlockIndex});
};

} // namespace

std::optional<BuiltinRead> builtinReadBy(const clang::Stmt &node) {
  const auto *pseudo = dyn_cast<clang::PseudoObjectExpr>(&node);
  const clang::Stmt *written = pseudo ? pseudo->getSyntacticForm() : &node;
  const clang::Expr *object = nullptr;
  llvm::StringRef field;
  if (const auto *member = dyn_cast<clang::MemberExpr>(written)) {
    object = member->getBase();
    field = plainNameOf(*member->getMemberDecl());
  } else if (const auto *property = dyn_cast<clang::MSPropertyRefExpr>(written)) {
    const auto *opaque = dyn_cast<clang::OpaqueValueExpr>(property->getBaseExpr());
    object = opaque ? opaque->getSourceExpr() : property->getBaseExpr();
    field = plainNameOf(*property->getPropertyDecl());
  }
  const auto *reference =
      object ? dyn_cast<clang::DeclRefExpr>(object->IgnoreParenImpCasts()) : nullptr;
  if (!reference || reference->getDecl()->getDeclContext()->isFunctionOrMethod())
    return std::nullopt;
  const llvm::StringRef name = plainNameOf(*reference->getDecl());
  if (!llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, name) ||
      !llvm::is_contained({"x", "y", "z"}, field))
    return std::nullopt;
  return BuiltinRead{name, static_cast<unsigned>(field.front() - 'x')};
}

std::optional<ThreadIndex> findThreadIndex(const Syntax &syntax, const clang::FunctionDecl &kernel,
                                           const Launch &launch, unsigned axis) {
  const PositionReader reader(syntax, launch, axis);
  for (const clang::Stmt *child : kernel.getBody()->children())
    if (const auto *statement = dyn_cast<clang::DeclStmt>(child))
      for (const clang::Decl *declaration : statement->decls())
        if (const auto *variable = dyn_cast<clang::VarDecl>(declaration);
            variable && reader.isPosition(*variable))
          return ThreadIndex{variable, statement};
  return std::nullopt;
}

} // namespace dcu
