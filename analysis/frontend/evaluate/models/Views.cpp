#include "analysis/frontend/evaluate/models/Views.h"

#include "analysis/frontend/evaluate/memory/Targets.h"
#include "analysis/frontend/evaluate/models/Vectors.h"

namespace dcu {

bool isView(SourceIndex &index, clang::QualType type) {
  static const NameSet Names(
      "{std,cuda::std}::{reference_wrapper,span,mdspan} std::weak_ptr "
      "std::{,back_,front_}insert_iterator std::ranges::{ref_view,subrange}");
  return Names.contains(index.qualifiedNameOf(type));
}

Value Views::lendTo(const Call &call) {
  const bool makesView = isView(index, call.expr->getType());
  Value referred = Value::opaque(originOf(call));
  const auto use = [&](const Call::Operand &operand) {
    const Value held = operand.byReference && operand.value.location
                           ? state.read(context, *operand.value.location, {})
                           : operand.value;
    if (held.targets && (operand.byReference || typeOf(*operand.expr)->isRecordType())) {
      memory.forget(held, referred.origin);
      referred = withTargetsOf(held, referred);
    } else if (makesView) {
      for (const Value &source : {operand.value, held, elementsOf(held)})
        referred = withTargetsOf(
            source.pointsIntoBuffer() ? memory.addressOfContents(*source.buffer) : source,
            referred);
    }
  };
  if (call.self && !llvm::isa<clang::CXXConstructorDecl>(call.callee))
    use(*call.self);
  llvm::for_each(call.arguments, use);
  return referred;
}

Views::Result Views::handOn(const Call &call, const Value &referred) {
  if (!referred.targets)
    return std::nullopt;
  if (call.self && call.self->isWritable && call.self->value.location)
    state.write(context, *call.self->value.location, referred);
  const clang::QualType type = call.expr->getType();
  return call.expr->isGLValue() || type->isRecordType() || type->isPointerType() ? Result(referred)
                                                                                 : std::nullopt;
}

} // namespace dcu
