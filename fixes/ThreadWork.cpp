#include "fixes/ThreadWork.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace dcu {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// How the names of HIP's and CUDA's global functions start, if they involve other threads.
constexpr llvm::StringLiteral CooperativePrefixes[] = {
    "__sync",         "__shfl",       "__ballot",    "__all",
    "__any",          "__activemask", "__match_",    "__reduce_",
    "__lane",         "__mbcnt",      "__barrier",   "__named_",
    "__ockl_",        "__hip_ds_",    "__hip_move_", "__builtin_amdgcn_",
    "__builtin_hcu_", "__nvvm_",      "__pipeline_", "__mbarrier_"};
/// Any other library, such as CUB or cooperative groups, is taken to involve them.
constexpr llvm::StringLiteral PlainNamespaces[] = {"std", "at", "c10", "torch", "__dcu"};

bool isPlainLibraryFunction(const clang::NamedDecl &function) {
  const clang::NamespaceDecl *outermost = nullptr;
  for (const clang::DeclContext *at = function.getDeclContext(); at; at = at->getParent())
    if (const auto *space = dyn_cast<clang::NamespaceDecl>(at))
      outermost = space;
  if (outermost)
    return llvm::is_contained(PlainNamespaces, plainNameOf(*outermost));
  return llvm::none_of(CooperativePrefixes, [&](llvm::StringRef prefix) {
    return plainNameOf(function).starts_with(prefix);
  });
}

/// The functions that `node` may call; null stands for one that cannot be told.
llvm::SmallVector<const clang::FunctionDecl *, 2> calleesOf(const clang::Stmt &node) {
  if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(&node)) {
    const clang::CXXConstructorDecl *constructor = construction->getConstructor();
    const clang::CXXDestructorDecl *destructor = constructor->getParent()->getDestructor();
    if (destructor && !destructor->isTrivial())
      return {constructor, destructor};
    return {constructor};
  }
  const auto *call = dyn_cast<clang::CallExpr>(&node);
  if (!call)
    return {};
  if (const auto *open = dyn_cast<clang::OverloadExpr>(call->getCallee()->IgnoreParens());
      open && open->getNumDecls() > 0)
    return llvm::map_to_vector<2>(open->decls(), [](const clang::NamedDecl *candidate) {
      return candidate->getUnderlyingDecl()->getAsFunction();
    });
  const auto *method = llvm::dyn_cast_if_present<clang::CXXMethodDecl>(call->getDirectCallee());
  return {method && method->isVirtual() ? nullptr : call->getDirectCallee()};
}

/// With the object, for a method.
llvm::SmallVector<const clang::Expr *, 4> operandsOf(const clang::Stmt &node) {
  llvm::SmallVector<const clang::Expr *, 4> operands;
  if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(&node))
    llvm::append_range(operands, construction->arguments());
  if (const auto *call = dyn_cast<clang::CXXMemberCallExpr>(&node))
    operands.push_back(call->getImplicitObjectArgument());
  if (const auto *call = dyn_cast<clang::CallExpr>(&node))
    llvm::append_range(operands, call->arguments());
  return operands;
}

void forEachNodeIn(const clang::FunctionDecl &function,
                   llvm::function_ref<void(const clang::Stmt &)> visit) {
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
    for (const clang::CXXCtorInitializer *initializer : constructor->inits())
      forEachNode(initializer->getInit(), visit);
  forEachNode(function.getBody(), visit);
}

/// The variable that `lvalue` is, or is a part of; null if it is reached through a pointer.
const clang::VarDecl *variableOf(const clang::Expr &lvalue) {
  const clang::Expr *node = lvalue.IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<clang::MemberExpr>(node); member && !member->isArrow())
    return variableOf(*member->getBase());
  if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(node);
      element && element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
    return variableOf(*element->getBase());
  const auto *reference = dyn_cast<clang::DeclRefExpr>(node);
  return reference ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
}

