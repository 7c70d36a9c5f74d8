#include "analysis/frontend/evaluate/models/RuntimeCalls.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "clang/AST/Attr.h"

namespace dcu {
namespace {

using Kind = Value::Kind;
using Direction = Transfer::Direction;
using Event = HostEvent::Kind;

constexpr int64_t NonBlockingFlag = 1;

Expr deviceProperty(llvm::StringRef name, int64_t typical) {
  return makeSymbol({.kind = Symbol::Kind::DeviceProperty,
                     .name = name.str(),
                     .range = {1, LargestInput},
                     .typical = typical});
}

/// The attributes that a property holds one of for each axis.
std::vector<std::string> attributesBehind(llvm::StringRef property) {
  if (property != "maxGridSize" && property != "maxThreadsDim")
    return {};
  const std::string stem =
      property == "maxGridSize" ? "hipDeviceAttributeMaxGridDim" : "hipDeviceAttributeMaxBlockDim";
  return {stem + "X", stem + "Y", stem + "Z"};
}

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

Direction directionOf(const Value &kind) {
  const int64_t number = kind.asInteger().constant().value_or(-1);
  return number >= 0 && number < static_cast<int64_t>(Direction::Default)
             ? static_cast<Direction>(number)
             : Direction::Default;
}

/// The name of the call's own pointer, if its size is `sizeof` that; else empty.
llvm::StringRef pointerMeasuredBy(const Call &call) {
  const auto *size =
      llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(call.arguments[2].expr->IgnoreParenCasts());
  if (!size || size->isArgumentType() || !size->getTypeOfArgument()->isPointerType())
    return {};
  const auto variableOf = [](const clang::Expr *expr) -> const clang::ValueDecl * {
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(expr->IgnoreParenCasts()))
      return name->getDecl();
    const auto *member = llvm::dyn_cast<clang::MemberExpr>(expr->IgnoreParenCasts());
    return member ? member->getMemberDecl() : nullptr;
  };
  const clang::ValueDecl *measured = variableOf(size->getArgumentExpr());
  return measured && (measured == variableOf(call.arguments[0].expr) ||
                      measured == variableOf(call.arguments[1].expr))
             ? nameOf(*measured)
             : "";
}

} // namespace

struct RuntimeCalls::TransferForm {
  bool isFill = false;
  bool isAsync = false;
  /// Its first arguments are where to, where from or what, and how many bytes.
  bool isLinear = false;
  /// The direction that its name gives.
  std::optional<Direction> direction;
  /// Where the source is among the arguments of a copy that is not linear; 0 if it has no pointer.
  unsigned source = 0;
  /// It has a pitch after each pointer, and a width and a height.
  bool hasRows = false;
  /// Which of its first two arguments is a variable on the device.
  std::optional<unsigned> symbol;
};

