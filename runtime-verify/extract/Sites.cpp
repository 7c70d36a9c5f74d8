#include "runtime-verify/extract/Sites.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

#include <set>

namespace dcu {
namespace {

using namespace clang;
using Use = Sites::Access::Use;

/// How an expression's parent uses it. `Address` takes the address and touches no memory.
enum class Context { Read, Write, Returned, Address };

bool isThis(const Expr &expression) { return isa<CXXThisExpr>(expression.IgnoreParenImpCasts()); }

bool isOperator(const Expr &expression, UnaryOperatorKind kind) {
  const auto *unary = dyn_cast<UnaryOperator>(&expression);
  return unary && unary->getOpcode() == kind;
}

/// The array that a subscript indexes, or null if it indexes a pointer.
const Expr *indexedArray(const Expr &expression) {
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expression);
  const Expr *base = subscript ? subscript->getBase()->IgnoreParenImpCasts() : nullptr;
  return base && base->getType()->isArrayType() ? base : nullptr;
}

/// The object that `expression` is a part or another view of, such as `s` for `s.x` and `s[1]`.
const Expr *wholeOf(const Expr &expression) {
  if (const auto *parentheses = dyn_cast<ParenExpr>(&expression))
    return parentheses->getSubExpr();
  if (const auto *member = dyn_cast<MemberExpr>(&expression))
    return member->isArrow() ? nullptr : member->getBase();
  if (const auto *cast = dyn_cast<CastExpr>(&expression))
    return cast->isGLValue() && cast->getSubExpr()->isGLValue() ? cast->getSubExpr() : nullptr;
  return indexedArray(expression);
}

bool isBoundElsewhere(const Expr &whole) {
  if (const auto *reference = dyn_cast<DeclRefExpr>(&whole))
    return reference->getDecl()->getType()->isReferenceType() && !reference->isNonOdrUse();
  return isa<MemberExpr>(whole) || isOperator(whole, UO_Deref);
}

/// False for what `&` cannot be applied to, or would lose the alignment of.
bool isAddressable(const Expr &expression) {
  if (!expression.isLValue() || expression.getObjectKind() != OK_Ordinary ||
      expression.getType()->isFunctionType() || expression.getType()->isIncompleteType())
    return false;
  const auto *member = dyn_cast<MemberExpr>(expression.IgnoreParens());
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return !member || (field && !field->isAnonymousStructOrUnion() &&
                     !field->getParent()->hasAttr<PackedAttr>() &&
                     !field->getParent()->hasAttr<MaxFieldAlignmentAttr>());
}

class Finder {
public:
  Finder(const TokenText &tokens, const ASTContext &ast) : tokens(tokens), ast(ast) {}

  void search(const FunctionDecl &searched) {
    function = &searched;
    forEachPart(searched, [&](const Stmt &part) { visit(&part, Context::Write); });
  }

  Sites finish() {
    // In one instantiation `it[i]` is an object in memory; in another it is a value.
    std::erase_if(sites.accesses, [&](const Sites::Access &access) {
      return !access.isPointer && values.contains(access.span);
    });
    return std::move(sites);
  }

private:
  template <typename Node> void record(std::vector<Sites::Site<Node>> &list, const Node &node) {
    if (const std::optional<TokenSpan> span = tokens.spanOf(node.getSourceRange()))
      list.push_back({&node, *span, function});
  }

