#include "analysis/frontend/evaluate/models/DeviceBuiltins.h"

#include "analysis/frontend/evaluate/models/Ptx.h"
#include "analysis/frontend/evaluate/models/StandardLibrary.h"

#include "analysis/frontend/evaluate/device/UnfollowedCalls.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/evaluate/source/Collectives.h"
#include "analysis/frontend/parse/KernelKey.h"

#include "clang/AST/DeclTemplate.h"

namespace dcu {
namespace {

using llvm::dyn_cast;
using WaveKind = WaveOperation::Kind;

std::optional<unsigned> axisNamed(llvm::StringRef name) {
  const size_t axis =
      name.size() == 1 ? llvm::StringRef("xyz").find(name[0]) : llvm::StringRef::npos;
  return axis == llvm::StringRef::npos ? std::nullopt : std::optional<unsigned>(axis);
}

/// The name of the library's global variable that `expr` is; else empty.
llvm::StringRef builtinVariable(const SourceIndex &index, const clang::Expr *expr) {
  if (const auto *opaque = dyn_cast<clang::OpaqueValueExpr>(expr))
    expr = opaque->getSourceExpr();
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expr->IgnoreParenImpCasts());
  const auto *variable = reference ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
  return variable && variable->isFileVarDecl() && !index.isUser(*variable) ? nameOf(*variable) : "";
}

clang::QualType pointeeOfFirst(const Call &call) {
  return elementTypeOf(typeOf(*call.arguments.front().expr));
}

/// The template argument after the element's type, as a collective's count of threads is. Does not
/// exist if it is no number.
Expr firstNumberOf(clang::QualType type) {
  const auto *object =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!object || object->getTemplateArgs().size() < 2)
    return {};
  const clang::TemplateArgument &rest = object->getTemplateArgs()[1];
  const llvm::ArrayRef<clang::TemplateArgument> given =
      rest.getKind() == clang::TemplateArgument::Pack ? rest.pack_elements() : rest;
  return !given.empty() && given.front().getKind() == clang::TemplateArgument::Integral
             ? Value::constant(given.front().getAsIntegral()).number
             : Expr();
}

/// It gives a result from numbers, and names no barrier and no address.
bool onlyComputes(const clang::GCCAsmStmt &assembly) {
  const std::string text = assembly.getAsmString();
  return assembly.getNumOutputs() > 0 && assembly.getNumClobbers() == 0 &&
         !llvm::StringRef(text).contains("bar") && !llvm::StringRef(text).contains('[') &&
         llvm::none_of(assembly.inputs(),
                       [](const clang::Expr *input) { return input->getType()->isPointerType(); });
}

const clang::Expr &accessedObject(const Call &call) {
  const clang::Expr *object = addressedObject(call.arguments.front());
  return object ? *object : *call.expr;
}

} // namespace

std::optional<Expr> DeviceBuiltins::position(llvm::StringRef variable, unsigned axis) {
  if (variable == "threadIdx")
    return run.threadIndex[axis];
  if (variable == "blockIdx")
    return run.blockIndex[axis];
  if (variable == "blockDim") {
    run.readsBlockSize = true;
    return launched.block[axis].value;
  }
  if (variable != "gridDim")
    return std::nullopt;
  run.readsGridSize |= trait::block(axis);
  return launched.grid[axis].value;
}

