#include "analysis/frontend/evaluate/device/KernelEvaluator.h"

#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/parse/KernelKey.h"

#include "clang/AST/Attr.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Scratch types such as CUB's do not get their real size from bundled or missing headers.
bool isLibraryStorage(const SourceIndex &index, clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return false;
  return (index.hasErrors() && !type->isArrayType()) ||
         llvm::any_of(record->bases(), [&](const clang::CXXBaseSpecifier &base) {
           const clang::CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl();
           return inherited && index.isUser(*record) && index.isBundled(*inherited);
         });
}

Expr indexBelow(Symbol::Kind kind, llvm::StringRef variable, unsigned axis, Expr count,
                int64_t limit) {
  if (count.is(1))
    return 0;
  return makeSymbol({.kind = kind,
                     .name = (variable + "." + llvm::Twine("xyz"[axis])).str(),
                     .range = {0, std::clamp<int64_t>(count.range().high, 2, limit) - 1},
                     .axis = axis});
}

} // namespace

KernelEvaluator::KernelEvaluator(SourceIndex &index, const Target &target, const Launch &launch)
    : index(index), launched(launch), machine(index, target, /*onDevice=*/true) {
  llvm::SmallVector<Expr, 6> positions{makeSymbol({.kind = Symbol::Kind::DeviceCounter})};
  for (unsigned axis = 0; axis < 3; ++axis) {
    run.threadIndex[axis] = indexBelow(Symbol::Kind::ThreadIndex, "threadIdx", axis,
                                       launch.block[axis].value, target.maxThreadsPerBlock);
    // Room for one more block keeps the guards that only it would meet from folding away.
    const bool isRounded = !roundingsIn(launch.grid[axis].derivation).empty();
    run.blockIndex[axis] =
        indexBelow(Symbol::Kind::BlockIndex, "blockIdx", axis,
                   launch.grid[axis].value + (isRounded ? 2 : 0), 2 * LargestInput);
    positions.append({run.threadIndex[axis], run.blockIndex[axis]});
  }
  const Origin *anywhere = originAt(launch.site, Reason::Dependency, "any position");
  machine.anyThread = makeUnknown(anywhere, positions);
  llvm::erase_if(positions, [](Expr position) { return position.has(trait::Thread); });
  machine.anyBlock = makeUnknown(anywhere, positions);
}

KernelRun KernelEvaluator::evaluateKernel(const clang::FunctionDecl &kernel) {
  const Site *start = machine.siteOf(kernel.getLocation());
  const OriginScope scope(
      [&] { return machine.frame == &machine.outermost ? start : machine.here(); });
  run.name = kernel.getNameAsString();
  run.key = kernelKey(kernel);
  run.place = index.placeOf(kernel.getLocation());
  machine.roundsReals = index.summaryOf(kernel).roundsReals;
  readLaunchBound(kernel);
  for (const auto [position, parameter] : llvm::enumerate(kernel.parameters()))
    if (!parameter->isReferenced() && !nameOf(*parameter).empty() &&
        isInteger(parameter->getType()) && !parameter->getType()->isEnumeralType() &&
        context.getIntWidth(parameter->getType()) >= 32)
      run.unusedIntegers.push_back(position);
  run.hasUsesForOtherBuilds = llvm::any_of(kernel.parameters(), [&](const clang::ParmVarDecl *one) {
    return one->getType()->isPointerType() && index.isForOtherBuilds(*one);
  });
  Call call;
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), launched.arguments))
    call.arguments.push_back({.value = fromArgument(context, argument, parameter->getType())});
  for (const Expr number : launched.templateNumbers)
    call.templateArguments.push_back(number.exists() ? Value::integer(number) : Value{});
  interpreter.inlineCall(call, kernel);
  run.skipped = machine.skipped;
  firstSkipped = run.skipped.empty() ? nullptr : run.skipped.front();
  isCutShort = machine.ranOutOfSteps();
  run.isComplete = !isCutShort && recorder.launches.empty() &&
                   llvm::none_of(run.skipped, [](const Origin *origin) {
                     return origin->reason == Reason::DidNotCompile;
                   });
  if (!recorder.anyCalls.empty())
    runAnyCalls();
  recorder.trail.entered = interpreter.enteredFunctions();
  takeCensus(index, recorder.trail, run);
  return std::move(run);
}

const Origin *KernelEvaluator::passedOver() const {
  const auto unknown =
      llvm::find_if(recorder.launches, [](const Launch &one) { return one.notFollowed; });
  if (unknown != recorder.launches.end())
    return unknown->notFollowed;
  if (!recorder.trail.skipped.empty())
    return recorder.trail.skipped.begin()->second;
  return firstSkipped;
}

