// The HIP and CUDA runtimes, by the part of a function's name that they share. Calls succeed.

#include "analysis/frontend/evaluate/HostEvaluator.h"

#include "llvm/ADT/StringSwitch.h"

namespace dcu {
namespace {

using Kind = Value::Kind;
using Direction = Transfer::Direction;
using Event = HostEvent::Kind;

constexpr int64_t NonBlockingFlag = 1;

/// The type that a pointer argument points to as the user wrote it, before casts to `void`.
clang::QualType writtenPointee(const Call::Operand &operand) {
  return elementTypeOf(operand.expr->IgnoreParenCasts()->getType());
}

/// Whether a count was 64 bits wide before it was scaled to bytes.
bool isCountedIn64Bits(const Derivation *bytes) {
  const auto isScale = [](const Derivation &step) { return step.kind == Derivation::Kind::SizeOf; };
  return anyStep(bytes, [&](const Derivation &step) {
    if (step.value.symbol())
      return step.value.has(trait::Input) && step.value.range().high > LargestInput;
    return step.kind == Derivation::Kind::Multiply && step.isWide && !anyStep(&step, isScale);
  });
}

std::optional<Direction> directionNamed(llvm::StringRef suffix) {
  return llvm::StringSwitch<std::optional<Direction>>(suffix)
      .Case("HtoD", Direction::HostToDevice)
      .Case("DtoH", Direction::DeviceToHost)
      .Case("DtoD", Direction::DeviceToDevice)
      .Default(std::nullopt);
}

/// A value that is typical of the devices in use, for witnesses.
int64_t typicalProperty(llvm::StringRef name) {
  if (name.contains_insensitive("multiProcessorCount"))
    return 64;
  if (name.contains_insensitive("threadsPerMultiProcessor"))
    return 2048;
  if (name.contains_insensitive("threads") || name.contains_insensitive("blockDim"))
    return 1024;
  return name.contains_insensitive("major") ? 9 : 65536;
}

Expr deviceProperty(llvm::StringRef name, int64_t typical) {
  return makeSymbol({.kind = Symbol::Kind::DeviceProperty,
                     .name = name.str(),
                     .range = {1, LargestInput},
                     .typical = typical});
}

} // namespace

Value HostEvaluator::argument(const Call &call, size_t position) {
  return position < call.arguments.size() ? valueOf(call.arguments[position]) : Value{};
}

void HostEvaluator::output(const Call &call, size_t position, const Value &value) {
  if (position < call.arguments.size())
    store(argument(call, position), value, {}, *call.arguments[position].expr);
}

Handle HostEvaluator::handleOf(const Value &value) const {
  if (value.is(Kind::Undefined) || (value.is(Kind::Integer) && value.number.is(0)))
    return {};
  return {value.buffer, value.is(Kind::Pointer) && !(value.buffer && value.buffer->isEither)};
}

Value HostEvaluator::callRuntime(const Call &call, llvm::StringRef name) {
  const bool isModelled = callAllocation(call, name) || callTransfer(call, name) ||
                          callOrdering(call, name) || callDeviceQuery(call, name) ||
                          callLaunch(call, name);
  if (!isModelled) {
    for (const Call::Operand &operand : call.arguments)
      if (operand.isWritable && operand.value.is(Kind::Address))
        forget(operand.value);
    // A resource that is unmapped goes to a graphics library, which may wait for the work on it.
    if (name.contains("Sync") || name.contains("Free") || name.contains("Reset") ||
        name.contains("Launch") || name.contains("Wait") || name.contains("Callback") ||
        name.contains("Unmap"))
      addEvent(Event::Opaque, call.expr);
  }
  const clang::QualType type = call.expr->getType();
  // A program learns from this whether the device has the shared memory that it asks for.
  if (name == "FuncSetAttribute")
    return Value::integer(
        makeSymbol({.kind = Symbol::Kind::DeviceProperty, .range = {0, 1}, .typical = 0}));
  const bool returnsStatus = type->isEnumeralType() || type->isDependentType();
  return returnsStatus && !name.ends_with("Query") ? Value::integer(0) : unknownOf(type);
}

void HostEvaluator::allocate(const Call &call, Buffer::Kind kind, const Value &bytes) {
  if (call.arguments.empty())
    return;
  Buffer buffer{.kind = kind, .site = siteOf(call.expr->getSourceRange())};
  if (!bytes.is(Kind::Undefined)) {
    buffer.bytes = bytes.asInteger();
    buffer.sizedIn64Bits = isCountedIn64Bits(bytes.derivation);
  }
  const clang::QualType element = elementTypeOf(writtenPointee(call.arguments.front()));
  if (!element.isNull() && !element->isVoidType())
    buffer.elementBytes = sizeOf(context, element).value_or(0);
  output(call, 0, Value::pointer(Arena::keep(std::move(buffer))));
}

bool HostEvaluator::callAllocation(const Call &call, llvm::StringRef name) {
  using Memory = Buffer::Kind;
  const std::optional<Memory> kind =
      llvm::StringSwitch<std::optional<Memory>>(name)
          .Cases({"Malloc", "MallocAsync", "MallocFromPoolAsync"}, Memory::Device)
          .Cases({"MallocManaged", "ExtMallocWithFlags"}, Memory::Managed)
          .Cases({"HostMalloc", "MallocHost", "HostAlloc"}, Memory::Pinned)
          .Default(std::nullopt);
  if (kind) {
    allocate(call, *kind, argument(call, 1));
  } else if (name == "MallocPitch") {
    const Expr pitch = makeUnknown({argument(call, 2).number}, {0, LargestInput});
    allocate(call, Memory::Device, Value::integer(pitch * argument(call, 3).asInteger()));
    output(call, 1, Value::integer(pitch));
  } else if (name == "HostRegister") {
    timeline.registersHostMemory = true;
    if (const Value pointer = argument(call, 0); pointer.pointsIntoBuffer())
      const_cast<Buffer *>(pointer.buffer)->kind = Memory::Pinned;
  } else if (name == "Free" || name == "HostFree" || name == "FreeHost") {
    if (!argument(call, 0).isNull())
      addEvent(Event::WaitForDevice, call.expr).isIncidental = true;
  } else {
    return name == "FreeAsync";
  }
  return true;
}

Transfer::End HostEvaluator::transferEnd(const Call &call, size_t position) {
  Value pointer = argument(call, position);
  if (pointer.is(Kind::Address))
    pointer = pointerTo(*pointer.location);
  if (!pointer.pointsIntoBuffer())
    return {};
  const clang::QualType element = writtenPointee(call.arguments[position]);
  const bool isTyped = !element.isNull() && !element->isVoidType();
  return {pointer.buffer, pointer.number, isTyped ? sizeOf(context, element).value_or(0) : 0};
}

bool HostEvaluator::callTransfer(const Call &call, llvm::StringRef name) {
  const bool isFill = name.consume_front("Memset");
  if (!isFill && !name.consume_front("Memcpy"))
    return false;
  const bool isAsync = name.consume_back("Async");
  const bool hasStream = isAsync || name.consume_back("WithStream");
  const bool streamIsLast = hasStream && !call.arguments.empty() &&
                            call.arguments.size() > (name.empty() && !isFill ? 4U : 3U);
  const Handle stream = streamIsLast ? handleOf(valueOf(call.arguments.back())) : Handle{};

  Transfer transfer{siteOf(call.expr->getSourceRange()), conditionHere()};
  const std::optional<Direction> fixed = directionNamed(name);
  if ((name.empty() || fixed) && call.arguments.size() >= 3) {
    transfer.destination = transferEnd(call, 0);
    transfer.source = isFill ? Transfer::End{} : transferEnd(call, 1);
    const Value bytes = argument(call, 2);
    transfer.bytes = {bytes.asInteger(), bytes.derivation};
    const int64_t kind = argument(call, 3).asInteger().constant().value_or(-1);
    if (!isFill && kind >= 0 && kind < static_cast<int64_t>(Direction::Default))
      transfer.direction = static_cast<Direction>(kind);
    transfer.direction = fixed.value_or(transfer.direction);
    timeline.transfers.push_back(transfer);
  }
  const Value destination = argument(call, 0);
  forget(destination);
  if (isFill)
    return true;
  // A count that a kernel worked out is as free as the data that it was counted in.
  if (const clang::QualType type = writtenPointee(call.arguments.front());
      destination.is(Kind::Address) && !destination.location->isElement() && isInteger(type))
    output(call, 0, fromData(type, {}));

  const auto is = [](const Transfer::End &end, Buffer::Kind kind) {
    return end.buffer && end.buffer->kind == kind;
  };
  const bool staysOnDevice =
      transfer.direction == Direction::DeviceToDevice ||
      (is(transfer.source, Buffer::Kind::Device) && is(transfer.destination, Buffer::Kind::Device));
  const bool isPinned =
      is(transfer.source, Buffer::Kind::Pinned) || is(transfer.destination, Buffer::Kind::Pinned);
  const bool returnsAtOnce = staysOnDevice || (isAsync && isPinned);
  HostEvent &event = addEvent(returnsAtOnce ? Event::AsyncCopy : Event::WaitForStream, call.expr);
  event.stream = stream;
  event.isIncidental = true;
  return true;
}

bool HostEvaluator::callOrdering(const Call &call, llvm::StringRef name) {
  if (name.starts_with("StreamCreate") || name.starts_with("EventCreate")) {
    Buffer::Kind kind = name.starts_with("Event") ? Buffer::Kind::Event : Buffer::Kind::Stream;
    if (kind == Buffer::Kind::Stream && argument(call, 1).asInteger().is(NonBlockingFlag))
      kind = Buffer::Kind::NonBlockingStream;
    allocate(call, kind, {});
    return true;
  }
  // A query is there to be polled until the work has ended.
  const std::optional<Event> kind =
      llvm::StringSwitch<std::optional<Event>>(name)
          .Cases({"DeviceSynchronize", "ThreadSynchronize", "DeviceReset"}, Event::WaitForDevice)
          .Cases({"StreamSynchronize", "StreamQuery", "StreamDestroy"}, Event::WaitForStream)
          .Cases({"EventSynchronize", "EventQuery"}, Event::WaitForEvent)
          .Cases({"EventRecord", "EventRecordWithFlags"}, Event::RecordEvent)
          .Case("StreamWaitEvent", Event::StreamWaitsForEvent)
          .Case("StreamBeginCapture", Event::BeginCapture)
          .Case("StreamEndCapture", Event::EndCapture)
          .Case("EventElapsedTime", Event::ElapsedTime)
          .Case("GraphLaunch", Event::Launch)
          .Cases({"GetLastError", "PeekAtLastError"}, Event::CheckError)
          .Default(std::nullopt);
  if (!kind)
    return false;
  const Handle first = handleOf(argument(call, 0));
  const Handle second = handleOf(argument(call, 1));
  const Handle third = handleOf(argument(call, 2));
  HostEvent &event = addEvent(*kind, call.expr);
  event.stream = kind == Event::RecordEvent || kind == Event::Launch ? second : first;
  event.event = kind == Event::StreamWaitsForEvent || kind == Event::ElapsedTime ? second : first;
  event.endEvent = third;
  if (kind == Event::ElapsedTime)
    forget(argument(call, 0));
  return true;
}

bool HostEvaluator::callDeviceQuery(const Call &call, llvm::StringRef name) {
  const auto property = [&](llvm::StringRef field) {
    hasAskedForWaveSize |= field.contains_insensitive("warpSize");
    Value &known = deviceProperties[field];
    if (known.is(Kind::Undefined))
      known = Value::integer(field.contains_insensitive("warpSize")
                                 ? Expr(int64_t{target.wavefront})
                                 : deviceProperty(field, typicalProperty(field)));
    return known;
  };
  if (call.arguments.size() < 2)
    return false;
  if (name.starts_with("GetDeviceProperties")) {
    const clang::QualType type = writtenPointee(call.arguments.front());
    Aggregate properties{.origin = Arena::keep(Origin{})};
    if (const clang::RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl())
      for (const clang::FieldDecl *field : record->fields())
        if (const llvm::StringRef fieldName = nameOf(*field);
            isInteger(field->getType()) &&
            (fieldName.starts_with("max") || fieldName.starts_with("shared") ||
             fieldName == "multiProcessorCount" || fieldName == "warpSize"))
          properties.members.emplace_back(Key{field}, property(fieldName));
    output(call, 0, Value::record(std::move(properties)));
  } else if (name == "DeviceGetAttribute") {
    const auto *attribute =
        llvm::dyn_cast<clang::DeclRefExpr>(call.arguments[1].expr->IgnoreParenImpCasts());
    const llvm::StringRef which = attribute ? nameOf(*attribute->getDecl()) : "";
    const bool isSize = which.contains("Max") || which.contains("Count") || which.contains("Size");
    output(call, 0, isSize ? property(which) : Value::integer(makeUnknown()));
  } else if (name.starts_with("OccupancyMaxPotentialBlockSize")) {
    output(call, 0, Value::integer(deviceProperty({}, 128)));
    output(call, 1, Value::integer(deviceProperty({}, 256)));
  } else if (name.starts_with("OccupancyMaxActiveBlocks")) {
    output(call, 0, Value::integer(deviceProperty({}, 4)));
  } else {
    return false;
  }
  return true;
}

} // namespace dcu
