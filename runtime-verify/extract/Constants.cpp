#include "runtime-verify/extract/Constants.h"

#include "runtime-verify/extract/NumberTypes.h"

#include "clang/AST/Attr.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using namespace clang;
using namespace clang::ast_matchers;

constexpr unsigned MostValues = 1 << 16;

/// As an initialiser; empty if a part is not a plain number.
std::string textOf(const APValue &value) {
  if (value.isInt())
    return llvm::toString(value.getInt(), 10);
  if (value.isFloat() && value.getFloat().isFinite()) {
    std::array<char, 64> digits{};
    value.getFloat().convertToHexString(digits.data(), 0, false,
                                        llvm::APFloat::rmNearestTiesToEven);
    return digits.data();
  }
  std::vector<std::string> parts;
  if (value.isArray() && value.getArrayInitializedElts() <= MostValues)
    for (unsigned index = 0; index < value.getArrayInitializedElts(); ++index)
      parts.push_back(textOf(value.getArrayInitializedElt(index)));
  if (value.isStruct() && value.getStructNumBases() == 0)
    for (unsigned index = 0; index < value.getStructNumFields(); ++index)
      parts.push_back(textOf(value.getStructField(index)));
  return parts.empty() || llvm::is_contained(parts, "") ? "" : "{" + llvm::join(parts, ", ") + "}";
}

const VarDecl *variableIn(const Expr &argument) {
  const Expr *inner = argument.IgnoreParenCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(inner);
      address && address->getOpcode() == UO_AddrOf)
    inner = address->getSubExpr()->IgnoreParens();
  const auto *reference = dyn_cast<DeclRefExpr>(inner);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

/// Of a local variable, in the text of its function.
bool isFirstUse(const CallExpr &copy, const VarDecl &variable, ASTContext &ast) {
  const auto *function = dyn_cast<FunctionDecl>(variable.getDeclContext());
  const auto use =
      declRefExpr(to(equalsNode(&variable)), unless(hasAncestor(unaryExprOrTypeTraitExpr())));
  return function &&
         llvm::none_of(match(findAll(use.bind("use")), *function->getBody(), ast),
                       [&](const BoundNodes &found) {
                         return ast.getSourceManager().isBeforeInTranslationUnit(
                             found.getNodeAs<Expr>("use")->getBeginLoc(), copy.getBeginLoc());
                       });
}

/// Whether `copy` takes the whole of a variable that still has its initialiser's value.
bool copiesInitialValue(const CallExpr &copy, const VarDecl &source, ASTContext &ast) {
  const auto isConstant = [&](unsigned index, int64_t wanted) {
    const std::optional<llvm::APSInt> value = copy.getArg(index)->isValueDependent()
                                                  ? std::nullopt
                                                  : copy.getArg(index)->getIntegerConstantExpr(ast);
    return value && *value == wanted;
  };
  return source.getInit() && !source.getInit()->isValueDependent() && !isa<ParmVarDecl>(source) &&
         isConstant(2, ast.getTypeSizeInChars(source.getType()).getQuantity()) &&
         (copy.getNumArgs() < 4 || isa<CXXDefaultArgExpr>(copy.getArg(3)) || isConstant(3, 0)) &&
         (source.getType().isConstant(ast) || isFirstUse(copy, source, ast));
}

/// Empty unless the file copies to it once, and that from a constant of its own type.
std::string knownValueOf(const VarDecl &variable, const ParsedPass &pass) {
  ASTContext &ast = *pass.context;
  std::vector<const CallExpr *> copies;
  const auto call = callExpr(callee(functionDecl(matchesName("MemcpyToSymbol")))).bind("copy");
  for (const Decl *declaration : pass.declarations)
    for (const BoundNodes &found : match(decl(forEachDescendant(call)), *declaration, ast))
      if (const auto *copy = found.getNodeAs<CallExpr>("copy");
          copy->getNumArgs() >= 3 && declaresSameEntity(variableIn(*copy->getArg(0)), &variable))
        copies.push_back(copy);
  const VarDecl *source = copies.size() == 1 ? variableIn(*copies[0]->getArg(1)) : nullptr;
  if (!source || !copiesInitialValue(*copies[0], *source, ast) ||
      !ast.hasSameUnqualifiedType(ast.getBaseElementType(source->getType()),
                                  ast.getBaseElementType(variable.getType())) ||
      ast.getTypeSize(source->getType()) > ast.getTypeSize(variable.getType()))
    return "";
  const APValue *value = source->evaluateValue();
  const std::string text = value ? textOf(*value) : "";
  return !text.empty() && variable.getType()->isArrayType() && !value->isArray() ? "{" + text + "}"
                                                                                 : text;
}

} // namespace

std::vector<TokenEdits::Wrap> initializeVariables(const ParsedPass &pass, const Reach &reach,
                                                  const TokenText &tokens,
                                                  PreparedExperiment &prepared) {
  std::vector<TokenEdits::Wrap> wraps;
  for (const VarDecl *variable : reach.variables) {
    if (isTextureReference(*variable)) {
      for (const VarDecl *declaration : variable->redecls())
        if (const std::optional<TokenSpan> start = tokens.spanOf(declaration->getBeginLoc()))
          wraps.push_back({*start, "__attribute__((device)) ", ""});
      continue;
    }
    const Expr *initializer = variable->getAnyInitializer();
    const auto *construction = dyn_cast_or_null<CXXConstructExpr>(initializer);
    if ((initializer && !(construction && construction->getConstructor()->isTrivial())) ||
        variable->hasAttr<CUDASharedAttr>() || variable->getType()->isIncompleteType() ||
        !isUserCode(pass.context->getSourceManager(), variable->getLocation()))
      continue;
    const std::string name = variable->getNameAsString();
    const std::optional<TokenSpan> end = tokens.spanOf(variable->getEndLoc());
    if (const std::string value = knownValueOf(*variable, pass); end && !value.empty()) {
      wraps.push_back({*end, "", " = " + value});
      prepared.assumptions.push_back("'" + name + "' holds what the host program copies to it");
      continue;
    }
    prepared.assumptions.push_back("'" + name + "' is zero, since the host program does not run");
    if (!numbersIn(variable->getType(), *pass.context).isReal())
      prepared.guesses.push_back(name);
  }
  return wraps;
}

} // namespace dcu