bool RuntimeCalls::call(const Call &call, llvm::StringRef name) {
  static const NameTable<void (RuntimeCalls::*)(const Call &)> Models{
      {"Malloc{,Async,FromPoolAsync}", &RuntimeCalls::allocateMemory<Buffer::Kind::Device>},
      {"MallocManaged ExtMallocWithFlags", &RuntimeCalls::allocateMemory<Buffer::Kind::Managed>},
      {"HostMalloc MallocHost HostAlloc ExtHostAlloc MemAllocHost",
       &RuntimeCalls::allocateMemory<Buffer::Kind::Pinned>},
      {"Malloc3D", &RuntimeCalls::allocateVolume},
      {"MallocPitch", &RuntimeCalls::allocatePitched},
      {"Malloc{,3D,Mipmapped}Array GraphInstantiate{,WithFlags}", &RuntimeCalls::createObject},
      {"Create{Texture,Surface}Object", &RuntimeCalls::createView},
      {"Free{,Mipmapped}Array", &RuntimeCalls::releaseArray},
      {"HostRegister", &RuntimeCalls::registerHostMemory},
      {"HostUnregister", &RuntimeCalls::unregisterHostMemory},
      {"SetDevice", &RuntimeCalls::setDevice},
      {"Free HostFree FreeHost", &RuntimeCalls::release},
      {"FreeAsync", &RuntimeCalls::releaseInOrder},
      {"StreamDestroy", &RuntimeCalls::destroyStream},
      {"{Event,GraphExec}Destroy Destroy{Texture,Surface}Object", &RuntimeCalls::destroy},
      {"StreamCreate{,WithFlags,WithPriority}", &RuntimeCalls::createStream},
      {"EventCreate{,WithFlags}", &RuntimeCalls::createEvent},
      {"GetDeviceProperties{,_v2,R0600}", &RuntimeCalls::getProperties},
      {"DeviceGetAttribute", &RuntimeCalls::getAttribute},
      {"OccupancyMaxPotentialBlockSize{,VariableSMem}{,WithFlags}", &RuntimeCalls::getBlockSize},
      {"OccupancyMaxActiveBlocksPerMultiprocessor{,WithFlags}", &RuntimeCalls::getActiveBlocks}};
  // A query is there to be polled until the work has ended.
  static const NameTable<Event> Orderings{
      {"{Device,Thread}Synchronize DeviceReset", Event::WaitForDevice},
      {"Stream{Synchronize,Query}", Event::WaitForStream},
      {"Event{Synchronize,Query}", Event::WaitForEvent},
      {"EventRecord{,WithFlags}", Event::RecordEvent},
      {"StreamWaitEvent", Event::StreamWaitsForEvent},
      {"StreamBeginCapture{,ToGraph}", Event::BeginCapture},
      {"StreamEndCapture", Event::EndCapture},
      {"EventElapsedTime", Event::ElapsedTime},
      {"GraphLaunch", Event::Launch},
      {"{Get,PeekAt}LastError", Event::CheckError}};
  static const NameTable<TransferForm> Transfers{
      {"Memcpy{,WithStream}", {.isLinear = true}},
      {"MemcpyAsync", {.isAsync = true, .isLinear = true}},
      {"MemcpyHtoD", {.isLinear = true, .direction = Direction::HostToDevice}},
      {"MemcpyDtoH", {.isLinear = true, .direction = Direction::DeviceToHost}},
      {"MemcpyDtoD", {.isLinear = true, .direction = Direction::DeviceToDevice}},
      {"MemcpyHtoDAsync",
       {.isAsync = true, .isLinear = true, .direction = Direction::HostToDevice}},
      {"MemcpyDtoHAsync",
       {.isAsync = true, .isLinear = true, .direction = Direction::DeviceToHost}},
      {"MemcpyDtoDAsync",
       {.isAsync = true, .isLinear = true, .direction = Direction::DeviceToDevice}},
      {"MemcpyPeer", {.source = 2}},
      {"MemcpyPeerAsync", {.isAsync = true, .source = 2}},
      {"Memcpy2D", {.source = 2, .hasRows = true}},
      {"Memcpy2DAsync", {.isAsync = true, .source = 2, .hasRows = true}},
      {"MemcpyToSymbol", {.symbol = 0}},
      {"MemcpyToSymbolAsync", {.isAsync = true, .symbol = 0}},
      {"MemcpyFromSymbol", {.symbol = 1}},
      {"MemcpyFromSymbolAsync", {.isAsync = true, .symbol = 1}},
      {"Memcpy{,2D}{To,From,ArrayTo}Array Memcpy{3D,Param2D,3DPeer}", {}},
      {"Memcpy{,2D}{To,From}ArrayAsync Memcpy{3D,Param2D,3DPeer}Async", {.isAsync = true}},
      {"Memset", {.isFill = true, .isLinear = true}},
      {"MemsetAsync", {.isFill = true, .isAsync = true, .isLinear = true}},
      {"Memset{2D,3D,D8,D16,D32}", {.isFill = true}},
      {"Memset{2D,3D,D8,D16,D32}Async", {.isFill = true, .isAsync = true}}};
  if (const auto *model = Models.find(name))
    (this->**model)(call);
  else if (const Event *kind = Orderings.find(name))
    order(call, *kind);
  else if (const TransferForm *form = Transfers.find(name))
    transfer(call, *form);
  else
    return false;
  return true;
}