bool isAccess(const clang::Stmt &node) {
  if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(&node)) {
    const clang::VarDecl *array = variableOf(*element);
    return !element->getType()->isArrayType() && !(array && array->hasLocalStorage());
  }
  const auto *unary = dyn_cast<clang::UnaryOperator>(&node);
  const auto *member = dyn_cast<clang::MemberExpr>(&node);
  return (unary && unary->getOpcode() == clang::UO_Deref) || (member && member->isArrow());
}

const clang::Expr *addressTakenBy(const clang::Stmt &node) {
  const auto *unary = dyn_cast<clang::UnaryOperator>(&node);
  return unary && unary->getOpcode() == clang::UO_AddrOf ? unary->getSubExpr()->IgnoreParens()
                                                         : nullptr;
}

/// What `node` assigns, or hands to a function that can change it.
llvm::SmallVector<const clang::Expr *, 2> targetsOf(const clang::Stmt &node) {
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&node);
      binary && binary->isAssignmentOp())
    return {binary->getLHS()};
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(&node);
      unary && unary->isIncrementDecrementOp())
    return {unary->getSubExpr()};
  llvm::SmallVector<const clang::Expr *, 2> targets;
  for (const clang::Expr *operand : operandsOf(node)) {
    const clang::QualType type = operand->getType();
    if (type->isPointerType() ? type->getPointeeType().isConstQualified()
                              : !operand->isLValue() || type.isConstQualified())
      continue;
    const clang::Expr *pointee = addressTakenBy(*operand->IgnoreParenCasts());
    targets.push_back(pointee ? pointee : operand);
  }
  return targets;
}

/// The variable that `node` changes by way of `target`. A pointer that is passed stays as it is.
const clang::VarDecl *variableChanged(const clang::Stmt &node, const clang::Expr &target) {
  const bool isPassed = isa<clang::CallExpr, clang::CXXConstructExpr>(node) && target.isPRValue();
  const clang::VarDecl *variable = variableOf(target);
  return isPassed && variable && variable->getType()->isPointerType() ? nullptr : variable;
}

std::optional<uint64_t> literalOf(const clang::Expr &node) {
  const auto *literal = dyn_cast<clang::IntegerLiteral>(node.IgnoreParenImpCasts());
  return literal ? literal->getValue().tryZExtValue() : std::nullopt;
}

} // namespace

void Work::add(const Work &other) {
  cooperates |= other.cooperates;
  varies |= other.varies;
  usesPosition |= other.usesPosition;
  limitsIndex |= other.limitsIndex;
  accessesElement |= other.accessesElement;
  usesMissing |= other.usesMissing;
  writesForOthers |= other.writesForOthers;
  countsThreads |= other.countsThreads;
  writesCommon |= other.writesCommon;
}

ThreadWork::ThreadWork(const Syntax &syntax, const clang::FunctionDecl &kernel,
                       llvm::ArrayRef<ThreadIndex> indices, Traits axes, std::set<Place> padding)
    : syntax(syntax), kernel(kernel), indices(indices), axes(axes), padding(std::move(padding)) {
  for (const ThreadIndex &index : indices)
    held[index.variable] = Index;
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next)
    forEachNodeIn(*reached[next],
                  [&](const clang::Stmt &node) { reached.insert_range(bodiesRunBy(node)); });
  settle();
}

std::vector<const clang::FunctionDecl *> ThreadWork::bodiesRunBy(const clang::Stmt &node) const {
  std::vector<const clang::FunctionDecl *> bodies;
  for (const clang::FunctionDecl *callee : calleesOf(node))
    if (const clang::FunctionDecl *body = nullptr;
        callee && callee->hasBody(body) && syntax.isUser(*body))
      bodies.push_back(body);
  return bodies;
}

bool ThreadWork::isIndex(const clang::ValueDecl *variable) const {
  return llvm::any_of(indices, [&](const ThreadIndex &one) { return one.variable == variable; });
}

void ThreadWork::settle() {
  do {
    hasChanged = false;
    for (const clang::FunctionDecl *function : reached)
      forEachNodeIn(*function, [&](const clang::Stmt &node) {
        propagate(node);
        // What a helper finds out by itself may leave it by any way.
        if (builtinReadBy(node) || isa<clang::CallExpr>(node))
          assign(function, sourcesOf(&node) & Position);
        if (isa<clang::ReturnStmt>(node))
          assign(function, sourcesOf(&node) & Limit);
      });
  } while (hasChanged);
  scanned.clear();
}

