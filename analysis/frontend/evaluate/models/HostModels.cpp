#include "analysis/frontend/evaluate/models/HostModels.h"

#include "analysis/frontend/evaluate/source/LibraryNames.h"

#include "clang/AST/DeclTemplate.h"

namespace dcu {
namespace {

/// It names a function that is not declared, or has arguments that do not fit.
bool isBrokenCall(const clang::Expr *expr) {
  return llvm::isa_and_present<clang::RecoveryExpr>(expr) && !expr->children().empty() &&
         llvm::isa<clang::UnresolvedLookupExpr>(*expr->child_begin());
}

/// Whether code out of view is given the status of a call of the runtime, and so is there to test
/// it.
bool checksStatus(const Call &call) {
  if (call.self || (call.callee ? call.callee->hasBody() : !isBrokenCall(call.expr)))
    return false;
  const auto isStatus = [](const Call::Operand &operand) {
    const auto *given = llvm::dyn_cast<clang::CallExpr>(operand.expr->IgnoreParenImpCasts());
    const clang::FunctionDecl *callee = given ? given->getDirectCallee() : nullptr;
    return callee && callee->getReturnType()->isEnumeralType() &&
           !runtimeName(nameOf(*callee)).empty();
  };
  return llvm::any_of(call.arguments, isStatus);
}

/// Whether it is an algorithm of Thrust's that runs on the device, and is given no stream.
bool isThrustOnNullStream(const Call &call) {
  static const NameSet Algorithms(
      "thrust::{fill,fill_n,sequence,tabulate,generate,for_each,for_each_n,transform,transform_if} "
      "thrust::{,stable_}sort{,_by_key} thrust::{,transform_}{inclusive,exclusive}_scan{,_by_key} "
      "thrust::{reduce,reduce_by_key,transform_reduce,inner_product,count,count_if} "
      "thrust::{min,max,minmax}_element thrust::{unique,unique_by_key,remove,remove_if,copy_if} "
      "thrust::{gather,scatter,scatter_if,replace,replace_if,reverse,adjacent_difference}");
  if (call.arguments.empty() || !Algorithms.contains(call.qualifiedName))
    return false;
  const clang::Expr *first = call.arguments.front().expr->IgnoreUnlessSpelledInSource();
  const auto *policy = llvm::dyn_cast<clang::DeclRefExpr>(first);
  return className(first->getType()) == "device_ptr" ||
         (policy && policy->getDecl()->getDeclContext()->isNamespace() &&
          isOneOf(nameOf(*policy->getDecl()), {"device", "par"}));
}

bool holdsPointers(clang::QualType container) {
  const auto *record = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      container->getAsCXXRecordDecl());
  return record && record->getTemplateArgs().size() > 0 &&
         record->getTemplateArgs()[0].getKind() == clang::TemplateArgument::Type &&
         record->getTemplateArgs()[0].getAsType()->isPointerType();
}

} // namespace