Value RuntimeCalls::statusOf(const Call &call, llvm::StringRef name) {
  // On NVIDIA this tells whether the device has the shared memory that is asked for. HIP agrees
  // to any amount, and does nothing.
  if (name == "FuncSetAttribute" && machine.target.vendor == Target::Vendor::Nvidia)
    return Value::integer(
        makeSymbol({.kind = Symbol::Kind::DeviceProperty, .range = {0, 1}, .typical = 0}));
  const clang::QualType type = call.expr->getType();
  const bool returnsStatus = type->isEnumeralType() || type->isDependentType();
  return returnsStatus && !isOneOf(name, {"StreamQuery", "EventQuery"}) ? Value::integer(0)
                                                                        : unknownResult(call);
}

template <Buffer::Kind Kind> void RuntimeCalls::allocateMemory(const Call &call) {
  allocate(call, Kind, argument(call, 1));
}

void RuntimeCalls::allocatePitched(const Call &call) {
  // No runtime aligns rows to less.
  constexpr int64_t Alignment = 64;
  const Expr width = argument(call, 2).asInteger();
  const Expr pitch = maximum(makeUnknown(originOf(call), {width}, {0, LargestInput}),
                             (width + Alignment - 1) / Alignment) *
                     Alignment;
  allocate(call, Buffer::Kind::Device, Value::integer(pitch * argument(call, 3).asInteger()));
  output(call, 1, Value::integer(pitch));
}

void RuntimeCalls::allocateVolume(const Call &call) {
  const Value whole = argument(call, 0);
  const clang::QualType type =
      call.arguments.empty() ? clang::QualType() : writtenPointee(call.arguments.front());
  const clang::RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl();
  if (!record || record->field_empty() || !whole.location)
    return memory.forget(whole, originOf(call));
  const Value pointer =
      allocated(call, {.kind = Buffer::Kind::Device,
                       .name = whole.location->name.str(),
                       .site = machine.siteOf(call.expr->getSourceRange(), call.name)});
  output(call, 0,
         Value::record({.members = {{Key{*record->field_begin()}, pointer}},
                        .supply = Scratch::keep(Supply::unknown(originOf(call)))}));
}

void RuntimeCalls::createObject(const Call &call) { allocate(call, Buffer::Kind::Unseen, {}); }

void RuntimeCalls::createView(const Call &call) {
  // The runtime tells what a texture was made from, so that can be released by way of it.
  const Value resource = argument(call, 1);
  if (const Buffer *view = allocate(call, Buffer::Kind::Unseen, {}); view && resource.location)
    recorder.custody.noteHeld(state.read(context, *resource.location, {}), *view);
}

void RuntimeCalls::releaseArray(const Call &call) {
  recorder.addEvent(Event::Opaque, call.expr);
  destroy(call);
}

void RuntimeCalls::registerHostMemory(const Call &call) {
  const Value pointer = argument(call, 0);
  recorder.addEvent(Event::Register, call.expr).buffer = pointer.buffer;
  if (!pointer.pointsIntoBuffer())
    return;
  const_cast<Buffer *>(pointer.buffer)->kind = Buffer::Kind::Pinned;
  recorder.custody.noteMade(*pointer.buffer);
}

void RuntimeCalls::unregisterHostMemory(const Call &call) { noteRelease(call, Event::Unregister); }

void RuntimeCalls::setDevice(const Call &call) {
  // Where only some paths choose, no event can be said to be on another device.
  recorder.device = state.path.is(1) ? argument(call, 0).asInteger() : Expr();
}