void ThreadWork::assign(const clang::ValueDecl *variable, Sources sources) {
  if (!variable || isIndex(variable))
    return;
  hasChanged |= (sources & ~held[variable]) != 0;
  held[variable] |= sources;
}

void ThreadWork::propagate(const clang::Stmt &node) {
  if (const auto *statement = dyn_cast<clang::DeclStmt>(&node))
    for (const clang::Decl *declaration : statement->decls())
      if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
        assign(variable, sourcesOf(variable->getInit()));
  if (const auto *loop = dyn_cast<clang::ForStmt>(&node))
    forEachNode(loop->getInc(), [&](const clang::Stmt &step) {
      for (const clang::Expr *target : targetsOf(step))
        assign(variableOf(*target), Counter);
    });
  for (const clang::Expr *target : targetsOf(node))
    if (const clang::VarDecl *variable = variableChanged(node, *target);
        variable && variable->hasLocalStorage())
      assign(variable, sourcesOf(&node));
  const auto operands = operandsOf(node);
  for (const clang::FunctionDecl *body : bodiesRunBy(node))
    for (const auto [parameter, operand] :
         llvm::zip(llvm::reverse(body->parameters()), llvm::reverse(operands)))
      assign(parameter, sourcesOf(operand));
}

void ThreadWork::skip(const clang::Stmt &statement) {
  for (const clang::ValueDecl *initialized : syntax.ownersOf(statement))
    assign(initialized, Missing);
  forEachNode(&statement, [&](const clang::Stmt &node) {
    for (const clang::Expr *target : targetsOf(node))
      if (const clang::VarDecl *variable = variableChanged(node, *target);
          variable && variable->hasLocalStorage())
        assign(variable, Missing);
  });
  settle();
}

bool ThreadWork::isMissing(llvm::StringRef name) const {
  return llvm::any_of(held, [&](const auto &entry) {
    return (entry.second & Missing) && plainNameOf(*entry.first) == name;
  });
}

ThreadWork::Sources ThreadWork::sourcesOfParts(const clang::Stmt &node) const {
  Sources sources = 0;
  for (const clang::Stmt *child : node.children())
    sources |= sourcesOf(child);
  return sources;
}

ThreadWork::Sources ThreadWork::addressOf(const clang::Expr &lvalue) const {
  const clang::Expr &node = *lvalue.IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<clang::MemberExpr>(&node); member && !member->isArrow())
    return addressOf(*member->getBase());
  return isAccess(node) ? sourcesOfParts(node) : sourcesOf(&node);
}

ThreadWork::Sources ThreadWork::sourcesOf(const clang::Stmt *node) const {
  if (!node)
    return 0;
  if (const std::optional<BuiltinRead> builtin = builtinReadBy(*node)) {
    if (builtin->variable == "blockDim")
      return 0;
    return axes & trait::axis(builtin->axis) ? Position : Counter;
  }
  if (const auto *reference = dyn_cast<clang::DeclRefExpr>(node)) {
    const clang::ValueDecl &named = *reference->getDecl();
    if (named.hasAttr<clang::CUDASharedAttr>() ||
        llvm::is_contained({"threadIdx", "blockIdx", "gridDim"}, plainNameOf(named)))
      return Position;
    const auto *binding = dyn_cast<clang::BindingDecl>(&named);
    return held.lookup(binding ? binding->getDecomposedDecl() : &named);
  }
  if (const clang::Expr *pointee = addressTakenBy(*node))
    return addressOf(*pointee);
  Sources sources = sourcesOfParts(*node);
  for (const clang::FunctionDecl *body : bodiesRunBy(*node))
    sources |= held.lookup(body);
  if (const auto *test = dyn_cast<clang::BinaryOperator>(node);
      test && test->isComparisonOp() && (sources & Index) &&
      (isLimit(*test->getLHS(), test->getRHS()) || isLimit(*test->getRHS(), test->getLHS())))
    sources |= Limit;
  if (isAccess(*node) && (sources & Index))
    return (sources & ~Index) | Element;
  const bool mayLoad = llvm::any_of(operandsOf(*node), [](const clang::Expr *operand) {
    return !operand->getType()->isArithmeticType();
  });
  if (!mayLoad || !(sources & Index))
    return sources;
  // Such a call may as well work out another index.
  return (llvm::cast<clang::Expr>(node)->getType()->isFloatingType() ? sources & ~Index : sources) |
         Element;
}