std::optional<Value> HostModels::call(const Call &call) {
  const bool isUser = call.callee && index.isUser(*call.callee);
  if (const llvm::StringRef name = runtimeName(call.qualifiedName); !name.empty()) {
    recorder.constants.noteCall(call, name, memory);
    if (runtime.call(call, name) || launches.call(call, name))
      return runtime.statusOf(call, name);
    static const NameSet Queries(
        "Func{GetAttribute,GetAttributes,SetAttribute,SetCacheConfig,SetSharedMemConfig} "
        "GetFuncBySymbol KernelNameRef{,ByPtr} "
        "Occupancy{MaxActiveBlocksPerMultiprocessor,MaxPotentialBlockSize}{,WithFlags} "
        "OccupancyMaxPotentialBlockSizeVariableSMem{,WithFlags} "
        "Occupancy{AvailableDynamicSMemPerBlock,MaxActiveClusters,MaxPotentialClusterSize}");
    if (!Queries.contains(name))
      noteKernelsGivenTo(call);
    // The prefix alone does not make the user's own function one of the runtime's.
    if (isUser)
      return callElsewhere(call);
    static const NameSet Hints("MemPrefetchAsync MemAdvise");
    for (const Call::Operand &operand : call.arguments) {
      if (!Hints.contains(name))
        recorder.addUse(HostUse::Kind::Lend, operand.value, call.expr);
      if (operand.isWritable && operand.value.is(Value::Kind::Address))
        memory.forget(operand.value, originOf(call));
    }
    if (mayWait(call) || isLaunchFunction(call.qualifiedName))
      recorder.addEvent(HostEvent::Kind::Opaque, call.expr);
    return runtime.statusOf(call, name);
  }
  static const NameSet Properties("at::{cuda,hip}::get{,Current}DeviceProperties");
  if (Properties.contains(call.qualifiedName))
    return memory.newStatic(runtime.propertiesAs(elementTypeOf(call.expr->getType()), call), {});
  if (const Result result = library.call(call))
    return result;
  if (const Result result = isUser ? std::nullopt : callOnTensors(call))
    return result;
  if (isUser)
    return callElsewhere(call);
  if (call.qualifiedName.starts_with("cub::Device") ||
      call.qualifiedName.starts_with("hipcub::Device"))
    return callDeviceAlgorithm(call);
  if (isThrustOnNullStream(call))
    recorder.addEvent(HostEvent::Kind::LibraryCall, call.expr).callee = call.qualifiedName.str();
  if (containers.copiesFromDevice(call))
    recorder.addEvent(HostEvent::Kind::BlockingCopy, call.expr);
  if (call.self)
    return containers.callMethod(call);
  const Result ofIterators = containers.vectors.callOnIterators(call);
  return ofIterators ? ofIterators : containers.callMaker(call);
}

std::optional<Value> HostModels::construct(const Call &call, clang::QualType type) {
  if (containers.copiesFromDevice(call))
    recorder.addEvent(HostEvent::Kind::BlockingCopy, call.expr);
  if (index.qualifiedNameOf(type) == "std::vector" && call.arguments.size() >= 2 &&
      llvm::all_of(llvm::ArrayRef(call.arguments).take_front(2), [](const Call::Operand &end) {
        return !end.byReference && end.value.pointsIntoBuffer();
      }))
    recorder.addUse(HostUse::Kind::Read, call.arguments.front().value, call.expr);
  const Result object = tensors.construct(call, type);
  if (object)
    return object;
  const Result container = containers.construct(call, type);
  if (container && container->is(Value::Kind::Record) && holdsPointers(type))
    for (const Value &part : llvm::make_second_range(container->aggregate->members))
      if (part.pointsIntoBuffer() && part.buffer->kind == Buffer::Kind::Pageable)
        recorder.custody.noteMade(*part.buffer);
  return container;
}

std::optional<Value> HostModels::builtinValue(const clang::Expr &expr) {
  const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(&expr);
  const clang::ValueDecl *named = reference ? reference->getDecl() : nullptr;
  if (!named || nameOf(*named) != "warpSize" || index.isUser(*named) ||
      !named->getDeclContext()->isFileContext())
    return std::nullopt;
  return runtime.property("warpSize");
}

/// Programs ask for the device's properties once, and keep them in a global or an object.
std::optional<Value> HostModels::valueOfField(const clang::FieldDecl &field) {
  if (!isOneOf(nameOf(*field.getParent()), {"hipDeviceProp_t", "cudaDeviceProp"}) ||
      index.isUser(field) || !index.writersOf(field).empty())
    return std::nullopt;
  const Value property = runtime.property(nameOf(field));
  return property.is(Value::Kind::Integer) ? std::optional(property) : std::nullopt;
}

Value HostModels::callDeviceAlgorithm(const Call &call) {
  bool isOnNullStream = argument(call, 0).pointsIntoBuffer();
  for (const auto [position, operand] : llvm::enumerate(call.arguments)) {
    const clang::QualType type = operand.expr->getType();
    isOnNullStream &=
        !isStream(type) && !type->isDependentType() && className(type) != "CUDAStream";
    // It takes the size of its work space by reference, and may swap a pair of buffers.
    const Value given =
        position == 1 || type->isRecordType() ? operand.value : memory.valueOf(operand);
    recorder.noteLent(given, /*staysOnHost=*/false, *call.expr);
    memory.forget(given, originOf(call));
  }
  if (isOnNullStream)
    recorder.addEvent(HostEvent::Kind::LibraryCall, call.expr).callee = call.name.str();
  recorder.addEvent(HostEvent::Kind::Opaque, call.expr);
  return unknownResult(call);
}