void RuntimeCalls::release(const Call &call) { noteRelease(call, Event::Free); }

void RuntimeCalls::releaseInOrder(const Call &call) { noteRelease(call, Event::FreeInOrder); }

void RuntimeCalls::createStream(const Call &call) {
  const bool blocks = !argument(call, 1).asInteger().is(NonBlockingFlag);
  allocate(call, blocks ? Buffer::Kind::Stream : Buffer::Kind::NonBlockingStream, {});
}

void RuntimeCalls::destroyStream(const Call &call) {
  order(call, Event::WaitForStream);
  destroy(call);
}

void RuntimeCalls::destroy(const Call &call) { noteRelease(call, Event::Destroy); }

void RuntimeCalls::createEvent(const Call &call) { allocate(call, Buffer::Kind::Event, {}); }

void RuntimeCalls::order(const Call &call, Event kind) {
  const Handle first = handleOf(argument(call, 0));
  const Handle second = handleOf(argument(call, 1));
  const Handle third = handleOf(argument(call, 2));
  HostEvent &event = recorder.addEvent(kind, call.expr);
  event.stream = kind == Event::RecordEvent || kind == Event::Launch ? second : first;
  event.event = kind == Event::StreamWaitsForEvent || kind == Event::ElapsedTime ? second : first;
  event.endEvent = third;
  if (kind == Event::WaitForDevice)
    event.callee = call.name;
  if (kind == Event::ElapsedTime)
    memory.forget(argument(call, 0), originOf(call));
}

