#include "analysis/frontend/evaluate/device/UnfollowedCalls.h"

#include "analysis/frontend/evaluate/source/DependentNames.h"
#include "analysis/frontend/evaluate/source/NameTable.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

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

bool isWholeObject(const Value &pointer) {
  if (!pointer.is(Kind::Address) || pointer.nullIf.exists())
    return false;
  for (const Location *part = pointer.location; part; part = part->parent)
    if (part->isElement() && !part->key.index.range().within({0, part->length - 1}))
      return false;
  return true;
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
        noteSkipped(*callee);
      else
        isInView &= callee->isDefaulted();
    }
    if (!isInView) {
      addGap(*call.expr);
      if (call.callee)
        forEachOperand(&UnfollowedCall::useOutOfView);
    } else if (!mayBeLibrary) {
      forEachOperand(&UnfollowedCall::useInUsersFunction);
    } else if (!callees.front()->isNoReturn()) {
      recordLibraryCall();
    }
  }

private:
  llvm::SmallVector<const clang::FunctionDecl *, 4> candidates() const {
    if (call.callee)
      return {call.callee};
    const auto *expr = llvm::dyn_cast<clang::CallExpr>(call.expr);
    return expr ? functionsNamedBy(*expr->getCallee()) : decltype(candidates())();
  }

  bool pointToOneType(clang::QualType parameter, clang::QualType argument) const {
    const clang::QualType given = elementTypeOf(argument);
    return parameter->isPointerType() && !parameter->isVoidPointerType() && !given.isNull() &&
           context.hasSameUnqualifiedType(parameter->getPointeeType(), given);
  }

  void noteSkipped(const clang::FunctionDecl &callee) {
    const clang::FunctionDecl &definition = *callee.getDefinition();
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&definition);
    if (origin->reason == Reason::Budget || origin->reason == Reason::DidNotCompile ||
        definition.isInvalidDecl() || llvm::isa<clang::CXXConstructorDecl>(definition) ||
        (method && method->getParent()->isLambda())) {
      recorder.trail.skipped.try_emplace(&callee, origin);
      return;
    }
    AnyCall any{&definition};
    for (const auto [position, operand, parameter] :
         llvm::zip(llvm::seq(64U), call.arguments, definition.parameters()))
      if (!operand.byReference && isWholeObject(operand.value) &&
          pointToOneType(parameter->getType(), typeOf(*operand.expr)))
        any.wholeObjects |= uint64_t{1} << position;
    recorder.anyCalls.try_emplace(any, origin);
  }

  void forEachOperand(void (UnfollowedCall::*use)(const Call::Operand &)) {
    if (call.self)
      (this->*use)(*call.self);
    for (const Call::Operand &operand : call.arguments)
      (this->*use)(operand);
  }

  /// The function's own accesses are found in it, but not those through a reference.
  void useInUsersFunction(const Call::Operand &operand) {
    if (!operand.byReference || operand.value.is(Kind::Address) || operand.value.is(Kind::Function))
      return;
    const clang::QualType type = typeOf(*operand.expr);
    const bool isThroughArrow = call.self && &operand == &*call.self && type->isPointerType();
    if (!operand.value.pointsIntoBuffer() || hasOpenLength(type))
      return addGap(*operand.expr);
    const llvm::SaveAndRestore quietly(recorder.isQuiet, true);
    recorder.recordUse(operand.value, isThroughArrow ? type->getPointeeType() : type,
                       *operand.expr);
  }

  /// An element that is passed by reference has to be there, whatever is done with it.
  void useOutOfView(const Call::Operand &operand) {
    const clang::QualType type = typeOf(*operand.expr);
    const std::optional<int64_t> bytes = sizeOf(context, type);
    if (operand.byReference && operand.value.pointsIntoBuffer() && bytes && !type->isArrayType() &&
        !operand.value.buffer->isShared() &&
        llvm::isa<clang::ArraySubscriptExpr>(operand.expr->IgnoreParenImpCasts()))
      recorder.recordAccess(operand.value, Access{.bytes = *bytes},
                            *operand.expr->IgnoreParenImpCasts());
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