HostModels::Result HostModels::callOnTorchStreams(const Call &call) {
  static const NameSet Current(
      "c10::cuda::getCurrent{CUDAStream,HIPStream,HIPStreamMasqueradingAsCUDA}");
  if (call.qualifiedName == "c10::cuda::getDefaultCUDAStream")
    return Value::pointer(nullptr);
  if (Current.contains(call.qualifiedName)) {
    if (!torchStream)
      torchStream = Arena::keep(Buffer{.name = "at::cuda::getCurrentCUDAStream()"});
    if (llvm::none_of(recorder.timeline.events,
                      [&](const HostEvent &event) { return event.buffer == torchStream; }))
      recorder.addAllocation(*torchStream, nullptr);
    return Value::pointer(torchStream);
  }
  // The wrapper is held as the stream itself.
  if (!call.self || !call.self->value.location ||
      !call.qualifiedName.starts_with("c10::cuda::CUDAStream::") ||
      !call.expr->getType()->isPointerType())
    return std::nullopt;
  const Value stream = state.read(context, *call.self->value.location, {});
  return stream.is(Value::Kind::Pointer) ? stream : Value::opaque(originOf(call));
}

HostModels::Result HostModels::callOnTensors(const Call &call) {
  static const NameSet Blank("at::empty{,_like} at::Tensor::new_empty");
  static const NameSet Elements("at::Tensor::{,mutable_,const_}data_ptr at::Tensor::data");
  static const NameSet OnlyShape(
      "at::Tensor::{numel,dim,ndimension,size,sizes,stride,strides,element_size,get_device,nbytes} "
      "at::Tensor::{scalar_type,dtype,type,device,options,defined,is_cuda,is_contiguous} "
      "at::Tensor::new_{full,ones,zeros} at::{zeros,ones,full,rand}_like");
  if (const Result stream = callOnTorchStreams(call))
    return stream;
  const Result result = tensors.call(call);
  if (Elements.contains(call.qualifiedName) && !result && call.expr->getType()->isPointerType()) {
    // Its shape is not known, but whose it is still is.
    recorder.noteLent(call.self->value, /*staysOnHost=*/false, *call.expr);
    Buffer elements = *freshValue(context, call.expr->getType(), Supply::input()).buffer;
    elements.isTensor = true;
    return Value::pointer(Arena::keep(std::move(elements)));
  }
  if (Blank.contains(call.qualifiedName)) {
    recorder.custody.noteBlank(result.value_or(Value{}));
  } else if (Elements.contains(call.qualifiedName) && result && call.self->value.location) {
    if (recorder.custody.noteElements(state.read(context, *call.self->value.location, {}), *result))
      recorder.addAllocation(*result->buffer, call.expr, "empty");
  } else if (call.qualifiedName.starts_with("at::") && !OnlyShape.contains(call.qualifiedName) &&
             !(call.callee && call.callee->hasBody())) {
    if (call.self)
      recorder.noteLent(call.self->value, /*staysOnHost=*/false, *call.expr);
    for (const Call::Operand &operand : call.arguments)
      recorder.noteLent(operand.value, /*staysOnHost=*/false, *call.expr);
  }
  return result;
}

HostModels::Result HostModels::callElsewhere(const Call &call) {
  noteKernelsGivenTo(call);
  return index.isExternal(*call.callee) && !call.isVirtual() ? Result(otherFiles.call(call))
                                                             : std::nullopt;
}

void HostModels::noteKernelsGivenTo(const Call &call) {
  launches.guessFromWrapper(call);
  llvm::SmallVector<Value, 8> given;
  for (const Call::Operand &operand : call.arguments)
    given.push_back(operand.value.is(Value::Kind::Address)
                        ? state.read(context, *operand.value.location, {})
                        : operand.value);
  while (!given.empty()) {
    const Value value = given.pop_back_val();
    if (value.is(Value::Kind::Record))
      llvm::append_range(given, llvm::make_second_range(value.aggregate->members));
    if (value.is(Value::Kind::Function))
      for (const Callee &callee : *value.callees)
        if (callee.function && isKernel(*callee.function))
          recorder.unfollowed.push_back({callee.function, originOf(call)});
  }
}

