#include "analysis/frontend/evaluate/device/AccessCensus.h"

#include "analysis/frontend/evaluate/source/LibraryNames.h"
#include "analysis/model/Arena.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace dcu {
namespace {

using clang::Stmt;
using llvm::dyn_cast;
using llvm::isa;

/// What the code around an lvalue does with it.
enum class Use { Address, Value, Reference };

/// Whether `child` runs only if the test of `parent` lets it.
bool isOptional(const Stmt &parent, const Stmt *child) {
  if (const auto *choice = dyn_cast<clang::ConditionalOperator>(&parent))
    return child != choice->getCond();
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&parent))
    return binary->isLogicalOp() && child == binary->getRHS();
  return isa<clang::CompoundStmt, clang::IfStmt, clang::ForStmt, clang::WhileStmt, clang::DoStmt,
             clang::CXXForRangeStmt, clang::SwitchCase, clang::LabelStmt>(parent);
}

Use useOf(const Stmt &parent, const Stmt *child, Use parentUse) {
  if (const auto *conversion = dyn_cast<clang::CastExpr>(&parent))
    return conversion->getCastKind() == clang::CK_LValueToRValue ? Use::Value
           : conversion->isGLValue()                             ? parentUse
                                                                 : Use::Address;
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(&parent))
    return unary->isIncrementDecrementOp()          ? Use::Value
           : unary->getOpcode() == clang::UO_AddrOf ? Use::Address
                                                    : Use::Reference;
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&parent))
    return binary->isAssignmentOp() && child == binary->getLHS() ? Use::Value : Use::Reference;
  if (const auto *member = dyn_cast<clang::MemberExpr>(&parent))
    return isa<clang::FunctionDecl>(member->getMemberDecl()) ? Use::Reference : Use::Address;
  return isa<clang::ParenExpr>(parent) ? parentUse : Use::Reference;
}

const clang::FunctionDecl *destructorOf(clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() ? record->getDestructor() : nullptr;
}

class Census {
public:
  Census(SourceIndex &index, const Trail &trail, KernelRun &run)
      : index(index), trail(trail), run(run) {}

  void take() {
    for (const auto &[function, origin] : trail.skipped)
      enqueue(function, origin);
    for (const clang::FunctionDecl *function : trail.entered)
      enqueue(function, nullptr);
    while (!pending.empty()) {
      const auto [function, origin] = pending.front();
      pending.pop_front();
      current = origin;
      std::vector<const Stmt *> found;
      bool isEntered = walk(function->getBody(), Use::Reference, found);
      if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(function))
        for (const clang::CXXCtorInitializer *initializer : constructor->inits())
          isEntered |= walk(initializer->getInit(), Use::Reference, found);
      settle(found, /*isDead=*/!isEntered);
    }
  }

