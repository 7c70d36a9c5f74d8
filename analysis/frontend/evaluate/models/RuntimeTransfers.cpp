// The runtime's copies and fills.

#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/evaluate/models/RuntimeCalls.h"

#include "clang/AST/Attr.h"

namespace dcu {
namespace {

using Kind = Value::Kind;
using Direction = Transfer::Direction;
using Event = HostEvent::Kind;

bool isIn(const Transfer::End &end, Buffer::Kind kind) {
  return end.buffer && end.buffer->kind == kind;
}

bool isMapped(const Transfer::End &end) {
  return isIn(end, Buffer::Kind::Pinned) || isIn(end, Buffer::Kind::Managed);
}

Event kindOfFill(const Transfer::End &end, bool isAsync) {
  return isAsync || (isIn(end, Buffer::Kind::Device) && end.offset.is(0)) ? Event::Fill
                                                                          : Event::BlockingFill;
}

/// The pointers decide, and the stated direction only where they are not known.
Event kindOfCopy(const Transfer &transfer, bool isAsync) {
  if (isMapped(transfer.source) || isMapped(transfer.destination))
    return isAsync && !isIn(transfer.source, Buffer::Kind::Pageable) &&
                   !isIn(transfer.destination, Buffer::Kind::Pageable)
               ? Event::AsyncCopy
               : Event::BlockingCopy;
  const auto isOnDevice = [&](const Transfer::End &end) {
    return isIn(end, Buffer::Kind::Device) ||
           (transfer.direction == Direction::DeviceToDevice && !isIn(end, Buffer::Kind::Pageable));
  };
  return isOnDevice(transfer.source) && isOnDevice(transfer.destination) ? Event::AsyncCopy
                                                                         : Event::BlockingCopy;
}

bool isAddressOfHolder(const clang::Expr &pointer) {
  const auto *address = llvm::dyn_cast<clang::UnaryOperator>(pointer.IgnoreParenCasts());
  if (!address || address->getOpcode() != clang::UO_AddrOf)
    return false;
  const clang::QualType type = address->getSubExpr()->getType();
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return type->isPointerType()
             ? isNumber(type->getPointeeType())
             : record && record->isInStdNamespace() && nameOf(*record) == "vector";
}

bool isAddressOfVariable(const clang::Expr &pointer) {
  const auto *address = llvm::dyn_cast<clang::UnaryOperator>(pointer.IgnoreParenCasts());
  return address && address->getOpcode() == clang::UO_AddrOf &&
         llvm::isa<clang::DeclRefExpr>(address->getSubExpr()->IgnoreParens());
}

/// `p + i` or `&p[i]`.
bool isAdvanced(const clang::Expr &pointer) {
  const clang::Expr *bare = pointer.IgnoreParenCasts();
  const auto *sum = llvm::dyn_cast<clang::BinaryOperator>(bare);
  const auto *address = llvm::dyn_cast<clang::UnaryOperator>(bare);
  return (sum && sum->getOpcode() == clang::BO_Add) ||
         (address && llvm::isa<clang::ArraySubscriptExpr>(address->getSubExpr()->IgnoreParens()));
}

/// Null unless that argument is a variable's name.
const clang::VarDecl *variableAt(const Call &call, unsigned position) {
  const auto *name =
      position < call.arguments.size()
          ? llvm::dyn_cast<clang::DeclRefExpr>(call.arguments[position].expr->IgnoreParenCasts())
          : nullptr;
  return name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
}

/// What `variable` is declared with, if that is an integer.
std::optional<int64_t> initialValueOf(const clang::ASTContext &context,
                                      const clang::VarDecl *variable) {
  const clang::Expr *initializer = variable ? variable->getAnyInitializer() : nullptr;
  const std::optional<llvm::APSInt> value = initializer && !initializer->isValueDependent()
                                                ? initializer->getIntegerConstantExpr(context)
                                                : std::nullopt;
  // A counter starts at zero, which says nothing of what is read back.
  return value && value->isStrictlyPositive() ? value->tryExtValue() : std::nullopt;
}

Direction directionOf(const Value &kind) {
  const int64_t number = kind.asInteger().constant().value_or(-1);
  return number >= 0 && number < static_cast<int64_t>(Direction::Default)
             ? static_cast<Direction>(number)
             : Direction::Default;
}

/// `x` of `sizeof x`, if that is the call's size; else null.
const clang::Expr *measuredBy(const Call &call) {
  const auto *size =
      llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(call.arguments[2].expr->IgnoreParenCasts());
  return size && !size->isArgumentType() ? size->getArgumentExpr() : nullptr;
}

/// The name of the call's own pointer, if its size is `sizeof` that; else empty.
llvm::StringRef pointerMeasuredBy(const Call &call) {
  const clang::Expr *operand = measuredBy(call);
  if (!operand || !operand->getType()->isPointerType())
    return {};
  const auto variableOf = [](const clang::Expr *expr) -> const clang::ValueDecl * {
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(expr->IgnoreParenCasts()))
      return name->getDecl();
    const auto *member = llvm::dyn_cast<clang::MemberExpr>(expr->IgnoreParenCasts());
    return member ? member->getMemberDecl() : nullptr;
  };
  const clang::ValueDecl *measured = variableOf(operand);
  return measured && (measured == variableOf(call.arguments[0].expr) ||
                      measured == variableOf(call.arguments[1].expr))
             ? nameOf(*measured)
             : "";
}

/// `n * 4` of `sizeof(n * 4)`, if that is the call's size; else null.
const clang::Expr *productMeasuredBy(const Call &call) {
  const clang::Expr *operand = measuredBy(call);
  const auto *product =
      operand ? llvm::dyn_cast<clang::BinaryOperator>(operand->IgnoreParenCasts()) : nullptr;
  return product && product->getOpcode() == clang::BO_Mul ? product : nullptr;
}

} // namespace