bool HostModels::mayWait(const Call &call) {
  static const NameSet Waits(
      // These wait for other threads, and so for their work on the device.
      "std::{,j}thread::join std::{__basic_future,condition_variable}::wait pthread_join wait "
      "std::function::operator() hipCtxSynchronize "
      "{c10,at,torch}::{cuda,hip}::{,CUDAStream::,HIPStream::,CUDAEvent::}synchronize "
      "{c10,at}::{cuda,hip}::{device,stream}_synchronize "
      "{hip,cuda}{ArrayDestroy,LaunchHostFunc,StreamAddCallback} "
      "{hip,cuda}{LaunchKernelExC,LaunchCooperativeKernelMultiDevice,DevicePrimaryCtxReset} "
      "hip{ExtModuleLaunchKernel,ModuleLaunchCooperativeKernel} "
      "hipStreamWaitValue{32,64} {hip,cuda}WaitExternalSemaphoresAsync "
      // A resource that is unmapped goes to a graphics library, which may wait for the work on it.
      "{hip,cuda}{GraphicsUnmapResources,MemUnmap}");
  if (Waits.contains(call.qualifiedName))
    return true;
  if (!runtimeName(call.qualifiedName).empty() && !(call.callee && index.isUser(*call.callee)))
    return false;
  if (!call.callee)
    return true;
  if (index.isUser(*call.callee)) {
    const clang::FunctionDecl *definition = call.callee->getDefinition();
    return !definition || !definition->getBody() || call.callee->isVirtualAsWritten() ||
           index.summaryOf(*definition).usesRuntime || index.summaryOf(*definition).hasOtherEffects;
  }
  const auto isNumber = [](const Call::Operand &operand) {
    return operand.expr->getType()->isArithmeticType();
  };
  return !call.name.empty() && index.isBundled(*call.callee) &&
         !llvm::all_of(call.arguments, isNumber);
}

void HostModels::noteOpaque(const Call &call) {
  // Given the host's own memory, a library works on the host or waits.
  const auto isOnHost = [](const Call::Operand &operand) {
    return operand.value.pointsIntoBuffer() && operand.value.buffer->kind == Buffer::Kind::Pageable;
  };
  const clang::FunctionDecl *callee = call.callee;
  // A container only keeps a kernel. A launch of what comes out of it is one of any kernel.
  if (!call.qualifiedName.starts_with("std::"))
    noteKernelsGivenTo(call);
  static const NameSet Fills("{,std::}{memcpy,memmove,memset} std::{fill,fill_n,iota}");
  if (Fills.contains(call.qualifiedName) && !call.arguments.empty()) {
    recorder.addUse(HostUse::Kind::Write, call.arguments.front().value, call.expr);
    touchOnHost(call, call.arguments.front(), /*isWrite=*/true);
  }
  static const NameSet Reads("{,std::}{memcpy,memmove,memcmp} "
                             "std::{copy,copy_n,accumulate,equal,sort,min_element,max_element}");
  if (Reads.contains(call.qualifiedName))
    for (const Call::Operand &operand : call.arguments)
      touchOnHost(call, operand,
                  /*isWrite=*/call.name.starts_with("copy") && &operand == &call.arguments.back());
  if (call.notFollowed && callee && callee->hasBody())
    recorder.unfollowed.push_back({callee->getDefinition(), call.notFollowed});
  if (queuesDeviceWork(call.qualifiedName) && !(callee && callee->hasBody()) &&
      llvm::none_of(call.arguments, isOnHost)) {
    HostEvent &event = recorder.addEvent(HostEvent::Kind::LibraryCall, call.expr);
    event.stream.isKnown = false;
    event.callee = call.name.str();
  } else if (checksStatus(call)) {
    recorder.addEvent(HostEvent::Kind::CheckError, call.expr);
  } else if (mayWait(call)) {
    recorder.addEvent(HostEvent::Kind::Opaque, isBrokenCall(call.expr) ? call.expr : nullptr);
  }
}

} // namespace dcu
