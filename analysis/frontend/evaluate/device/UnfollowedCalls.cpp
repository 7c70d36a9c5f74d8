#include "analysis/frontend/evaluate/device/UnfollowedCalls.h"

#include "analysis/frontend/evaluate/source/NameTable.h"

#include "clang/AST/DeclTemplate.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// A pointer to a type that is never defined is a handle, such as a texture's.
bool leadsToMemory(clang::QualType type) {
  if (type->isPointerType() || type->isReferenceType()) {
    const clang::QualType target = type->getPointeeType();
    return !target->isFunctionType() && !(target->isRecordType() && target->isIncompleteType());
  }
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return type->getBaseElementTypeUnsafe()->isPointerType();
  return llvm::any_of(record->fields(),
                      [](const auto *field) { return leadsToMemory(field->getType()); }) ||
         llvm::any_of(record->bases(),
                      [](const auto &base) { return leadsToMemory(base.getType()); });
}

class UnfollowedCall : private Part {
public:
  UnfollowedCall(const Call &call, const Origin *origin, Machine &machine, KernelRecorder &recorder)
      : Part(machine), call(call), origin(origin), recorder(recorder) {}

  void record() {
    const auto callees = candidates();
    bool isInView = !callees.empty() && !call.isVirtual();
    bool mayBeLibrary = false;
    for (const clang::FunctionDecl *callee : callees) {
      if (!index.isUser(*callee))
        mayBeLibrary = true;
      else if (callee->hasBody())
        recorder.trail.skipped.try_emplace(callee, origin);
      else
        isInView &= callee->isDefaulted();
    }
    if (!isInView)
      addGap(*call.expr);
    else if (!mayBeLibrary)
      forEachOperand(&UnfollowedCall::useInUsersFunction);
    else if (!callees.front()->isNoReturn())
      recordLibraryCall();
  }

private:
  llvm::SmallVector<const clang::FunctionDecl *, 2> candidates() const {
    if (call.callee)
      return {call.callee};
    llvm::SmallVector<const clang::FunctionDecl *, 2> overloads;
    if (const auto *expr = llvm::dyn_cast<clang::CallExpr>(call.expr))
      if (const auto *name =
              llvm::dyn_cast<clang::OverloadExpr>(expr->getCallee()->IgnoreParenImpCasts()))
        for (const clang::NamedDecl *found : name->decls())
          if (const clang::FunctionDecl *function = found->getUnderlyingDecl()->getAsFunction())
            overloads.push_back(function);
    return overloads;
  }

  void forEachOperand(void (UnfollowedCall::*use)(const Call::Operand &)) {
    if (call.self)
      (this->*use)(*call.self);
    for (const Call::Operand &operand : call.arguments)
      (this->*use)(operand);
  }

  /// The census finds the function's own accesses, but not those through a reference.
  void useInUsersFunction(const Call::Operand &operand) {
    if (operand.byReference && !operand.value.is(Kind::Address) &&
        !operand.value.is(Kind::Function))
      addGap(*operand.expr);
  }

  void recordLibraryCall() {
    forEachOperand(&UnfollowedCall::useInLibrary);
    // `operator[]` and the like yield a part of something.
    const auto isOperand = [&](const Call::Operand &operand) {
      const clang::QualType type = operand.expr->getType();
      return context.hasSameUnqualifiedType(type->isPointerType() ? type->getPointeeType() : type,
                                            call.expr->getType());
    };
    if (call.expr->isGLValue() && !call.expr->isTypeDependent() &&
        !(call.self && isOperand(*call.self)) && llvm::none_of(call.arguments, isOperand))
      addGap(*call.expr);
  }

  void useInLibrary(const Call::Operand &operand) {
    static const NameSet UseOneObject(
        "{,std::,__builtin_}{modf,frexp,remquo}{,f} {,__}sincos{,pi}{,f} {,l}gamma{,f}_r "
        "{hip,cu,roc}rand{,4,_init,_poisson,_poisson4,_discrete} "
        "skipahead{,_sequence,_subsequence} "
        "{hip,cu,roc}rand_{uniform,normal,log_normal}{,2,4}{,_double} "
        "{tex,surf}{1D,2D,3D,1DLayered,2DLayered,Cubemap}{,read,fetch,Lod,Grad}");
    const Value &value = operand.value;
    clang::QualType type = typeOf(*operand.expr->IgnoreParenImpCasts());
    if (const clang::CXXRecordDecl *functor = type->getAsCXXRecordDecl())
      skipCallOperators(*functor);
    if (value.is(Kind::Function))
      for (const Callee &callee : *value.callees)
        recorder.trail.skipped.try_emplace(callee.function, origin);
    const bool isObject = operand.byReference && !type->isPointerType();
    if (isObject && !value.is(Kind::Address) && !value.is(Kind::Function))
      recorder.recordUse(value, type, *operand.expr);
    if (type->isArrayType() && !isObject)
      type = context.getArrayDecayedType(type);
    if (value.isNull() || value.is(Kind::Function) ||
        !(leadsToMemory(type) || value.pointsIntoBuffer()) || (isObject && !leadsToMemory(type)))
      return;
    const bool isLoneVariable = value.is(Kind::Address) && !operand.byReference &&
                                !value.location->isElement() && type->isPointerType() &&
                                !leadsToMemory(type->getPointeeType());
    if (type->isPointerType() && !operand.byReference && UseOneObject.contains(call.qualifiedName))
      recorder.recordUse(value, type->getPointeeType(),
                         addressedObject(operand) ? *addressedObject(operand) : *operand.expr);
    else if (!isLoneVariable && !llvm::isa<clang::StringLiteral>(operand.expr->IgnoreParenCasts()))
      addGap(isObject ? *call.expr : *operand.expr);
  }

  void skipCallOperators(const clang::CXXRecordDecl &functor) {
    if (!functor.hasDefinition() || !index.isUser(functor))
      return;
    for (const clang::NamedDecl *found :
         functor.lookup(context.DeclarationNames.getCXXOperatorName(clang::OO_Call)))
      if (const clang::FunctionDecl *function = found->getAsFunction())
        recorder.trail.skipped.try_emplace(function, origin);
  }

  void addGap(const clang::Expr &at) {
    const clang::Expr &place = llvm::isa<clang::CXXDefaultArgExpr>(at) ? *call.expr : at;
    recorder.noteUnresolved(Value::opaque(origin), place);
  }

  const Call &call;
  const Origin *origin;
  KernelRecorder &recorder;
};

} // namespace

const clang::Expr *addressedObject(const Call::Operand &operand) {
  const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(operand.expr->IgnoreParenCasts());
  return unary && unary->getOpcode() == clang::UO_AddrOf ? unary->getSubExpr() : nullptr;
}

void recordAccessesOfUnfollowed(const Call &call, const Origin *origin, Machine &machine,
                                KernelRecorder &recorder) {
  UnfollowedCall(call, origin, machine, recorder).record();
}

} // namespace dcu