Transfer::End RuntimeCalls::transferEnd(const Call &call, size_t position) {
  Value pointer = recorder.custody.resolved(argument(call, position));
  const clang::QualType element = writtenPointee(call.arguments[position]);
  const Derivation *unit = pointer.is(Kind::Pointer) && isAdvanced(*call.arguments[position].expr)
                               ? unitOf(pointer.derivation)
                               : nullptr;
  if (pointer.is(Kind::Address)) {
    const bool isWholeNumber = !pointer.location->parent && isNumber(element) &&
                               isAddressOfVariable(*call.arguments[position].expr);
    pointer = pointerTo(*pointer.location);
    if (isWholeNumber && pointer.pointsIntoBuffer()) {
      Buffer number = *pointer.buffer;
      number.bytes = sizeOf(context, element).value_or(0);
      pointer.buffer = Arena::keep(std::move(number));
    }
  }
  const bool isTyped = !element.isNull() && !element->isVoidType();
  Transfer::End end{.elementBytes = isTyped ? sizeOf(context, element).value_or(0) : 0,
                    .holdsNumbers = isNumber(element),
                    .isOfHolder = isAddressOfHolder(*call.arguments[position].expr),
                    .isOfVariable = isAddressOfVariable(*call.arguments[position].expr)};
  end.isMovedByBytes = unit && end.elementBytes > 1 && unit->value.is(end.elementBytes) &&
                       exactQuotient(pointer.number, end.elementBytes * end.elementBytes);
  if (pointer.pointsIntoBuffer())
    std::tie(end.buffer, end.offset) = std::pair(pointer.buffer, pointer.number);
  if (!end.buffer || end.buffer->isCallers())
    end.bySource = recorder.custody.bufferBySource(*call.arguments[position].expr);
  return end;
}

const Transfer *RuntimeCalls::byRows(const Call &call, Transfer transfer) {
  if (call.arguments.size() < 7)
    return nullptr;
  transfer.destination.pitch = quantityOf(argument(call, 1));
  transfer.source.pitch = quantityOf(argument(call, 3));
  transfer.bytes = quantityOf(argument(call, 4));
  transfer.rows = argument(call, 5).asInteger();
  transfer.direction = directionOf(argument(call, 6));
  return Arena::keep(transfer);
}

const Buffer *RuntimeCalls::symbolAt(const Call &call, unsigned position) {
  const clang::VarDecl *variable = variableAt(call, position);
  const bool isOnDevice = variable && (variable->hasAttr<clang::CUDAConstantAttr>() ||
                                       variable->hasAttr<clang::CUDADeviceAttr>());
  const std::optional<int64_t> bytes =
      isOnDevice && !variable->isInvalidDecl() && !variable->getType()->isDependentType()
          ? sizeOf(context, variable->getType())
          : std::nullopt;
  if (!bytes)
    return nullptr;
  return Arena::keep(Buffer{Buffer::Kind::DeviceVariable, nameOf(*variable).str(), *bytes, 0,
                            Arena::keep(Site{index.placeOf(variable->getLocation())})});
}