std::optional<Value> DeviceBuiltins::builtinValue(const clang::Expr &expr) {
  const clang::Expr *base = nullptr;
  const clang::NamedDecl *member = nullptr;
  if (const auto *field = dyn_cast<clang::MemberExpr>(&expr)) {
    base = field->getBase();
    member = field->getMemberDecl();
  } else if (const auto *pseudo = dyn_cast<clang::PseudoObjectExpr>(&expr)) {
    return builtinValue(*pseudo->getSyntacticForm()->IgnoreParens());
  } else if (const auto *property = dyn_cast<clang::MSPropertyRefExpr>(&expr)) {
    base = property->getBaseExpr();
    member = property->getPropertyDecl();
  } else if (llvm::isa<clang::DeclRefExpr>(expr)) {
    const llvm::StringRef variable = builtinVariable(index, &expr);
    if (variable == "warpSize") {
      // A shuffle's default width is written in a library's header.
      if (isUserCode(context.getSourceManager(), expr.getBeginLoc()) &&
          warpSizeReads.insert(&expr).second)
        run.warpSizeReads.push_back(machine.siteOf(expr.getSourceRange()));
      return Value::integer(int64_t{machine.target.wavefront});
    }
    if (variable.empty() || !expr.getType()->isRecordType() || !position(variable, 0))
      return std::nullopt;
    return dim3Of(expr.getType(),
                  {Value::integer(*position(variable, 0)), Value::integer(*position(variable, 1)),
                   Value::integer(*position(variable, 2))});
  }
  const std::optional<unsigned> axis = member ? axisNamed(nameOf(*member)) : std::nullopt;
  const llvm::StringRef variable = axis ? builtinVariable(index, base) : "";
  const std::optional<Expr> number = axis ? position(variable, *axis) : std::nullopt;
  if (!number)
    return std::nullopt;
  Value value = Value::integer(*number);
  if (variable == "blockIdx" && number->is(0) && launched.block[*axis].value.is(1))
    value.marks.idleAxes = 1U << *axis;
  return value;
}

DeviceBuiltins::Result DeviceBuiltins::call(const Call &call) {
  static const NameTable<Result (DeviceBuiltins::*)(const Call &)> Models{
      {"__syncthreads{,_count,_and,_or} __builtin_amdgcn_s_barrier", &DeviceBuiltins::barrier},
      {"printf", &DeviceBuiltins::print},
      {"__trap __builtin_trap", &DeviceBuiltins::trap},
      {"__builtin_amdgcn_wavefrontsize", &DeviceBuiltins::waveSize},
      {"__cvta_generic_to_shared", &DeviceBuiltins::sharedAddress},
      {"__lane_id", &DeviceBuiltins::laneId},
      {"__builtin_amdgcn_readfirstlane", &DeviceBuiltins::firstLane},
      {"__{ffs,clz,popc}{,ll}", &DeviceBuiltins::countBits},
      {"malloc", &DeviceBuiltins::allocate},
      {"{free,cudaFree,hipFree}", &DeviceBuiltins::release},
      {"__ld{g,ca,cg,cs,cv,lu} __builtin_nontemporal_load", &DeviceBuiltins::loadThrough},
      {"__st{wb,cg,cs,wt}", &DeviceBuiltins::storeThrough},
      {"atomic{Add,Sub,Exch,Min,Max,And,Or,Xor,Inc,Dec,CAS}{,_block,_system} atomicAddNoRet "
       "{safe,unsafe}Atomic{Add,Min,Max} gpuAtomic{Add,AddNoReturn,Min,Max,Mul} "
       "__{hip_,,c11_}atomic_{load,store,exchange}{,_n} "
       "__{hip_,,c11_}atomic_compare_exchange{,_n,_weak,_strong} "
       "__{hip_,,c11_}atomic_fetch_{add,sub,and,or,xor,min,max} "
       "__atomic_{add,sub,and,or,xor}_fetch __builtin_amdgcn_atomic_{inc,dec}{32,64} "
       "__builtin_amdgcn_{global,flat,ds}_atomic_f{add,min,max}_{f32,f64,v2f16,v2bf16} "
       "__builtin_amdgcn_ds_f{add,min,max}f",
       &DeviceBuiltins::atomic},
      {"tex1Dfetch tex{1D,2D,3D,Cubemap}{,Layered}{,Lod,Grad} tex2Dgather", &DeviceBuiltins::fetch},
      {"__builtin_nontemporal_store", &DeviceBuiltins::storeThroughLast},
      {"surf1Dwrite", &DeviceBuiltins::writeSurface<1>},
      {"surf2Dwrite", &DeviceBuiltins::writeSurface<2>},
      {"surf3Dwrite", &DeviceBuiltins::writeSurface<3>}};
  if (const auto *model = Models.find(call.qualifiedName))
    return (this->**model)(call);
  // Real SDK headers wrap `threadIdx.x` and its kind in objects that convert to their value.
  if (llvm::isa_and_present<clang::CXXConversionDecl>(call.callee) && call.self &&
      call.self->value.is(Value::Kind::Address)) {
    const Value object = state.read(context, *call.self->value.location, {});
    if (object.is(Value::Kind::Integer) && isInteger(call.expr->getType()))
      return object;
  }
  if (const Result result = bulk.call(call))
    return result;
  if (bulk.noteBounds(call)) {
    noteMatrixLoad(call);
    if (mayHoldBarrier(call))
      recorder.recordOpaqueCall();
    return Value{};
  }
  if (const Result result = callPosition(call))
    return result;
  return callAcrossLanes(call);
}