private:
  /// `origin` says why it was skipped; without one it was followed, or is never called.
  void enqueue(const clang::FunctionDecl *function, const Origin *origin) {
    if (const clang::FunctionTemplateDecl *generic = function->getDescribedFunctionTemplate();
        generic && origin)
      for (const clang::FunctionDecl *instance : generic->specializations())
        enqueue(instance, origin);
    const clang::FunctionDecl *definition = function->getDefinition();
    if (definition && definition->getBody() && index.isUser(*definition) &&
        (origin ? seenSkipped : seen).insert(definition).second)
      pending.emplace_back(definition, origin);
  }

  /// Returns whether evaluation reached any of `node`, and adds the accesses and calls that are not
  /// yet known to be dead to `found`.
  bool walk(const Stmt *node, Use use, std::vector<const Stmt *> &found) {
    if (!node || isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::CXXTypeidExpr,
                     clang::ConstantExpr, clang::PseudoObjectExpr>(node))
      return trail.reached.contains(node);
    const auto *expr = dyn_cast<clang::Expr>(node);
    if (expr && isThroughPointerOrArray(index, *expr)
            ? isAccess(*expr, use)
            : isa<clang::CallExpr, clang::CXXConstructExpr, clang::CXXBindTemporaryExpr,
                  clang::CXXInheritedCtorInitExpr, clang::DeclStmt>(node))
      found.push_back(node);
    bool isReached = trail.reached.contains(node);
    for (const Stmt *child : partsOf(*node)) {
      const size_t first = found.size();
      const bool isChildReached = walk(child, useOf(*node, child, use), found);
      isReached |= isChildReached;
      if (!isChildReached && isOptional(*node, child)) {
        settle(llvm::ArrayRef(found).drop_front(first), /*isDead=*/true);
        found.resize(first);
      }
    }
    return isReached;
  }

  static llvm::SmallVector<const Stmt *, 4> partsOf(const Stmt &node) {
    if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&node))
      return llvm::SmallVector<const Stmt *, 4>(lambda->capture_inits());
    if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&node))
      return {argument->getExpr()};
    if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(&node))
      return {member->getExpr()};
    return llvm::SmallVector<const Stmt *, 4>(node.children());
  }

  /// An object that is bound to a reference is accessed where the reference is used. If that was
  /// not evaluated, the binding stands in for it.
  bool isAccess(const clang::Expr &expr, Use use) const {
    return use != Use::Address && !isa<clang::ParenExpr, clang::CastExpr>(expr) &&
           isThroughPointerOrArray(index, expr) && !expr.getType()->isArrayType() &&
           !expr.getType()->isFunctionType() &&
           (use == Use::Value || current || !trail.reached.contains(&expr));
  }

  void settle(llvm::ArrayRef<const Stmt *> nodes, bool isDead) {
    for (const Stmt *node : nodes) {
      const auto *expr = dyn_cast<clang::Expr>(node);
      if (!expr || !isThroughPointerOrArray(index, *expr)) {
        settleCall(*node, isDead);
        continue;
      }
      const Place *place = index.placeOf(expr->getSourceRange());
      if (current || (!isDead && !trail.accesses.contains(place)))
        addUnresolved(*node, current ? current : originOf(*node));
      else if (isDead)
        run.harmlessAccesses.push_back(place);
    }
  }

  void settleCall(const Stmt &node, bool isDead) {
    for (const clang::FunctionDecl *callee : calleesOf(node)) {
      const clang::FunctionDecl *definition = callee->getDefinition();
      const Stmt *body = definition ? definition->getBody() : nullptr;
      const bool isFollowed = isDead || trail.reached.contains(body);
      if (body)
        enqueue(callee, current || isFollowed ? current : originOf(node));
      else if (current && index.isUser(*callee) && !callee->isDefaulted())
        addUnresolved(node, current);
    }
    // A library does with a pointer what it likes, and evaluation was not there to see it.
    if (const auto *call = dyn_cast<clang::CallExpr>(&node);
        call && current && (!call->getDirectCallee() || !index.isUser(*call->getDirectCallee())) &&
        (!call->getDirectCallee() || llvm::any_of(call->arguments(), [](const clang::Expr *one) {
          return one->getType()->isPointerType() &&
                 !isa<clang::StringLiteral, clang::PredefinedExpr>(one->IgnoreParenCasts());
        })))
      addUnresolved(node, current);
  }

  static llvm::SmallVector<const clang::FunctionDecl *, 2> calleesOf(const Stmt &node) {
    llvm::SmallVector<const clang::FunctionDecl *, 2> callees;
    if (const auto *call = dyn_cast<clang::CallExpr>(&node))
      callees.push_back(call->getDirectCallee());
    if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(&node))
      callees.push_back(construction->getConstructor());
    if (const auto *inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&node))
      callees.push_back(inherited->getConstructor());
    if (const auto *temporary = dyn_cast<clang::CXXBindTemporaryExpr>(&node))
      callees.push_back(temporary->getTemporary()->getDestructor());
    if (const auto *declarations = dyn_cast<clang::DeclStmt>(&node))
      for (const clang::Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
          callees.push_back(destructorOf(variable->getType()));
    // A destructor goes on to those of its parts, which the source does not show.
    for (size_t next = 0; next < callees.size(); ++next)
      if (const auto *destructor = llvm::dyn_cast_or_null<clang::CXXDestructorDecl>(callees[next]);
          destructor && !destructor->isTrivial()) {
        for (const clang::FieldDecl *field : destructor->getParent()->fields())
          callees.push_back(destructorOf(field->getType()));
        for (const clang::CXXBaseSpecifier &base : destructor->getParent()->bases())
          callees.push_back(destructorOf(base.getType()));
      }
    // A copy that the compiler writes is evaluated as a whole, and a kernel by itself.
    llvm::erase_if(callees, [](const clang::FunctionDecl *callee) {
      return !callee || isKernel(*callee) || callee->isTrivial() ||
             (callee->isDefaulted() && callee->getNumParams() == 1);
    });
    return callees;
  }

  const Site *siteOf(const Stmt &node) const {
    return Arena::keep(Site{index.placeOf(node.getSourceRange())});
  }
  const Origin *originOf(const Stmt &node) const {
    return originAt(siteOf(node), Reason::NotModelled, "code that evaluation passed over");
  }
  void addUnresolved(const Stmt &node, const Origin *origin) {
    run.unresolvedAccesses.push_back({{siteOf(node), 1}, origin});
  }

  SourceIndex &index;
  const Trail &trail;
  KernelRun &run;
  std::deque<std::pair<const clang::FunctionDecl *, const Origin *>> pending;
  llvm::DenseSet<const clang::FunctionDecl *> seen;
  llvm::DenseSet<const clang::FunctionDecl *> seenSkipped;
  /// Why the function that is being walked was skipped, if it was.
  const Origin *current = nullptr;
};

} // namespace

bool isThroughPointerOrArray(SourceIndex &index, const clang::Expr &expr) {
  const clang::Expr *object = expr.IgnoreParens();
  if (const auto *conversion = dyn_cast<clang::CastExpr>(object))
    return conversion->isGLValue() && isThroughPointerOrArray(index, *conversion->getSubExpr());
  if (const auto *member = dyn_cast<clang::MemberExpr>(object))
    return isa<clang::FieldDecl>(member->getMemberDecl()) &&
           (member->isArrow() ? !isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
                              : isThroughPointerOrArray(index, *member->getBase()));
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(object))
    return unary->getOpcode() == clang::UO_Deref &&
           !isa<clang::CXXThisExpr>(unary->getSubExpr()->IgnoreParenImpCasts());
  if (const auto *call = dyn_cast<clang::CXXOperatorCallExpr>(object))
    if (const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call->getDirectCallee()))
      return call->getOperator() == clang::OO_Subscript &&
             isArrayClass(index.qualifiedNameOf(*method->getParent()));
  return isa<clang::ArraySubscriptExpr>(object);
}

std::vector<const Place *> accessesOf(SourceIndex &index,
                                      llvm::ArrayRef<const clang::FunctionDecl *> functions,
                                      const Origin *origin) {
  const llvm::DenseSet<const Stmt *> nothing;
  Trail trail{nothing};
  for (const clang::FunctionDecl *function : functions)
    trail.skipped[function] = origin;
  KernelRun run;
  takeCensus(index, trail, run);
  llvm::SetVector<const Place *, std::vector<const Place *>> places;
  for (const UnresolvedAccess &access : run.unresolvedAccesses)
    places.insert(access.site->place);
  return places.takeVector();
}

void takeCensus(SourceIndex &index, const Trail &trail, KernelRun &run) {
  Census(index, trail, run).take();
}

} // namespace dcu
