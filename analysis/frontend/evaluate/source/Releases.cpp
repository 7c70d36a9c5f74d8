#include "analysis/frontend/evaluate/source/Releases.h"

#include "analysis/frontend/evaluate/source/LibraryNames.h"
#include "analysis/frontend/evaluate/source/Types.h"

#include "clang/AST/ExprCXX.h"

namespace dcu {
namespace {

using llvm::dyn_cast;
using llvm::isa;

bool soundsLikeRelease(llvm::StringRef function) {
  return llvm::any_of(std::array{"free", "destroy", "release", "dealloc", "delete", "dispose"},
                      [&](const char *word) { return function.contains_insensitive(word); });
}

/// Whether `node` is, points to or is part of the object that its first child is.
bool passesOn(const clang::Stmt &node) {
  return isa<clang::CastExpr, clang::ParenExpr, clang::ArraySubscriptExpr, clang::UnaryOperator,
             clang::MaterializeTemporaryExpr>(node);
}

const clang::Decl *classBehind(clang::QualType type) {
  const clang::CXXRecordDecl *record =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  return record ? record->getCanonicalDecl() : nullptr;
}

} // namespace

Releases::Keeper keeperNamedBy(const clang::Expr &expr) {
  if (const auto *member = dyn_cast<clang::MemberExpr>(expr.IgnoreParenCasts()))
    return member->getMemberDecl()->getCanonicalDecl();
  const auto *name = dyn_cast<clang::DeclRefExpr>(expr.IgnoreParenCasts());
  const auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasGlobalStorage() ? variable->getCanonicalDecl() : nullptr;
}

Releases::Keeper keeperOrTableOf(const clang::Expr &expr) {
  const auto *entry = dyn_cast<clang::ArraySubscriptExpr>(expr.IgnoreParenCasts());
  return entry && entry->getType()->isPointerType() &&
                 entry->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
             ? keeperOrTableOf(*entry->getBase())
             : keeperNamedBy(expr);
}

const clang::Decl *ownerOf(Releases::Keeper keeper) {
  const auto *field = dyn_cast<clang::FieldDecl>(keeper);
  return field ? field->getParent()->getCanonicalDecl() : nullptr;
}

bool Releases::Body::has(Keeper keeper, Role least) const {
  const auto found = roles.find(keeper);
  return found != roles.end() && found->second >= least;
}

void Releases::Body::add(const Body &other) {
  for (const auto &[keeper, role] : other.roles)
    roles[keeper] = std::max(roles[keeper], role);
  handedOn.insert_range(other.handedOn);
  callees.insert_range(other.callees);
  releases |= other.releases;
  allocates |= other.allocates;
}

const Releases::Body &Releases::bodyOf(const clang::FunctionDecl &function) {
  if (const Body *known = bodies.lookup(&function))
    return *known;
  // A recursive call sees what has been gathered so far.
  Body &body = storage.emplace_back();
  bodies[&function] = &body;
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
    for (const clang::CXXCtorInitializer *initializer : constructor->inits())
      if (initializer->getMember() && initializer->getInit())
        noteSource(initializer->getMember()->getCanonicalDecl(), *initializer->getInit());
  for (Pending pending{{function.getBody(), Role::Any}}; !pending.empty();)
    if (const auto [node, role] = pending.pop_back_val(); node)
      scan(*node, role, body, pending);
  return body;
}

void Releases::scan(const clang::Stmt &node, Role role, Body &body, Pending &pending) {
  if (isa<clang::CallExpr, clang::RecoveryExpr>(node))
    return scanCall(llvm::cast<clang::Expr>(node), body, pending);
  if (const Keeper named = isa<clang::MemberExpr, clang::DeclRefExpr>(node)
                               ? keeperNamedBy(llvm::cast<clang::Expr>(node))
                               : nullptr)
    body.roles[named] = std::max(body.roles[named], role);
  const auto *assignment = dyn_cast<clang::BinaryOperator>(&node);
  Role ofNext = passesOn(node) ? role : Role::Any;
  if (assignment && assignment->isAssignmentOp()) {
    ofNext = Role::Borrowed;
    noteSource(keeperOrTableOf(*assignment->getLHS()), *assignment->getRHS());
  }
  if (isa<clang::CXXDeleteExpr>(node)) {
    body.releases = true;
    ofNext = Role::Released;
  }
  for (const clang::Stmt *child : node.children())
    pending.emplace_back(child, std::exchange(ofNext, Role::Any));
}

const Releases::Body *Releases::follow(const clang::FunctionDecl *callee, Body &caller) {
  const clang::FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
  if (!definition || !definition->getBody() || !index.isUser(*definition) || isKernel(*definition))
    return nullptr;
  const Body &body = bodyOf(*definition);
  if (&body != &caller && caller.callees.insert(definition).second)
    caller.add(body);
  return &body;
}

void Releases::scanCall(const clang::Expr &call, Body &body, Pending &pending) {
  if (call.children().empty())
    return;
  const auto *whole = dyn_cast<clang::CallExpr>(&call);
  const clang::FunctionDecl *callee = whole ? whole->getDirectCallee() : nullptr;
  const auto *first = llvm::dyn_cast_or_null<clang::Expr>(*call.child_begin());
  const auto *unresolved =
      first ? dyn_cast<clang::OverloadExpr>(first->IgnoreParenImpCasts()) : nullptr;
  const llvm::StringRef name = callee       ? index.qualifiedNameOf(*callee)
                               : unresolved ? index.qualifiedNameOf(*unresolved)
                                            : "";
  const llvm::StringRef ofRuntime = runtimeName(name);
  const Body *followed = follow(callee, body);
  const bool releases = followed ? followed->releases : soundsLikeRelease(name);
  const bool isOfLibrary = !ofRuntime.empty() || isa<clang::CUDAKernelCallExpr>(call) ||
                           (callee && !index.isUser(*callee) && !isa<clang::CXXMethodDecl>(callee));
  body.releases |= releases;
  body.allocates |=
      ofRuntime.contains("alloc") || ofRuntime.contains("Alloc") || ofRuntime.contains("Create");
  if (whole && whole->getNumArgs() > 1 && ofRuntime.starts_with("Memcpy"))
    noteTwins(*whole);
  const Role role = releases ? Role::Released : isOfLibrary ? Role::Borrowed : Role::Any;
  const auto *method = dyn_cast<clang::CXXMemberCallExpr>(&call);
  const bool leavesView = (!followed && !isOfLibrary) || (method && method->getMethodDecl() &&
                                                          method->getMethodDecl()->isVirtual());
  for (const clang::Stmt *child : call.children()) {
    const auto *operand = llvm::dyn_cast_or_null<clang::Expr>(child);
    if (method && operand == first)
      operand = method->getImplicitObjectArgument();
    if (!operand)
      continue;
    pending.emplace_back(operand, role);
    const auto *address = dyn_cast<clang::UnaryOperator>(operand->IgnoreParenCasts());
    if (!releases && address && address->getOpcode() == clang::UO_AddrOf)
      noteSource(keeperOrTableOf(*address->getSubExpr()), call);
    else if (!releases && operand->isGLValue())
      noteSource(keeperOrTableOf(*operand), call);
    if (leavesView && !operand->getType().isNull())
      body.handedOn.insert(classBehind(operand->IgnoreParenCasts()->getType()));
  }
}

void Releases::noteSource(Keeper keeper, const clang::Expr &source) {
  const clang::Expr *value = source.IgnoreParenCasts();
  if (const auto *defaulted = dyn_cast<clang::CXXDefaultInitExpr>(value))
    value = defaulted->getExpr()->IgnoreParenCasts();
  if (keeper &&
      !isa<clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr, clang::IntegerLiteral>(value))
    sources[keeper].insert(value);
}

void Releases::noteTwins(const clang::CallExpr &copy) {
  const clang::Expr &destination = *copy.getArg(0)->IgnoreParenCasts();
  if (const Keeper field = keeperNamedBy(destination);
      field && ownerOf(field) && field == keeperNamedBy(*copy.getArg(1)))
    noteSource(field, copy);
  const auto *address = dyn_cast<clang::UnaryOperator>(&destination);
  if (const clang::RecordDecl *record = address && address->getOpcode() == clang::UO_AddrOf
                                            ? address->getSubExpr()->getType()->getAsRecordDecl()
                                            : nullptr)
    for (const clang::FieldDecl *field : record->fields())
      noteSource(field->getCanonicalDecl(), copy);
}

const clang::Expr *Releases::soleSourceOf(Keeper keeper) {
  if (!std::exchange(hasScannedAll, true))
    for (const clang::FunctionDecl *function : index.functions())
      if (runsOnHost(*function))
        bodyOf(*function);
  const auto found = sources.find(keeper);
  return found != sources.end() && found->second.size() == 1 ? *found->second.begin() : nullptr;
}

bool Releases::isReleased(Keeper keeper) {
  return llvm::any_of(index.functions(), [&](const clang::FunctionDecl *function) {
    return runsOnHost(*function) && bodyOf(*function).has(keeper, Role::Released);
  });
}

bool Releases::mayBeReleasedBy(Keeper keeper, const clang::FunctionDecl &function) {
  const Body &body = bodyOf(function);
  return body.has(keeper, Role::Released) ||
         (ownerOf(keeper) && body.handedOn.contains(ownerOf(keeper)));
}

const clang::FunctionDecl *Releases::tearDownWithout(Keeper keeper,
                                                     llvm::ArrayRef<Keeper> siblings) {
  const clang::Decl *owner = ownerOf(keeper);
  const clang::FunctionDecl *found = nullptr;
  for (const clang::FunctionDecl *function : index.functions()) {
    if (!runsOnHost(*function))
      continue;
    const Body &body = bodyOf(*function);
    const auto *destructor = dyn_cast<clang::CXXDestructorDecl>(function);
    const bool isDestructor = destructor && destructor->getParent()->getCanonicalDecl() == owner;
    const size_t released =
        llvm::count_if(siblings, [&](Keeper other) { return body.has(other, Role::Released); });
    // One that allocates too only replaces some of them.
    if (isDestructor ? !body.releases
                     : body.allocates || released < 2 || 2 * released < siblings.size())
      continue;
    if (body.has(keeper, Role::Any) || (owner && body.handedOn.contains(owner)))
      return nullptr;
    if (!found || bodyOf(*found).callees.contains(function))
      found = function;
  }
  return found;
}

bool Releases::isPrivate(Keeper keeper) {
  const auto *field = dyn_cast<clang::FieldDecl>(keeper);
  if (!field)
    return !llvm::cast<clang::VarDecl>(keeper)->isExternallyVisible() || !index.isShared(*keeper);
  const auto &record = *llvm::cast<clang::CXXRecordDecl>(field->getParent());
  return (!index.isShared(record) ||
          (field->getAccess() == clang::AS_private && !record.hasFriends())) &&
         llvm::none_of(record.methods(), [&](const clang::CXXMethodDecl *method) {
           return !method->isDefined() && method->isUserProvided() && !method->isPureVirtual();
         });
}

bool Releases::isOnlyUsedBy(Keeper keeper, const clang::FunctionDecl &user,
                            const clang::FunctionDecl *setUp) {
  const auto isPartOf = [&](const clang::FunctionDecl *whole, const clang::FunctionDecl *part) {
    return whole && (whole == part || bodyOf(*whole).callees.contains(part));
  };
  return llvm::all_of(index.functions(), [&](const clang::FunctionDecl *other) {
    return !runsOnHost(*other) || isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(other) ||
           isPartOf(&user, other) || isPartOf(setUp, other) ||
           !bodyOf(*other).has(keeper, Role::Borrowed);
  });
}

} // namespace dcu