/// A collective only keeps the storage that it is given.
DeviceBuiltins::Result DeviceBuiltins::construct(const Call &call, clang::QualType type) {
  static const NameSet Others("{hipcub,cub}::Block{Load,Store,Histogram,MergeSort} "
                              "{hipcub,cub}::Warp{Reduce,Scan,Load,Store}");
  if (call.arguments.size() != 1 || !call.arguments.front().value.pointsIntoBuffer() ||
      !(isBlockCollective(index, type) || Others.contains(index.qualifiedNameOf(type))))
    return std::nullopt;
  return Value::record({.members = {{Key{nullptr, 0}, call.arguments.front().value}}});
}

void DeviceBuiltins::launch(const clang::CUDAKernelCallExpr &expr, const LaunchShape &shape,
                            llvm::ArrayRef<Value> arguments) {
  if (state.isDead())
    return;
  const Origin *origin = originHere(Reason::NotModelled, "a launch from device code");
  Launch &child = recorder.launches.emplace_back(Launch{
      .site = machine.siteOf(expr.getSourceRange()),
      .grid = dimensionsOf(context, shape.grid),
      .block = dimensionsOf(context, shape.block),
      .sharedBytes =
          shape.sharedBytes.is(Value::Kind::Undefined) ? Expr(0) : shape.sharedBytes.asInteger(),
      .condition = launched.condition});
  recorder.recordOpaqueCall();
  ++recorder.epoch;
  const clang::FunctionDecl *kernel = shape.kernels.callees && shape.kernels.callees->size() == 1
                                          ? shape.kernels.callees->front().function
                                          : nullptr;
  if (!kernel || kernel->isDependentContext() || kernel->getNumParams() != arguments.size()) {
    child.notFollowed = origin;
    return;
  }
  kernel = kernel->getDefinition() ? kernel->getDefinition() : kernel;
  child.kernelName = kernel->getNameAsString();
  child.kernelKey = kernelKey(*kernel);
  for (const auto [parameter, value] : llvm::zip(kernel->parameters(), arguments))
    child.arguments.push_back(toArgument(context, value, parameter->getType(),
                                         nameOf(*parameter).str(),
                                         [&](const Location &) { return Value::opaque(origin); }));
}

bool DeviceBuiltins::mayHoldBarrier(const Call &call) {
  static const NameSet Waits(
      "__grid_sync __barrier{,_sync,_sync_count} __work_group_barrier __nvvm_{bar,barrier}_sync "
      "__builtin_amdgcn_s_barrier_{signal,wait} {hip,cuda}DeviceSynchronize "
      "cudaGridDependencySynchronize __pipeline_memcpy_async __dcuBarrierBuiltin");
  static const NameSet InOneWave("nvcuda::wmma::{fill_fragment,load_matrix_sync,mma_sync} "
                                 "{hipcub,cub}::WarpReduce::{Sum,Reduce} "
                                 "{hipcub,cub}::WarpScan::{In,Ex}clusive{Sum,Scan}");
  // A library's own classes and namespaces, such as a block reduction, have barriers inside.
  const auto isPlain = [&](const clang::NamedDecl *candidate) {
    const clang::FunctionDecl *function = candidate->getUnderlyingDecl()->getAsFunction();
    return function && !index.isUser(*function) &&
           (function->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
            function->isInStdNamespace());
  };
  if (const clang::FunctionDecl *callee = call.callee)
    return !callee->isOverloadedOperator() && !InOneWave.contains(call.qualifiedName) &&
           !llvm::isa<clang::CXXConversionDecl, clang::CXXConstructorDecl>(callee) &&
           (call.self || !isPlain(callee) || Waits.contains(call.qualifiedName));
  if (const auto *assembly = llvm::dyn_cast_or_null<clang::GCCAsmStmt>(frame->node);
      assembly && !call.expr)
    return !onlyComputes(*assembly);
  // In a template, `exp(x)` is one of the library's overloads.
  const auto *written = llvm::dyn_cast_or_null<clang::CallExpr>(call.expr);
  const auto *name =
      written ? dyn_cast<clang::UnresolvedLookupExpr>(written->getCallee()->IgnoreParens())
              : nullptr;
  return !name || name->decls().empty() || !llvm::all_of(name->decls(), isPlain) ||
         Waits.contains(call.qualifiedName);
}