const Transfer *RuntimeCalls::withSymbol(const Call &call, unsigned position) {
  const Transfer::End symbol{symbolAt(call, position),
                             call.arguments.size() > 3 ? argument(call, 3).asInteger() : Expr(0)};
  if (!symbol.buffer || call.arguments.size() < 3)
    return nullptr;
  const Transfer::End other = transferEnd(call, 1 - position);
  const bool statesDirection =
      call.arguments.size() > 4 && !call.arguments[4].expr->isDefaultArgument();
  return Arena::keep(Transfer{
      position == 0 ? symbol : other, position == 0 ? other : symbol, quantityOf(argument(call, 2)),
      statesDirection ? directionOf(argument(call, 4)) : Direction::Default});
}

void RuntimeCalls::transfer(const Call &call, const TransferForm &form) {
  const bool isFill = form.isFill;
  const bool streamIsLast =
      (form.isAsync || form.isLinear) &&
      call.arguments.size() > (form.isLinear && !isFill && !form.direction ? 4U : 3U);
  const Handle stream = streamIsLast ? handleOf(memory.valueOf(call.arguments.back())) : Handle{};

  Transfer transfer;
  const bool isLinear = form.isLinear && call.arguments.size() >= 3;
  if (isLinear) {
    transfer.destination = transferEnd(call, 0);
    transfer.source = isFill ? Transfer::End{} : transferEnd(call, 1);
    transfer.bytes = quantityOf(argument(call, 2));
    if (const llvm::StringRef pointer = pointerMeasuredBy(call); !pointer.empty())
      transfer.bytes.derivation = Arena::keep(Derivation{
          .kind = Derivation::Kind::SizeOf, .value = transfer.bytes.value, .name = pointer});
    else if (const clang::Expr *product = productMeasuredBy(call))
      transfer.bytes.derivation =
          Arena::keep(Derivation{.kind = Derivation::Kind::SizeOf,
                                 .value = transfer.bytes.value,
                                 .name = index.textOf(product->getSourceRange()),
                                 .isOfNumber = true});
    if (isFill) {
      const clang::Expr *written = call.arguments[1].expr->IgnoreParenImpCasts();
      const Value fill = argument(call, 1);
      transfer.fill = fill.is(Kind::Real) && fill.number.is(0) ? fill.number : fill.asInteger();
      transfer.isFillReal = !written->isValueDependent() &&
                            written->getType()->isRealFloatingType() &&
                            written->isEvaluatable(context);
    } else {
      transfer.direction = form.direction.value_or(directionOf(argument(call, 3)));
    }
  }
  if (!isLinear)
    for (const Call::Operand &operand : call.arguments)
      recorder.addUse(HostUse::Kind::Lend, operand.value, call.expr);
  else if (!isFill)
    recorder.custody.noteCopied(argument(call, 1));
  const Value destination = recorder.custody.resolved(argument(call, 0));
  memory.forget(destination, originOf(call));
  if (call.arguments.empty())
    return;
  // A count that a kernel worked out is as free as the data that it was counted in.
  if (const clang::QualType type = writtenPointee(call.arguments.front());
      !isFill && destination.is(Kind::Address) && !destination.location->isElement() &&
      isInteger(type)) {
    Symbol count = *memory.fromData(type, originOf(call)).number.symbol();
    if (form.symbol == 1U)
      count.typical = initialValueOf(context, variableAt(call, 1));
    output(call, 0, Value::integer(makeSymbol(std::move(count))));
  }

  if (!isLinear && (isFill || form.source > 0)) {
    transfer.destination = transferEnd(call, 0);
    transfer.source = isFill ? Transfer::End{} : transferEnd(call, form.source);
  }
  const Transfer *stated = form.hasRows  ? byRows(call, transfer)
                           : form.symbol ? withSymbol(call, *form.symbol)
                                         : nullptr;
  HostEvent &event = recorder.addEvent(isFill ? kindOfFill(transfer.destination, form.isAsync)
                                              : kindOfCopy(transfer, form.isAsync),
                                       call.expr);
  event.stream = stream;
  if (form.isAsync && event.kind == Event::BlockingCopy)
    event.callee = call.name;
  event.transfer = isLinear ? Arena::keep(transfer) : nullptr;
  event.stated = isLinear ? event.transfer : stated;
  if (event.stated)
    event.condition = recorder.conditionHere();
}

} // namespace dcu
