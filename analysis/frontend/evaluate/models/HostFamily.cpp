#include "analysis/frontend/evaluate/models/HostFamily.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// The variable or the field that `expr` names, if it is on the stack and nothing has set it.
const clang::ValueDecl *unsetVariable(const Machine &machine, const clang::Expr &expr) {
  const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&expr);
  const auto *member = llvm::dyn_cast<clang::MemberExpr>(&expr);
  const clang::FieldDecl *field =
      member && llvm::isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
          ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl())
          : nullptr;
  const Value whole = field  ? machine.frame->self
                      : name ? machine.frame->variables.lookup(name->getDecl())
                             : Value{};
  if (!whole.is(Kind::Address) || whole.location->parent || whole.location->cell < 0 ||
      !machine.skipped.empty() || !expr.getType()->isPointerType() ||
      (field && field->getParent()->isUnion()))
    return nullptr;
  const Location &location = field ? *whole.location->field(field) : *whole.location;
  if (!machine.state.read(machine.index.context(), location, {}).is(Kind::Undefined))
    return nullptr;
  return field ? field : name->getDecl();
}

std::optional<Buffer::Kind> kindOfHandle(clang::QualType type) {
  if (isStream(type))
    return Buffer::Kind::Stream;
  if (type->isPointerType() && className(type->getPointeeType()) == "ihipEvent_t")
    return Buffer::Kind::Event;
  return std::nullopt;
}

} // namespace

clang::QualType writtenPointee(const Call::Operand &operand) {
  return elementTypeOf(operand.expr->IgnoreParenCasts()->getType());
}

bool isStream(clang::QualType type) {
  return type->isPointerType() && className(type->getPointeeType()) == "ihipStream_t";
}

bool hasStreamForOtherBuilds(const SourceIndex &index, const clang::FunctionDecl &function) {
  return llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl *stream) {
    return isStream(stream->getType().getNonReferenceType()) && index.isForOtherBuilds(*stream);
  });
}

Handle handleOf(const Value &value) {
  if (value.is(Kind::Undefined) || (value.is(Kind::Integer) && value.number.is(0)))
    return {};
  return {value.buffer, value.is(Kind::Pointer) && !(value.buffer && value.buffer->isEither)};
}

Value HostFamily::allocated(const Call &call, Buffer buffer) {
  const Buffer *kept = Arena::keep(std::move(buffer));
  recorder.addAllocation(*kept, call.expr, call.name);
  return Value::pointer(kept);
}

void HostFamily::noteRelease(const Call &call, HostEvent::Kind kind) {
  Value pointer = recorder.custody.resolved(argument(call, 0));
  if (const clang::ValueDecl *unset =
          call.arguments.empty() || kind == HostEvent::Kind::FreeOnHost
              ? nullptr
              : unsetVariable(machine, *call.arguments.front().expr->IgnoreParenCasts()))
    pointer = Value::pointer(Arena::keep(Buffer{.name = nameOf(*unset).str(),
                                                .site = machine.siteOf(unset->getLocation()),
                                                .origin = originHere(Reason::Uninitialized)}));
  // A stream or an event that is freed like memory is still there to be destroyed.
  if (const std::optional<Buffer::Kind> handle =
          call.arguments.empty() || kind == HostEvent::Kind::Destroy || pointer.isNull()
              ? std::nullopt
              : kindOfHandle(call.arguments.front().expr->IgnoreParenCasts()->getType())) {
    const Buffer *made = pointer.buffer;
    pointer = Value::pointer(Arena::keep(Buffer{
        .kind = *handle, .name = made ? made->name : "", .site = made ? made->site : nullptr}));
  }
  // `hipFree(&x)` fails, and releases nothing.
  if (kind != HostEvent::Kind::Free || !pointer.location || pointer.location->isElement())
    recorder.addRelease(kind, pointer, *call.expr, call.name, handleOf(argument(call, 1)));
}

void HostFamily::touchOnHost(const Call &call, const Call::Operand &operand, bool isWrite) {
  // Thrust's pointers copy each element over.
  if (!operand.value.pointsIntoBuffer() || operand.value.buffer->kind != Buffer::Kind::Device ||
      !operand.expr->getType()->isPointerType() || !call.callee || index.isUser(*call.callee))
    return;
  if (isWrite)
    memory.store(operand.value, Value{}, context.CharTy, *call.expr);
  else
    memory.load(operand.value, context.CharTy, *call.expr);
}

static HostEvent::Slot slotAt(const Location *part) {
  HostEvent::Slot slot;
  for (; part; part = part->parent)
    if (part->isElement())
      slot.indices.push_back(part->key.index);
    else
      slot.names += ("." + (part->parent ? nameOf(*part->key.field) : part->name)).str();
  return slot;
}

const Buffer *HostFamily::allocate(const Call &call, Buffer::Kind kind, const Value &bytes) {
  if (call.arguments.empty())
    return nullptr;
  Buffer buffer{.kind = kind, .site = machine.siteOf(call.expr->getSourceRange(), call.name)};
  if (!bytes.is(Kind::Undefined)) {
    buffer.bytes = bytes.asInteger();
    buffer.sizedIn64Bits = isCountedIn64Bits(bytes.derivation);
  }
  const clang::QualType element = elementTypeOf(writtenPointee(call.arguments.front()));
  if (!element.isNull() && !element->isVoidType())
    buffer.elementBytes = sizeOf(context, element).value_or(0);
  const clang::QualType written = writtenPointee(call.arguments.front());
  const Location *target = argument(call, 0).location;
  const Location *place = isInteger(written) ? target : nullptr;
  if (place)
    buffer.name = place->name;
  const Value pointer = allocated(call, std::move(buffer));
  if (!state.isDead())
    recorder.timeline.events.back().slot = slotAt(target);
  if (pointer.buffer->elementBytes > 0 && !element->isDependentType() && !state.isDead()) {
    HostEvent &event = recorder.timeline.events.back();
    event.request = bytes.is(Kind::Integer) ? derivationOf(bytes) : nullptr;
    event.isForStructs = !isNumber(element) && !element->isPointerType();
  }
  output(call, 0,
         place ? recorder.custody.numberFor(*pointer.buffer, written, originOf(call)) : pointer);
  return pointer.buffer;
}

} // namespace dcu