/// An operator that did not compile has not, nor has a functor that is asked for a value.
bool DeviceBuiltins::hasFormOfWait(const Call &call) {
  if (!call.expr) {
    const auto *assembly = llvm::dyn_cast_or_null<clang::GCCAsmStmt>(frame->node);
    return !assembly || llvm::StringRef(assembly->getAsmString()).contains("bar");
  }
  if (call.expr == frame->statement && call.expr->children().empty())
    return true;
  if (llvm::isa<clang::RecoveryExpr>(call.expr))
    return index.textOf(call.expr->getSourceRange()).ends_with(")") ||
           call.expr->getBeginLoc().isMacroID();
  const auto *written = dyn_cast<clang::CallExpr>(call.expr);
  return call.callee || !written || call.expr == frame->statement ||
         !llvm::isa<clang::DeclRefExpr>(written->getCallee()->IgnoreParenImpCasts());
}

void DeviceBuiltins::noteOpaque(const Call &call) {
  noteCollective(call);
  noteMatrixLoad(call);
  using Wait = KernelRecorder::Wait;
  const bool isAssembly = !call.expr && llvm::isa_and_present<clang::GCCAsmStmt>(frame->node);
  if (!noteBlockCollective(call) && mayHoldBarrier(call))
    recorder.recordOpaqueCall(!hasFormOfWait(call) ? Wait::Unlikely
                              : isAssembly         ? Wait::ForSomeThreads
                                                   : Wait::Possible);
  if (call.expr)
    recordAccessesOfUnfollowed(call, originOf(call), machine, recorder);
}

/// Of the tile that a wave loads, the first element is enough to show a missing barrier.
void DeviceBuiltins::noteMatrixLoad(const Call &call) {
  const Value tile = call.qualifiedName == "nvcuda::wmma::load_matrix_sync" && call.expr
                         ? argument(call, 1)
                         : Value{};
  if (!tile.pointsIntoBuffer() || !tile.buffer->isShared())
    return;
  Access access{recorder.operationAt(*call.expr), tile.buffer, tile.number, 1};
  access.isByName = true;
  run.accesses.push_back(access);
}

void DeviceBuiltins::noteCollective(const Call &call) {
  static const NameSet Classes("{hipcub,cub}::Warp{Reduce,Scan} rocprim::warp_{reduce,scan}");
  // The caller's flags, not the class, say which lanes these combine.
  static const NameSet Segmented("{Head,Tail}Segmented{Sum,Reduce} {head,tail}_segmented_reduce");
  if (!call.self || llvm::isa_and_present<clang::CXXConstructorDecl>(call.callee) ||
      Segmented.contains(call.name))
    return;
  const clang::QualType type = call.self->expr->IgnoreImpCasts()->getType();
  if (!Classes.contains(index.qualifiedNameOf(type)))
    return;
  WaveOperation operation{recorder.operationAt(*call.expr), WaveKind::Collective};
  operation.width = firstNumberOf(type);
  run.waveOperations.push_back(operation);
}