void KernelEvaluator::runAnyCalls() {
  KernelRun own = run;
  recorder.isQuiet = true;
  // A run may add to the list.
  for (size_t next = 0; next < recorder.anyCalls.size(); ++next) {
    const auto [call, origin] = recorder.anyCalls.getArrayRef()[next];
    if (accessesOf(index, call.definition, origin).empty() &&
        !index.summaryOf(*call.definition).launches)
      continue;
    machine.skipped.clear();
    recorder.noteLoopHead();
    const bool hasRoom = machine.steps < Budget::of(Limit::Steps) / 2;
    if (hasRoom)
      interpreter.run(call, origin);
    if (!hasRoom || !machine.skipped.empty() || machine.ranOutOfSteps())
      recorder.trail.skipped.try_emplace(call.definition, origin);
  }
  own.quietAccesses = std::move(run.quietAccesses);
  own.unresolvedAccesses = std::move(run.unresolvedAccesses);
  own.harmlessAccesses = std::move(run.harmlessAccesses);
  run = std::move(own);
}

Value KernelEvaluator::openArray(const clang::VarDecl &variable, Expr bytes) {
  const Buffer *&buffer = openArrays[{&variable, bytes}];
  if (buffer)
    return Value::pointer(buffer);
  const bool isShared = variable.hasAttr<clang::CUDASharedAttr>();
  buffer = Arena::keep(Buffer{
      .kind = isShared ? Buffer::Kind::Shared : Buffer::Kind::Local,
      .name = nameOf(variable).str(),
      .bytes = bytes,
      .elementBytes = sizeOf(context, context.getBaseElementType(variable.getType())).value_or(0),
      .site = Arena::keep(Site{index.placeOf(variable.getLocation())})});
  if (isShared)
    run.sharedArrays.push_back(buffer);
  return Value::pointer(buffer);
}

void KernelEvaluator::readLaunchBound(const clang::FunctionDecl &kernel) {
  const clang::Expr *bound = nullptr;
  if (const auto *attribute = kernel.getAttr<clang::AMDGPUFlatWorkGroupSizeAttr>())
    bound = attribute->getMax();
  if (const auto *attribute = kernel.getAttr<clang::CUDALaunchBoundsAttr>())
    bound = attribute->getMaxThreads();
  if (!bound)
    return;
  run.launchBoundPlace = index.placeOf(bound->getSourceRange());
  run.launchBound = interpreter.evaluate(bound).asInteger().constant();
}

Value KernelEvaluator::staticAddress(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getMostRecentDecl()->getType();
  Buffer buffer{.kind = Buffer::Kind::DeviceVariable,
                .name = nameOf(variable).str(),
                .elementBytes = sizeOf(context, context.getBaseElementType(type)).value_or(0),
                .site = Arena::keep(Site{index.placeOf(variable.getLocation())})};
  if (const std::optional<int64_t> bytes = sizeOf(context, type);
      bytes && (type->isArrayType() || !type->isDependentType()) && !isLibraryStorage(index, type))
    buffer.bytes = *bytes;
  if (!variable.hasAttr<clang::CUDASharedAttr>()) {
    const Buffer *kept = Arena::keep(std::move(buffer));
    if (!memory.noteTable(*kept, variable) && variable.hasAttr<clang::CUDAConstantAttr>() &&
        !type->isDependentType())
      memory.noteContents(
          *kept, type,
          freshValue(context, type,
                     Supply::loaded(originHere(Reason::LoadedIndex, kept->name), kept->name, {})));
    for (const Argument &constant : launched.constants)
      if (constant.name == index.qualifiedNameOf(variable))
        memory.noteContents(*kept, type, fromArgument(context, constant, type));
    return Value::pointer(kept);
  }

  buffer.kind = Buffer::Kind::Shared;
  if (buffer.bytes.exists() && !variable.isInvalidDecl() && !type->isDependentType() &&
      !variable.hasDependentAlignment())
    buffer.alignment = context.getDeclAlign(&variable, /*ForAlignof=*/true).getQuantity();
  if (variable.hasExternalStorage()) {
    // All `extern __shared__` arrays of a kernel are one.
    for (const Buffer *other : run.sharedArrays)
      if (other->kind == Buffer::Kind::DynamicShared)
        return Value::pointer(other);
    buffer.kind = Buffer::Kind::DynamicShared;
    buffer.bytes = launched.sharedBytes;
  }
  return Value::pointer(run.sharedArrays.emplace_back(Arena::keep(std::move(buffer))));
}

} // namespace dcu
