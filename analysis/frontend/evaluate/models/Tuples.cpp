#include "analysis/frontend/evaluate/models/Tuples.h"

#include "clang/AST/DeclTemplate.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

Key keyOf(clang::QualType type, size_t position) {
  const clang::RecordDecl &record = *type->getAsRecordDecl();
  return className(type) == "pair" && position < record.getNumFields()
             ? Key{*std::next(record.field_begin(), static_cast<int64_t>(position))}
             : Key{nullptr, static_cast<int64_t>(position)};
}

llvm::SmallVector<clang::QualType, 4> partsOf(clang::QualType type) {
  llvm::SmallVector<clang::QualType, 4> parts;
  if (const auto *tuple = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
          type->getAsCXXRecordDecl()))
    for (const clang::TemplateArgument &given : tuple->getTemplateArgs().asArray())
      for (const clang::TemplateArgument &part :
           given.getKind() == clang::TemplateArgument::Pack ? given.pack_elements() : given)
        if (part.getKind() == clang::TemplateArgument::Type)
          parts.push_back(part.getAsType());
  return parts;
}

bool isReference(clang::QualType type) { return type->isReferenceType(); }

} // namespace

bool Tuples::isTuple(clang::QualType type) const {
  static const NameSet Names("{std,cuda::std,thrust}::{pair,tuple}");
  return Names.contains(index.qualifiedNameOf(type));
}

Tuples::Result Tuples::call(const Call &call) {
  static const NameTable<Result (Tuples::*)(const Call &)> Models{
      {"{std,cuda::std,thrust}::{make_pair,make_tuple,tie,forward_as_tuple}", &Tuples::make},
      {"std::get", &Tuples::get},
      {"{std,cuda::std,thrust}::tuple::operator=", &Tuples::assignToTied}};
  const auto *model = call.arguments.empty() ? nullptr : Models.find(call.qualifiedName);
  return model ? (this->**model)(call) : std::nullopt;
}

Tuples::Result Tuples::construct(const Call &call, clang::QualType type) {
  if (!isTuple(type))
    return std::nullopt;
  const auto types = partsOf(type);
  const clang::QualType first =
      call.arguments.empty() ? type : call.arguments.front().expr->getType();
  if (call.arguments.size() == 1 && isTuple(first)) {
    const bool isHeldAlike = llvm::equal(types, partsOf(first), [](auto one, auto other) {
      return isReference(one) == isReference(other);
    });
    return isHeldAlike && className(first) == className(type) ? Result(argument(call, 0))
                                                              : std::nullopt;
  }
  if (!call.arguments.empty() && call.arguments.size() != types.size())
    return std::nullopt;
  Aggregate parts;
  for (const auto [given, own] : llvm::zip(call.arguments, types)) {
    const bool isBound =
        isReference(own) && given.byReference && given.value.is(Kind::Address) &&
        context.hasSameUnqualifiedType(own.getNonReferenceType(), given.expr->getType());
    if (isReference(own) && !isBound)
      return std::nullopt;
    // Not every use of the tuple is followed.
    if (isBound && given.isWritable)
      memory.forget(given.value, originOf(call));
    parts.members.set(keyOf(type, parts.members.size()),
                      isBound ? given.value : valueAs(given, own));
  }
  return Value::record(parts);
}

Tuples::Result Tuples::make(const Call &call) { return construct(call, call.expr->getType()); }

Tuples::Result Tuples::get(const Call &call) {
  const Call::Operand &tuple = call.arguments.front();
  const clang::TemplateArgumentList *arguments =
      call.callee ? call.callee->getTemplateSpecializationArgs() : nullptr;
  if (!tuple.value.is(Kind::Address) || !arguments || !isTuple(tuple.expr->getType()) ||
      arguments->get(0).getKind() != clang::TemplateArgument::Integral)
    return std::nullopt;
  const size_t position = arguments->get(0).getAsIntegral().getZExtValue();
  const Key key = keyOf(tuple.expr->getType(), position);
  if (const auto types = partsOf(tuple.expr->getType());
      position < types.size() && isReference(types[position]))
    return memberOf(context, argument(call, 0), key, {});
  return Value::address(key.field ? tuple.value.location->field(key.field)
                                  : tuple.value.location->element(key.index));
}

Tuples::Result Tuples::assignToTied(const Call &call) {
  const clang::QualType type = call.arguments.front().expr->getType();
  if (!call.self || !isTuple(type))
    return std::nullopt;
  const clang::QualType tiedType = call.self->expr->getType();
  const auto targets = partsOf(tiedType), parts = partsOf(type);
  if (targets.size() != parts.size() || !llvm::all_of(targets, isReference) ||
      llvm::any_of(parts, isReference))
    return std::nullopt;
  const Value addresses = memory.valueOf(*call.self);
  const Value given = argument(call, 0);
  for (const auto [position, target, part] : llvm::enumerate(targets, parts)) {
    const Value address = memberOf(context, addresses, keyOf(tiedType, position), {});
    const clang::QualType own = target.getNonReferenceType();
    const Value value = memberOf(context, given, keyOf(type, position), part);
    // A class may do anything with what is assigned to it.
    if (!address.is(Kind::Address) || !own->isScalarType() || value.is(Kind::Undefined))
      memory.forget(address, originOf(call));
    else
      memory.store(address, arithmetic.convert(value, part, own, *call.expr), own, *call.expr);
  }
  return call.self->value;
}

} // namespace dcu