/// Other waves leave their parts in the storage, and the first reads them after a barrier. So a
/// second use of the storage needs a barrier before it.
bool DeviceBuiltins::noteBlockCollective(const Call &call) {
  if (call.name.contains("Warp") || !call.self || !call.expr ||
      !call.self->value.is(Value::Kind::Address) ||
      llvm::isa_and_present<clang::CXXConstructorDecl>(call.callee))
    return false;
  const clang::QualType type = call.self->expr->IgnoreImpCasts()->getType();
  const int64_t lanes = machine.target.wavefront;
  if (!isBlockCollective(index, type))
    return false;
  const Expr threads = type->isDependentType() ? launched.threadsPerBlock() : firstNumberOf(type);
  // One wave needs no storage, but still all its threads.
  if (launched.threadsPerBlock().range().high <= lanes) {
    if (threads == launched.threadsPerBlock())
      recorder.recordBarrier(*call.expr);
    return false;
  }
  // A collective of one wave may be used by each wave of a larger block.
  const Value object = state.read(context, *call.self->value.location, {});
  const Value *storage =
      object.is(Value::Kind::Record) ? object.aggregate->members.find({nullptr, 0}) : nullptr;
  if (!threads.exists() || threads.range().high <= lanes || !storage ||
      !storage->pointsIntoBuffer() || !storage->buffer->isShared())
    return false;
  const auto use = [&](int64_t thread, bool isWrite) {
    Access access{recorder.operationAt(*call.expr), storage->buffer, storage->number, 1, isWrite};
    access.guard = access.guard && equal(launched.rankOf(run.threadIndex), thread);
    access.isByName = true;
    run.accesses.push_back(access);
  };
  use(lanes, /*isWrite=*/true);
  recorder.recordBarrier(*call.expr);
  use(0, /*isWrite=*/false);
  return true;
}

DeviceBuiltins::Result DeviceBuiltins::callPosition(const Call &call) {
  static const NameTable<llvm::StringRef> Variables{
      {"__ockl_get_local_id __builtin_amdgcn_workitem_id_{x,y,z}", "threadIdx"},
      {"__ockl_get_group_id __builtin_amdgcn_workgroup_id_{x,y,z}", "blockIdx"},
      {"__ockl_get_local_size", "blockDim"},
      {"__ockl_get_num_groups", "gridDim"}};
  const llvm::StringRef *variable = Variables.find(call.qualifiedName);
  if (!variable)
    return std::nullopt;
  const std::optional<int64_t> axis = call.arguments.empty()
                                          ? axisNamed(call.name.take_back()).value_or(0)
                                          : argument(call, 0).asInteger().constant();
  if (!axis || *axis < 0 || *axis > 2)
    return std::nullopt;
  return Value::integer(*position(*variable, *axis));
}

void DeviceBuiltins::runAssembly(const clang::GCCAsmStmt &assembly,
                                 llvm::MutableArrayRef<Value> operands) {
  constexpr int64_t LanesInPtx = 32;
  Ptx(tools, recorder, launched.rankOf(run.threadIndex) % LanesInPtx).run(assembly, operands);
}

const Buffer *DeviceBuiltins::elementsOf(llvm::StringRef container, const Origin *origin) {
  const Buffer *&surface = surfaces[container];
  if (!surface)
    surface = Arena::keep(
        Buffer{.kind = Buffer::Kind::Surface, .name = container.str(), .origin = origin});
  return surface;
}

DeviceBuiltins::Result DeviceBuiltins::sharedAddress(const Call &call) {
  const Value address = argument(call, 0);
  return isSharedAddress(address) ? Result(address) : std::nullopt;
}

DeviceBuiltins::Result DeviceBuiltins::waveSize(const Call &) {
  return Value::integer(int64_t{machine.target.wavefront});
}

DeviceBuiltins::Result DeviceBuiltins::laneId(const Call &) {
  return Value::integer(launched.rankOf(run.threadIndex) % int64_t{machine.target.wavefront});
}

bool DeviceBuiltins::isAlikeInWave(Expr number) const {
  const int64_t lanes = machine.target.wavefront;
  const Expr lane = makeSymbol({.kind = Symbol::Kind::ThreadIndex, .range = {0, lanes - 1}});
  const bool hasWholeRows = exactQuotient(launched.block[0].value, lanes) ||
                            !number.has(trait::thread(1) | trait::thread(2));
  return hasWholeRows && !number.has(trait::Unknown) &&
         !Substitution(run.threadIndex[0], makeInput({}) * lanes + lane)(number).has(
             trait::thread(0));
}

DeviceBuiltins::Result DeviceBuiltins::firstLane(const Call &call) {
  Value value = argument(call, 0);
  if (value.is(Value::Kind::Integer) && value.number.has(trait::Thread) &&
      !isAlikeInWave(value.number))
    value.number =
        makeUnknown(originOf(call, Reason::OtherThread), {value.number}, value.number.range());
  return value;
}