  /// Whether the last step to the object can leave the memory that it should stay in.
  bool canStray(const Expr &expression) const {
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expression)) {
      const Expr *array = indexedArray(expression);
      const auto *type = array ? ast.getAsConstantArrayType(array->getType()) : nullptr;
      Expr::EvalResult index;
      return !type || !subscript->getIdx()->EvaluateAsInt(index, ast) ||
             index.Val.getInt().isNegative() || index.Val.getInt().uge(type->getZExtSize());
    }
    if (const auto *member = dyn_cast<MemberExpr>(&expression))
      return member->isArrow() && !isThis(*member->getBase());
    if (const auto *call = dyn_cast<CallExpr>(&expression)) {
      const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(call);
      return call->isLValue() && !(overloaded && overloaded->isAssignmentOp());
    }
    return isOperator(expression, UO_Deref) &&
           !isThis(*cast<UnaryOperator>(expression).getSubExpr());
  }

  /// Records `expression` if it is an access, and visits what it is computed from.
  bool visitAccess(const Expr &expression, Context context) {
    if (context == Context::Address || isa<ImplicitCastExpr>(expression) ||
        !isAddressable(expression))
      return false;
    Sites::Access access;
    bool strays = false;
    for (const Expr *part = &expression; part; part = wholeOf(*part)) {
      strays |= canStray(*part);
      access.aliases.push_back(part);
      const Expr *array = indexedArray(*part);
      if (array && array->isLValue() && array->getType()->isConstantArrayType() &&
          !array->HasSideEffects(ast) && (!access.array || access.array == part))
        access.array = array;
    }
    const std::optional<TokenSpan> span = tokens.spanOf(expression.getSourceRange());
    if (!span || !(strays || isBoundElsewhere(*access.aliases.back())))
      return false;
    access.canStray = strays;
    const bool reads = context == Context::Read || expression.getType().isConstQualified();
    access.use = context == Context::Returned ? Use::Returned : reads ? Use::Read : Use::Write;
    static_cast<Sites::Site<Expr> &>(access) = {&expression, *span, function};
    sites.accesses.push_back(std::move(access));
    if (strays)
      visit(&expression, Context::Address);
    return strays;
  }

  void recordPointer(const Expr &written, const Expr &user, bool reads) {
    const Expr *pointer = written.IgnoreImpCasts();
    const QualType pointee = pointer->getType()->getPointeeType();
    const std::optional<TokenSpan> span = tokens.spanOf(pointer->getSourceRange());
    if (!span || !pointer->getType()->isPointerType() || pointee->isIncompleteType() ||
        pointee->isFunctionType() || isThis(*pointer) || isa<CXXDefaultArgExpr>(pointer))
      return;
    Sites::Access access{{pointer, *span, function}};
    access.use = reads || pointee.isConstQualified() ? Use::Read : Use::Write;
    access.isPointer = true;
    access.aliases = {&user};
    if (isOperator(*pointer->IgnoreParenCasts(), UO_AddrOf))
      access.aliases.push_back(cast<UnaryOperator>(pointer->IgnoreParenCasts())->getSubExpr());
    sites.accesses.push_back(std::move(access));
  }

  void visitCall(const CallExpr &call) {
    record(sites.calls, call);
    if (const auto span = tokens.spanOf(call.getSourceRange()); span && !call.isLValue())
      if (isa<CXXOperatorCallExpr>(call) || tokens[span->last].is(tok::r_paren))
        values.insert(*span);
    // Atomics, `__ldg` and the like use their pointers. A library's ranges may end past a buffer.
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || tokens.spanOf(callee->getLocation()) || callee->isVariadic() ||
        !callee->getDeclContext()->getRedeclContext()->isTranslationUnit())
      return;
    for (const Expr *argument : call.arguments())
      if (argument->getType()->isPointerType())
        recordPointer(*argument, call, argument->getType()->getPointeeType().isConstQualified());
  }

  void visitCast(const CastExpr &cast, Context context) {
    if (cast.getCastKind() == CK_ArrayToPointerDecay)
      context = Context::Address;
    else if (cast.getCastKind() == CK_LValueToRValue ||
             (context == Context::Write && cast.isGLValue() && cast.getType().isConstQualified()))
      context = Context::Read;
    else if (!cast.isGLValue())
      context = Context::Write;
    visit(cast.getSubExpr(), context);
  }

  void visitMember(const MemberExpr &member, Context context) {
    if (!member.isArrow())
      return visit(member.getBase(), context);
    // No access covers a method's object or a bit-field, so the pointer is guarded instead.
    const auto *method = dyn_cast<CXXMethodDecl>(member.getMemberDecl());
    if (context != Context::Address && (!method || method->isInstance()))
      recordPointer(*member.getBase(), member,
                    context == Context::Read || (method && method->isConst()));
    visit(member.getBase(), Context::Write);
  }

  void visitReference(const DeclRefExpr &reference, Context context) {
    if (!isa<VarDecl>(reference.getDecl()) || reference.isNonOdrUse() ||
        !tokens.spanOf(reference.getDecl()->getLocation()))
      return;
    const TagDecl *tag = reference.getType()->getAsRecordDecl();
    if (context == Context::Address || reference.getType()->isArrayType() ||
        (tag && tokens.spanOf(tag->getLocation())))
      record(sites.escapes, reference);
  }

  void visitExpression(const Expr &expression, Context context) {
    if (visitAccess(expression, context))
      return;
    if (const auto *cast = dyn_cast<CastExpr>(&expression))
      return visitCast(*cast, context);
    if (const auto *member = dyn_cast<MemberExpr>(&expression))
      return visitMember(*member, context);
    if (const auto *reference = dyn_cast<DeclRefExpr>(&expression))
      return visitReference(*reference, context);
    if (const auto *lambda = dyn_cast<LambdaExpr>(&expression))
      return visitCaptures(*lambda);
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expression);
        choice && choice->isGLValue()) {
      visit(choice->getCond(), Context::Read);
      visit(choice->getTrueExpr(), context);
      return visit(choice->getFalseExpr(), context);
    }
    if (const auto *call = dyn_cast<CallExpr>(&expression))
      visitCall(*call);
    if (isOperator(expression, UO_AddrOf))
      context = Context::Address;
    else if (!isa<ParenExpr, ExprWithCleanups>(expression))
      context = Context::Write;
    for (const Stmt *child : expression.children())
      visit(child, context);
  }

  /// The body is a function of its own, and a plain capture has no expression to wrap.
  void visitCaptures(const LambdaExpr &lambda) {
    for (const LambdaCapture &capture : lambda.captures())
      if (lambda.isInitCapture(&capture))
        visit(cast<VarDecl>(capture.getCapturedVar())->getInit(), Context::Write);
  }

  void visit(const Stmt *statement, Context context) {
    if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr,
                          SubstNonTypeTemplateParmExpr, PseudoObjectExpr>(statement))
      return;
    if (const auto *expression = dyn_cast<Expr>(statement))
      return visitExpression(*expression, context);
    if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
      visit(loop->getRangeInit(), Context::Write);
      return visit(loop->getBody(), Context::Write);
    }
    if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
      for (const Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(declaration))
          if (variable->hasLocalStorage() && !variable->isConstexpr())
            visit(variable->getInit(), Context::Write);
      return;
    }
    if (isa<IfStmt, SwitchStmt>(statement))
      record(sites.branches, *statement);
    const bool returns = isa<ReturnStmt>(statement) && function->getReturnType()->isReferenceType();
    for (const Stmt *child : statement->children())
      visit(child, returns ? Context::Returned : Context::Write);
  }

  const TokenText &tokens;
  const ASTContext &ast;
  const FunctionDecl *function = nullptr;
  std::set<TokenSpan> values;
  Sites sites;
};

} // namespace

Sites sitesIn(const Reach &reach, const TokenText &tokens) {
  Finder finder(tokens, reach.functions.front()->getASTContext());
  for (const FunctionDecl *function : reach.functions)
    if (function->hasBody() && !function->isDefaulted() && !function->isDependentContext() &&
        tokens.spanOf(function->getBody()->getSourceRange()))
      finder.search(*function);
  return finder.finish();
}

} // namespace dcu
