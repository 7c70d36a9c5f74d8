#include "analysis/frontend/evaluate/host/Crossing.h"

#include "analysis/frontend/evaluate/memory/Arguments.h"

namespace dcu {

using Kind = Value::Kind;

bool Crossing::isPlainRecord(clang::QualType type) const {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->isUnion() && !record->isInvalidDecl() &&
         (index.isUser(*record) || record->isTriviallyCopyable());
}

bool Crossing::pointsToObject(const Value &pointer, clang::QualType pointee) const {
  if (pointee.isNull() || pointee->isVoidType() || pointee->isFunctionType())
    return false;
  if (pointer.is(Kind::Address))
    return !pointer.location->isElement() || pointee->isRecordType();
  if (!pointer.pointsIntoBuffer() || !pointer.number.is(0) ||
      pointer.buffer->kind == Buffer::Kind::Device)
    return false;
  if (pointee->isFloatingType() || pointee->isCharType() || pointer.buffer->choice)
    return false;
  return !pointer.buffer->bytes.exists() ||
         pointer.buffer->bytes.constant() == sizeOf(context, pointee);
}

Argument Crossing::send(const Value &value, clang::QualType type, std::string name,
                        unsigned depth) {
  if (value.is(Kind::Record) && (isPlainRecord(type) || type->isArrayType())) {
    Argument record{.kind = Argument::Kind::Record, .name = std::move(name)};
    // Text sizes nothing, and is much of some objects.
    const std::vector<Member> members =
        type->isArrayType() && elementTypeOf(type)->isCharType() && !holdsIntegers(value)
            ? std::vector<Member>()
            : membersOf(context, type);
    // Each object of an array may point to as much again.
    depth += type->isArrayType() && elementTypeOf(type)->isRecordType();
    record.fields.reserve(members.size());
    for (const Member &member : members)
      record.fields.push_back(
          send(memberOf(context, value, member.key, member.type), member.type, member.name, depth));
    return record;
  }
  if (value.is(Kind::Record)) {
    // A library's object that is modelled has its parts under numbers.
    Argument object{.name = std::move(name), .origin = value.originOr(Reason::NotModelled)};
    for (const auto &[key, part] : value.aggregate->members)
      if (!key.field && key.index.isConstant() && !part.is(Kind::Record))
        object.fields.push_back(
            send(part, part.is(Kind::Integer) ? context.getSizeType() : context.VoidPtrTy,
                 toString(key.index), depth));
    hasLostAny |= object.fields.empty() && className(type) != "basic_string";
    return object;
  }
  Argument argument = toArgument(context, value, type, std::move(name), pointerTo);
  const clang::QualType pointee =
      type->isPointerType() ? type->getPointeeType() : clang::QualType();
  if (pointsToObject(value, pointee) && !Budget::check(Limit::PointerDepth, depth + 1)) {
    argument.fields.push_back(send(memory.peek(value, pointee), pointee, argument.name, depth + 1));
    return argument;
  }
  if (value.is(Kind::Integer))
    hasLostAny |= value.number.has(trait::Unreadable);
  else if (!value.is(Kind::Undefined) && !type->isFloatingType() && !value.isNull() &&
           (pointee.isNull() || !pointee->isCharType()))
    hasLostAny |= !value.pointsIntoBuffer() || value.buffer->origin ||
                  (value.buffer->bytes.exists() && !value.buffer->hasReadableSize());
  return argument;
}

Value Crossing::receive(const Argument &argument, clang::QualType type) {
  if (argument.fields.empty())
    return fromArgument(context, argument, type);
  if (argument.kind == Argument::Kind::Pointer) {
    const Value pointer = fromArgument(context, argument, type);
    if (pointer.pointsIntoBuffer() && type->isPointerType())
      memory.poke(pointer, receive(argument.fields.front(), type->getPointeeType()));
    return pointer;
  }
  Aggregate record{
      .supply = Scratch::keep(Supply::unknown(
          argument.origin ? argument.origin : originHere(Reason::NotModelled, argument.name)))};
  if (argument.kind == Argument::Kind::Record)
    for (const auto [member, field] : llvm::zip(membersOf(context, type), argument.fields))
      record.members.set(member.key, receive(field, member.type));
  else
    for (const Argument &part : argument.fields)
      record.members.set(Key{nullptr, std::stoi(part.name)},
                         receive(part, part.kind == Argument::Kind::Integer ? context.getSizeType()
                                                                            : context.VoidPtrTy));
  return Value::record(record);
}

std::vector<Parameter> parametersOf(const clang::FunctionDecl &function) {
  std::vector<Parameter> parameters;
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method && method->isImplicitObjectMemberFunction())
    parameters.push_back({method->getThisType(), "", /*isReference=*/true});
  for (const clang::ParmVarDecl *parameter : function.parameters()) {
    const clang::QualType type = parameter->getType();
    parameters.push_back({type->isReferenceType()
                              ? function.getASTContext().getPointerType(type.getNonReferenceType())
                              : type,
                          nameOf(*parameter).str(), type->isReferenceType()});
  }
  return parameters;
}

bool holdsSizedBuffer(const Argument &argument) {
  const Buffer *buffer = argument.buffer;
  return (buffer && buffer->bytes.exists() && buffer->kind != Buffer::Kind::Pageable) ||
         llvm::any_of(argument.fields, holdsSizedBuffer);
}

} // namespace dcu