DeviceBuiltins::Result DeviceBuiltins::countBits(const Call &call) {
  const Value word = argument(call, 0);
  const unsigned bits = call.name.ends_with("ll") ? 64 : 32;
  if (const std::optional<int64_t> known = word.asInteger().constant()) {
    const llvm::APInt pattern(bits, *known, /*isSigned=*/true, /*implicitTrunc=*/true);
    if (call.name.starts_with("__ffs"))
      return Value::integer(int64_t{pattern.isZero() ? 0 : pattern.countr_zero() + 1});
    return Value::integer(
        int64_t{call.name.starts_with("__clz") ? pattern.countl_zero() : pattern.popcount()});
  }
  ++machine.work;
  if (call.name.starts_with("__clz") && word.is(Value::Kind::Integer) &&
      !word.number.has(trait::Unreadable)) {
    Value zeros = word;
    zeros.number = select(word.number < 0, 0, Expr(int64_t{bits}) - logarithm(word.number + 1));
    return zeros;
  }
  const Origin *origin =
      word.number.exists() && word.number.symbol() ? word.number.symbol()->origin : nullptr;
  return Value::integer(makeUnknown(origin ? origin : originHere(Reason::NotModelled, call.name),
                                    {word.number}, {0, bits}));
}

DeviceBuiltins::Result DeviceBuiltins::allocate(const Call &call) {
  return Value::pointer(Arena::keep(Buffer{.kind = Buffer::Kind::Local,
                                           .name = "malloc",
                                           .bytes = argument(call, 0).asInteger(),
                                           .site = machine.siteOf(call.expr->getSourceRange())}));
}

DeviceBuiltins::Result DeviceBuiltins::release(const Call &call) { return unknownResult(call); }

DeviceBuiltins::Result DeviceBuiltins::barrier(const Call &call) {
  recorder.recordBarrier(*call.expr);
  return freshValue(context, call.expr->getType(),
                    Supply::unknown(originOf(call, Reason::OtherThread)));
}

DeviceBuiltins::Result DeviceBuiltins::print(const Call &call) {
  run.prints = run.prints ? run.prints : machine.siteOf(call.expr->getSourceRange());
  return unknownResult(call);
}

DeviceBuiltins::Result DeviceBuiltins::trap(const Call &) {
  recorder.abortPath();
  return Value{};
}

DeviceBuiltins::Result DeviceBuiltins::loadThrough(const Call &call) {
  if (call.arguments.empty())
    return std::nullopt;
  return memory.load(argument(call, 0), pointeeOfFirst(call), accessedObject(call));
}

DeviceBuiltins::Result DeviceBuiltins::fetch(const Call &call) {
  const clang::QualType type = call.expr->getType();
  if (type->isVoidType() || llvm::any_of(call.arguments, std::mem_fn(&Call::Operand::isWritable)))
    return std::nullopt;
  Expr place;
  for (const Call::Operand &coordinate : llvm::drop_begin(call.arguments)) {
    const Value value = memory.valueOf(coordinate);
    place = jointDependency(place, value.number);
  }
  ++machine.work;
  return freshValue(context, type,
                    Supply::unknown(originHere(Reason::LoadedIndex, "a texture"), place));
}

DeviceBuiltins::Result DeviceBuiltins::storeThrough(const Call &call) {
  if (call.arguments.size() != 2)
    return std::nullopt;
  memory.store(argument(call, 0), argument(call, 1), pointeeOfFirst(call), accessedObject(call));
  return Value{};
}

DeviceBuiltins::Result DeviceBuiltins::atomic(const Call &call) {
  if (call.arguments.empty())
    return std::nullopt;
  const Value pointer = argument(call, 0);
  ++machine.work;
  static const NameSet Stores(
      "atomicExch{,_block,_system} __{hip_,,c11_}atomic_{store,exchange}{,_n}");
  recorder.recordUse(pointer, pointeeOfFirst(call), accessedObject(call),
                     {.isAtomic = true, .accumulates = !Stores.contains(call.qualifiedName)});
  memory.forget(pointer, originOf(call, Reason::OtherThread));
  return unknownResult(call, Reason::OtherThread);
}

