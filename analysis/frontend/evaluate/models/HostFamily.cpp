#include "analysis/frontend/evaluate/models/HostFamily.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Whether a count was 64 bits wide before it was scaled to bytes.
bool isCountedIn64Bits(const Derivation *bytes) {
  const auto isScale = [](const Derivation &step) { return step.kind == Derivation::Kind::SizeOf; };
  return anyStep(bytes, [&](const Derivation &step) {
    if (step.value.symbol())
      return step.value.has(trait::Input) && step.value.usualRange().high > LargestInput;
    return step.kind == Derivation::Kind::Multiply && step.isWide && !anyStep(&step, isScale);
  });
}

bool anyNode(const clang::Stmt *node, llvm::function_ref<bool(const clang::Stmt &)> matches) {
  return node && (matches(*node) || llvm::any_of(node->children(), [&](const clang::Stmt *child) {
                    return anyNode(child, matches);
                  }));
}

/// Whether `node` calls a function that is named as those are which release something.
bool isRelease(const clang::Stmt &node) {
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  const clang::FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee &&
         llvm::any_of(std::array{"free", "destroy", "release", "dealloc"},
                      [&](const char *word) { return nameOf(*callee).contains_insensitive(word); });
}

/// Whether the destructor releases other things, and nothing in view may release `field`.
bool isLeftByDestructor(SourceIndex &index, const clang::FieldDecl &field) {
  const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(field.getParent());
  const clang::CXXDestructorDecl *destructor = record ? record->getDestructor() : nullptr;
  const auto isField = [&](const clang::Stmt &node) {
    const auto *member = llvm::dyn_cast<clang::MemberExpr>(&node);
    return member && member->getMemberDecl() == &field;
  };
  const auto mayReachField = [&](const clang::Stmt &node) {
    return isField(node) || llvm::isa<clang::CXXMemberCallExpr>(node);
  };
  const auto mayReleaseField = [&](const clang::Stmt &node) {
    return (isRelease(node) || llvm::isa<clang::RecoveryExpr>(node)) && anyNode(&node, isField);
  };
  return destructor && anyNode(destructor->getBody(), isRelease) &&
         !anyNode(destructor->getBody(), mayReachField) &&
         llvm::none_of(record->methods(),
                       [&](const clang::CXXMethodDecl *one) { return index.isExternal(*one); }) &&
         llvm::none_of(index.functions(), [&](const clang::FunctionDecl *function) {
           return anyNode(function->getBody(), mayReleaseField);
         });
}

/// Unlike a read, it does not make an input of a member that nothing has written.
Value lastWrittenTo(const Machine &machine, const Location &place) {
  if (!place.parent)
    return machine.state.cell(place.cell);
  const Value whole = lastWrittenTo(machine, *place.parent);
  const Value *part = whole.is(Kind::Record) ? whole.aggregate->members.find(place.key) : nullptr;
  return part ? *part : Value{};
}

/// Where `holds`, one of the places that kept `buffer` does so no longer.
void dropKeeper(Timeline &timeline, const Buffer &buffer, Expr holds) {
  if (const auto &choice = buffer.choice) {
    dropKeeper(timeline, *choice->first, holds && choice->condition);
    dropKeeper(timeline, *choice->second, holds && !choice->condition);
    return;
  }
  const auto kept = llvm::find_if(timeline.uses, [&](const HostUse &use) {
    return use.buffer == &buffer && use.kind == HostUse::Kind::Keep;
  });
  // Code out of view may have released it in between.
  if (kept != timeline.uses.end() &&
      llvm::none_of(llvm::drop_begin(timeline.events, kept->position), [](const HostEvent &event) {
        return event.kind == HostEvent::Kind::Opaque && !event.site;
      }))
    kept->guard = kept->guard && !holds;
}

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

} // namespace

clang::QualType writtenPointee(const Call::Operand &operand) {
  return elementTypeOf(operand.expr->IgnoreParenCasts()->getType());
}

Handle handleOf(const Value &value) {
  if (value.is(Kind::Undefined) || (value.is(Kind::Integer) && value.number.is(0)))
    return {};
  return {value.buffer, value.is(Kind::Pointer) && !(value.buffer && value.buffer->isEither)};
}

Value HostFamily::allocated(const Call &call, Buffer buffer) {
  HostEvent &event = recorder.addEvent(HostEvent::Kind::Allocate, call.expr);
  event.callee = call.name;
  event.buffer = Arena::keep(std::move(buffer));
  return Value::pointer(event.buffer);
}

void HostFamily::noteRelease(const Call &call, HostEvent::Kind kind) {
  Value pointer = argument(call, 0);
  if (const clang::ValueDecl *unset =
          call.arguments.empty() || kind == HostEvent::Kind::FreeOnHost
              ? nullptr
              : unsetVariable(machine, *call.arguments.front().expr->IgnoreParenCasts()))
    pointer = Value::pointer(Arena::keep(Buffer{.name = nameOf(*unset).str(),
                                                .site = machine.siteOf(unset->getLocation()),
                                                .origin = originHere(Reason::Uninitialized)}));
  recorder.addRelease(kind, pointer, *call.expr, call.name, handleOf(argument(call, 1)));
}

void HostFamily::allocate(const Call &call, Buffer::Kind kind, const Value &bytes) {
  if (call.arguments.empty())
    return;
  Buffer buffer{.kind = kind, .site = machine.siteOf(call.expr->getSourceRange())};
  if (!bytes.is(Kind::Undefined)) {
    buffer.bytes = bytes.asInteger();
    buffer.sizedIn64Bits = isCountedIn64Bits(bytes.derivation);
  }
  const clang::QualType element = elementTypeOf(writtenPointee(call.arguments.front()));
  if (!element.isNull() && !element->isVoidType())
    buffer.elementBytes = sizeOf(context, element).value_or(0);
  const Location *place = argument(call, 0).location;
  const Value pointer = allocated(call, std::move(buffer));
  if (place && place->key.field && kind != Buffer::Kind::Pageable &&
      isLeftByDestructor(index, *place->key.field)) {
    // Such a field does not count as keeping it.
    state.write(context, *place, recorder.named(pointer, place->name, nullptr));
    return;
  }
  if (const Value old = place && (place->parent || place->cell < machine.firstOwnCell)
                            ? lastWrittenTo(machine, *place)
                            : Value{};
      old.pointsIntoBuffer())
    dropKeeper(recorder.timeline, *old.buffer, state.path);
  output(call, 0, pointer);
}

} // namespace dcu