/// `other` is null for a test against 0.
bool ThreadWork::isLimit(const clang::Expr &tested, const clang::Expr *other) const {
  if (!(sourcesOf(&tested) & Index) || (sourcesOf(other) & (Index | Counter)))
    return false;
  // The first thread of the data, or of a group in it, is never spare; nor is parity a limit.
  const std::optional<uint64_t> value = other ? literalOf(*other) : 0;
  const auto *binary = dyn_cast<clang::BinaryOperator>(tested.IgnoreParenImpCasts());
  const bool isResidue =
      binary && (binary->getOpcode() == clang::BO_Rem || binary->getOpcode() == clang::BO_And);
  return !value || *value > 1 || !isIndex(variableOf(isResidue ? *binary->getLHS() : tested));
}

/// As `if (i < n - 1) ...` and `if (i >= n) return;` do.
bool ThreadWork::keepsSpareThreadsOut(const clang::IfStmt &choice) const {
  const clang::Stmt *body = choice.getThen();
  if (const auto *block = dyn_cast<clang::CompoundStmt>(body); block && block->size() == 1)
    body = block->body_front();
  const bool leaves = isa<clang::ReturnStmt>(body) && syntax.functionAround(choice) == &kernel;
  std::set<const clang::VarDecl *> limited;
  for (std::vector pending{choice.getCond()}; !pending.empty();) {
    const auto *test = dyn_cast<clang::BinaryOperator>(pending.back()->IgnoreParenImpCasts());
    pending.pop_back();
    if (test && test->getOpcode() == (leaves ? clang::BO_LOr : clang::BO_LAnd))
      pending.insert(pending.end(), {test->getLHS(), test->getRHS()});
    if (!test || test->getOpcode() != (leaves ? clang::BO_GE : clang::BO_LT))
      continue;
    const clang::Expr *limit = test->getRHS()->IgnoreParenImpCasts();
    if (const auto *less = dyn_cast<clang::BinaryOperator>(limit);
        less && less->getOpcode() == clang::BO_Sub && literalOf(*less->getRHS()))
      limit = less->getLHS();
    for (const ThreadIndex &index : indices)
      if (variableOf(*test->getLHS()) == index.variable &&
          syntax.textOf(limit->getSourceRange()) == index.bound)
        limited.insert(index.variable);
  }
  return !choice.getElse() && !choice.getInit() && !indices.empty() &&
         limited.size() == indices.size();
}

Work ThreadWork::of(const clang::Stmt *root) {
  Work work;
  if (!root)
    return work;
  scan(*root, work);
  work.varies |= syntax.words.varies(root->getSourceRange());
  work.cooperates |= syntax.hasErrorIn(root->getSourceRange());
  return work;
}