DeviceBuiltins::Result DeviceBuiltins::storeThroughLast(const Call &call) {
  Call swapped = call;
  std::reverse(swapped.arguments.begin(), swapped.arguments.end());
  return storeThrough(swapped);
}

template <size_t Axes> DeviceBuiltins::Result DeviceBuiltins::writeSurface(const Call &call) {
  // Past the edge it traps, unless a boundary mode follows the coordinates.
  if (call.arguments.size() != 2 + Axes)
    return std::nullopt;
  constexpr int64_t LongestSide = 1 << 17;
  Expr offset = 0;
  for (const Call::Operand &coordinate :
       llvm::reverse(llvm::ArrayRef(call.arguments).take_back(Axes)))
    offset = offset * LongestSide + memory.valueOf(coordinate).asInteger();
  const Buffer *surface = elementsOf(index.textOf(call.arguments[1].expr->getSourceRange()),
                                     originHere(Reason::NotModelled, "a surface"));
  recorder.recordUse(Value::pointer(surface, offset), call.arguments.front().expr->getType(),
                     *call.expr);
  return std::nullopt;
}

std::optional<Value> DeviceBuiltins::callAcrossLanes(const Call &call) {
  static const NameTable<WaveKind> Kinds{
      {"__ballot __activemask __builtin_amdgcn_ballot_w64", WaveKind::Ballot},
      {"__{any,all,match_any,match_all} __reduce_{add,min,max,and,or,xor}", WaveKind::Vote},
      {"__shfl", WaveKind::Shuffle},
      {"__builtin_amdgcn_{ds_bpermute,ds_permute,ds_swizzle,mov_dpp,update_dpp,readlane}",
       WaveKind::Vote},
      {"__shfl_up", WaveKind::ShuffleUp},
      {"__shfl_down", WaveKind::ShuffleDown},
      {"__shfl_xor", WaveKind::ShuffleXor},
      {"__syncwarp __builtin_amdgcn_wave_barrier", WaveKind::Sync}};
  // Each has a twin that takes a mask first.
  llvm::StringRef name = call.qualifiedName;
  llvm::ArrayRef<Call::Operand> arguments = call.arguments;
  const bool hasMask = name.consume_back("_sync");
  const WaveKind *kind = Kinds.find(name);
  if (!kind || (hasMask && arguments.empty()))
    return std::nullopt;
  WaveOperation operation{recorder.operationAt(*call.expr), *kind};
  if (hasMask) {
    const Value mask = memory.valueOf(arguments.consume_front());
    operation.mask = mask.asInteger();
    operation.maskConstant = mask.marks.constant;
  }
  if (operation.isShuffle() && arguments.size() >= 2) {
    const Value lane = memory.valueOf(arguments[1]);
    operation.lane = lane.asInteger();
    operation.constant = lane.marks.constant;
    if (arguments.size() > 2 && !llvm::isa<clang::CXXDefaultArgExpr>(arguments[2].expr))
      operation.width = memory.valueOf(arguments[2]).asInteger();
  }
  if (name == "__ballot" && !arguments.empty())
    operation.vote = arithmetic.truth(memory.valueOf(arguments.front()));
  operation.isInLibrary = !frame->isUserCode;
  run.waveOperations.push_back(operation);
  ++machine.work;
  Value result = unknownResult(call, Reason::OtherThread);
  // A wave's number is sent round from its first lane to show the compiler that all have it.
  if (*kind == WaveKind::Shuffle && operation.lane.exists() && operation.lane.is(0) &&
      !state.path.has(trait::Thread))
    if (const Value sent = memory.valueOf(arguments.front());
        sent.is(Value::Kind::Integer) && sent.number.has(trait::Thread) &&
        !sent.number.has(trait::Loaded | trait::DeviceCounter) &&
        (launched.block[1].value * launched.block[2].value).is(1) && isAlikeInWave(sent.number))
      result = sent;
  if (*kind == WaveKind::Ballot)
    result.marks.ballot = static_cast<int>(run.waveOperations.size()) - 1;
  if (operation.isShuffle())
    result.marks.shuffle = static_cast<int>(run.waveOperations.size()) - 1;
  return result;
}

} // namespace dcu
