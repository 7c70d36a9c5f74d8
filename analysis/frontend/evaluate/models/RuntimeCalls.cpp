#include "analysis/frontend/evaluate/models/RuntimeCalls.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"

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

Expr pitchFor(Expr width) {
  // No runtime aligns rows to less.
  constexpr int64_t Alignment = 64;
  // A witness leaves a row as much room as the usual alignment, of 512, ever does.
  const Expr spare = makeSymbol({.kind = Symbol::Kind::DeviceProperty,
                                 .range = {0, LargestInput},
                                 .typical = 512 / Alignment - 1});
  return ((width + Alignment - 1) / Alignment + spare) * Alignment;
}

/// The attributes that a property holds one of for each axis.
std::vector<std::string> attributesBehind(llvm::StringRef property) {
  if (property != "maxGridSize" && property != "maxThreadsDim")
    return {};
  const std::string stem =
      property == "maxGridSize" ? "hipDeviceAttributeMaxGridDim" : "hipDeviceAttributeMaxBlockDim";
  return {stem + "X", stem + "Y", stem + "Z"};
}

} // namespace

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
      {"HostGetDevicePointer", &RuntimeCalls::mapHostMemory},
      {"GetSymbolAddress", &RuntimeCalls::getSymbolAddress},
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
  const Expr pitch = pitchFor(argument(call, 2).asInteger());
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
  Buffer buffer{.kind = Buffer::Kind::Device,
                .name = whole.location->name.str(),
                .site = machine.siteOf(call.expr->getSourceRange(), call.name)};
  const Value width = fieldNamed(argument(call, 1), "width");
  const Value height = fieldNamed(argument(call, 1), "height");
  const Value depth = fieldNamed(argument(call, 1), "depth");
  llvm::SmallVector<Value, 4> fields(1);
  if (width.is(Kind::Integer) && height.is(Kind::Integer) && depth.is(Kind::Integer)) {
    const Expr pitch = pitchFor(width.number);
    buffer.bytes = pitch * height.number * depth.number;
    fields.append({Value::integer(pitch), width, height});
  }
  fields.front() = allocated(call, std::move(buffer));
  Aggregate volume{.supply = Scratch::keep(Supply::unknown(originOf(call)))};
  for (const auto [field, value] : llvm::zip(record->fields(), fields))
    volume.members.set(Key{field}, value);
  output(call, 0, Value::record(volume));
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

void RuntimeCalls::mapHostMemory(const Call &call) {
  if (const Value host = argument(call, 1);
      host.pointsIntoBuffer() && host.buffer->kind == Buffer::Kind::Pinned)
    return output(call, 0, host);
  recorder.addUse(HostUse::Kind::Lend, argument(call, 1), call.expr);
  memory.forget(argument(call, 0), originOf(call));
}

void RuntimeCalls::getSymbolAddress(const Call &call) {
  const Buffer *symbol = symbolAt(call, 1);
  if (!symbol)
    return memory.forget(argument(call, 0), originOf(call));
  // To the kernel that is given it, it is no array of its own.
  Buffer given = *symbol;
  given.kind = Buffer::Kind::Unseen;
  output(call, 0, Value::pointer(Arena::keep(std::move(given))));
}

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