void ThreadWork::scan(const clang::Stmt &node, Work &work) {
  if (builtinReadBy(node) || isa<clang::DeclRefExpr>(node)) {
    work.usesPosition |= (sourcesOf(&node) & Position) != 0;
    work.usesMissing |= (sourcesOf(&node) & Missing) != 0;
    work.limitsIndex |= (sourcesOf(&node) & Limit) != 0;
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(&node))
      work.accessesElement |=
          name->getDecl()->getType()->isReferenceType() && (sourcesOf(name) & Element);
    return;
  }
  if (const auto *choice = dyn_cast<clang::IfStmt>(&node);
      choice && keepsSpareThreadsOut(*choice)) {
    Work inside;
    scan(*choice->getCond(), inside);
    scan(*choice->getThen(), inside);
    return work.add({.cooperates = inside.cooperates, .varies = inside.varies});
  }
  work.cooperates |= isa<clang::AsmStmt, clang::RecoveryExpr>(node);
  if (const auto *choice = dyn_cast<clang::IfStmt>(&node))
    work.varies |= choice->isConstexpr();
  if (const auto *choice = dyn_cast<clang::SwitchStmt>(&node))
    work.limitsIndex |= (sourcesOf(choice->getCond()) & Index) != 0;
  if (const auto *test = dyn_cast<clang::BinaryOperator>(&node); test && test->isComparisonOp())
    work.limitsIndex |= (sourcesOf(test) & Limit) != 0;
  if (const auto *cast = dyn_cast<clang::CastExpr>(&node);
      cast && cast->getCastKind() == clang::CK_IntegralToBoolean)
    work.limitsIndex |= isLimit(*cast->getSubExpr(), nullptr);
  if (isAccess(node))
    work.accessesElement |= (sourcesOfParts(node) & (Index | Element)) != 0;
  for (const clang::Expr *target : targetsOf(node))
    scanWrite(node, *target, work);
  if (isa<clang::CallExpr, clang::CXXConstructExpr>(node))
    scanCall(llvm::cast<clang::Expr>(node), work);
  const bool countedBefore = work.countsThreads;
  const clang::Expr *pointee = addressTakenBy(node);
  for (const clang::Stmt *child : (pointee && isAccess(*pointee) ? *pointee : node).children())
    if (child)
      scan(*child, work);
  if (const auto *choice = dyn_cast<clang::IfStmt>(&node);
      choice && (sourcesOf(choice->getCond()) & Element))
    work.countsThreads = countedBefore;
}

void ThreadWork::scanWrite(const clang::Stmt &node, const clang::Expr &target, Work &work) const {
  const clang::VarDecl *variable = variableChanged(node, target);
  if (variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType())
    return;
  const Place place = syntax.placeOf(node.getSourceRange());
  work.writesForOthers |=
      (addressOf(target) & Position) ||
      llvm::any_of(padding, [&](const Place &write) { return encloses(place, write); });
  work.writesCommon |= bodiesRunBy(node).empty() && !(addressOf(target) & (Index | Element));
  const auto *call = dyn_cast<clang::CallExpr>(&node);
  work.countsThreads |= call && calleeNameOf(*call).contains_insensitive("atomic") &&
                        !(sourcesOf(call) & (Index | Element));
}

void ThreadWork::scanCall(const clang::Expr &call, Work &work) {
  for (const clang::FunctionDecl *callee : calleesOf(call))
    if (!callee || (syntax.isUser(*callee) ? !callee->hasBody() && !callee->isTrivial()
                                           : !isPlainLibraryFunction(*callee)))
      work.cooperates = true;
  const bool isGivenIndex = (sourcesOfParts(call) & (Index | Element | Missing)) != 0;
  const std::vector<const clang::FunctionDecl *> bodies = bodiesRunBy(call);
  if (bodies.empty() && isGivenIndex)
    work.accessesElement |= llvm::any_of(operandsOf(call), [&](const clang::Expr *operand) {
      return operand->getType()->isPointerType() ||
             ((sourcesOfParts(call) & Index) && operand->getType()->isRecordType());
    });
  for (const clang::FunctionDecl *body : bodies) {
    if (!scanned.contains(body) && beingScanned.insert(body).second) {
      Work inside = of(body->getBody());
      if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(body))
        for (const clang::CXXCtorInitializer *initializer : constructor->inits())
          inside.add(of(initializer->getInit()));
      const llvm::ArrayRef<Word> name = syntax.words.in(body->getLocation());
      inside.varies |= !name.empty() && syntax.words.hasAlternative(
                                            name.front(), syntax.words.in(kernel.getLocation())[0]);
      scanned[body] = inside;
      beingScanned.erase(body);
    }
    Work inside = scanned.contains(body) ? scanned[body] : Work();
    // The helper may have its element from another of its callers.
    if (!isGivenIndex)
      inside.accessesElement = inside.usesMissing = inside.limitsIndex = false;
    work.add(inside);
  }
}

} // namespace dcu