Transfer::End RuntimeCalls::transferEnd(const Call &call, size_t position) {
  Value pointer = recorder.custody.resolved(argument(call, position));
  if (pointer.is(Kind::Address))
    pointer = pointerTo(*pointer.location);
  const clang::QualType element = writtenPointee(call.arguments[position]);
  const bool isTyped = !element.isNull() && !element->isVoidType();
  Transfer::End end{.elementBytes = isTyped ? sizeOf(context, element).value_or(0) : 0,
                    .holdsNumbers = isNumber(element)};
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

const Transfer *RuntimeCalls::withSymbol(const Call &call, unsigned position) {
  const auto *name =
      call.arguments.size() < 3
          ? nullptr
          : llvm::dyn_cast<clang::DeclRefExpr>(call.arguments[position].expr->IgnoreParenCasts());
  const auto *variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  const bool isOnDevice = variable && (variable->hasAttr<clang::CUDAConstantAttr>() ||
                                       variable->hasAttr<clang::CUDADeviceAttr>());
  const std::optional<int64_t> bytes =
      isOnDevice && !variable->isInvalidDecl() && !variable->getType()->isDependentType()
          ? sizeOf(context, variable->getType())
          : std::nullopt;
  if (!bytes)
    return nullptr;
  const Transfer::End symbol{
      Arena::keep(Buffer{Buffer::Kind::DeviceVariable, nameOf(*variable).str(), *bytes, 0,
                         Arena::keep(Site{index.placeOf(variable->getLocation())})}),
      call.arguments.size() > 3 ? argument(call, 3).asInteger() : Expr(0)};
  const Transfer::End other = transferEnd(call, 1 - position);
  return Arena::keep(Transfer{position == 0 ? symbol : other, position == 0 ? other : symbol,
                              quantityOf(argument(call, 2))});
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
    const Value bytes = argument(call, 2);
    transfer.bytes = {bytes.asInteger(), bytes.derivation};
    if (const llvm::StringRef pointer = pointerMeasuredBy(call); !pointer.empty())
      transfer.bytes.derivation = Arena::keep(Derivation{
          .kind = Derivation::Kind::SizeOf, .value = transfer.bytes.value, .name = pointer});
    if (!isFill)
      transfer.direction = form.direction.value_or(directionOf(argument(call, 3)));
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
      isInteger(type))
    output(call, 0, memory.fromData(type, originOf(call)));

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

Value RuntimeCalls::property(llvm::StringRef name) {
  // With a value that is typical of the devices in use, for witnesses.
  static const NameTable<int64_t> Sizes{
      {"multiProcessorCount hipDeviceAttributeMultiprocessorCount cudaDevAttrMultiProcessorCount",
       64},
      {"{max,hipDeviceAttributeMax,cudaDevAttrMax}ThreadsPerMultiProcessor", 2048},
      {"maxThreadsPerBlock "
       "{hipDeviceAttribute,cudaDevAttr}Max{ThreadsPerBlock,BlockDimX,BlockDimY,BlockDimZ}",
       1024},
      {"sharedMemPer{Block,BlockOptin,Multiprocessor} maxTexture1D{,Linear} "
       "max{SharedMemory,Blocks}PerMultiProcessor "
       "{hipDeviceAttribute,cudaDevAttr}{AsyncEngineCount,L2CacheSize,MaxRegistersPerBlock} "
       "{hipDeviceAttribute,cudaDevAttr}Max{GridDimX,GridDimY,GridDimZ} "
       "{hipDeviceAttribute,cudaDevAttr}MaxSharedMemoryPer{Block,BlockOptin,Multiprocessor} "
       "{hipDeviceAttribute,cudaDevAttr}MaxBlocksPerMulti{p,P}rocessor",
       65536}};
  if (isOneOf(name, {"warpSize", "hipDeviceAttributeWarpSize", "cudaDevAttrWarpSize"})) {
    hasAskedForWaveSize = true;
    return Value::integer(int64_t{machine.target.wavefront});
  }
  Value &known = deviceProperties[name];
  if (const int64_t *typical = Sizes.find(name); typical && known.is(Kind::Undefined))
    known = Value::integer(deviceProperty(name, *typical));
  return known;
}

void RuntimeCalls::getProperties(const Call &call) {
  if (!call.arguments.empty())
    output(call, 0, propertiesAs(writtenPointee(call.arguments.front()), call));
}

Value RuntimeCalls::propertiesAs(clang::QualType type, const Call &call) {
  Aggregate properties{.supply = Scratch::keep(Supply::unknown(originOf(call)))};
  if (const clang::RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl())
    for (const clang::FieldDecl *field : record->fields()) {
      if (const Value size = property(nameOf(*field)); size.is(Kind::Integer))
        properties.members.set(Key{field}, size);
      Aggregate axes;
      for (const std::string &name : attributesBehind(nameOf(*field)))
        axes.members.set(Key{nullptr, static_cast<int64_t>(axes.members.size())}, property(name));
      if (!axes.members.empty())
        properties.members.set(Key{field}, Value::record(axes));
    }
  return Value::record(properties);
}

void RuntimeCalls::getAttribute(const Call &call) {
  const auto *attribute =
      call.arguments.size() < 2
          ? nullptr
          : llvm::dyn_cast<clang::DeclRefExpr>(call.arguments[1].expr->IgnoreParenImpCasts());
  const Value size = attribute ? property(nameOf(*attribute->getDecl())) : Value{};
  output(call, 0, size.is(Kind::Integer) ? size : Value::integer(makeUnknown(originOf(call))));
}

void RuntimeCalls::getBlockSize(const Call &call) {
  output(call, 0, Value::integer(deviceProperty({}, 128)));
  // HIP starts from the device's largest block, whatever the kernel was compiled for.
  const int64_t limit = argument(call, 4).asInteger().constant().value_or(0);
  const int64_t largest = machine.target.maxThreadsPerBlock;
  output(call, 1,
         Value::integer(deviceProperty({}, limit > 0 ? std::min(limit, largest) : largest)));
}

void RuntimeCalls::getActiveBlocks(const Call &call) {
  output(call, 0, Value::integer(deviceProperty({}, 4)));
}

} // namespace dcu
