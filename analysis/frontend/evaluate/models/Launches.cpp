#include "analysis/frontend/evaluate/models/Launches.h"
#include "analysis/frontend/evaluate/interpreter/Lending.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/evaluate/source/DependentNames.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/model/ExprWalk.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

Argument untypedArgument(const Value &value) {
  if (!value.is(Kind::Integer) && !value.is(Kind::Pointer))
    return {.origin = value.originOr(Reason::NotModelled)};
  return {.kind = value.is(Kind::Integer) ? Argument::Kind::Integer : Argument::Kind::Pointer,
          .number = {value.number, value.derivation},
          .buffer = value.buffer};
}

} // namespace

bool Launches::call(const Call &call, llvm::StringRef name) {
  static const NameTable<bool (Launches::*)(const Call &)> Models{
      {"ModuleGetFunction", &Launches::getModuleFunction},
      {"ModuleLaunchKernel", &Launches::launchFromModule},
      {"Launch{,Cooperative}Kernel ExtLaunchKernel", &Launches::launchWithList},
      {"LaunchKernelGGL", &Launches::launchWithArguments},
      {"LaunchKernelEx", &Launches::launchWithConfiguration}};
  const auto *model = Models.find(name);
  return model && (this->**model)(call);
}

void Launches::launch(const clang::CUDAKernelCallExpr &expr, const LaunchShape &shape,
                      llvm::ArrayRef<Value> arguments) {
  // A buffer from a `void **` allocator learns its element type here.
  for (const auto [written, value] : llvm::zip(expr.arguments(), arguments)) {
    const clang::QualType element = elementTypeOf(written->IgnoreParenCasts()->getType());
    if (value.pointsIntoBuffer() && value.buffer->elementBytes == 0 && !element.isNull() &&
        !element->isVoidType())
      const_cast<Buffer *>(value.buffer)->elementBytes = sizeOf(context, element).value_or(0);
  }
  if (!shape.kernels.callees ||
      llvm::any_of(*shape.kernels.callees, [](const Callee &one) { return !one.function; }))
    for (const Value &value : arguments)
      recorder.noteLent(value, /*staysOnHost=*/false, expr);
  recordLaunch(expr, shape, [&](unsigned position, clang::QualType) {
    return position < arguments.size() ? arguments[position] : Value{};
  });
}

bool Launches::getModuleFunction(const Call &call) {
  const auto *literal =
      call.arguments.size() == 3
          ? llvm::dyn_cast<clang::StringLiteral>(call.arguments[2].expr->IgnoreParenCasts())
          : nullptr;
  if (literal && literal->isOrdinary())
    output(call, 0,
           Value::pointer(
               Arena::keep(Buffer{Buffer::Kind::ModuleFunction, literal->getString().str()})));
  return literal != nullptr;
}

bool Launches::launchFromModule(const Call &call) {
  const Buffer *kernel = argument(call, 0).buffer;
  const Value list = argument(call, 9);
  if (!kernel || kernel->kind != Buffer::Kind::ModuleFunction || !list.is(Kind::Address) ||
      !list.location->isElement())
    return false;
  Launch launch = recorder.launchHere(*call.expr);
  launch.kernelName = launch.kernelKey = kernel->name;
  launch.sharedBytes = argument(call, 7).asInteger();
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.grid[axis] = quantityOf(argument(call, 1 + axis));
    launch.block[axis] = quantityOf(argument(call, 4 + axis));
  }
  // The parameters' types are known only to the file that defines the kernel.
  for (int64_t position = 0; position < list.location->length; ++position) {
    const Value entry = state.read(context, *list.location->parent->element(position), {});
    const Value value =
        entry.is(Kind::Address) ? state.read(context, *entry.location, {}) : Value{};
    launch.arguments.push_back(untypedArgument(recorder.custody.resolved(value)));
  }
  recorder.found.push_back({Arena::keep(std::move(launch)), nullptr});
  noteLaunch(*recorder.found.back().launch, *call.expr, argument(call, 8));
  return true;
}

Value Launches::listEntry(const Value &list, unsigned position, clang::QualType type,
                          const clang::Expr &at) {
  const clang::QualType slot = context.VoidPtrTy;
  const Value entry = memory.advance(list, Value::integer(int64_t{position}), slot);
  return memory.load(memory.load(entry, slot, at), type, at);
}

void Launches::guessFromWrapper(const Call &call) {
  Value kernels;
  const auto *given = llvm::find_if(call.arguments, [&](const Call::Operand &operand) {
    // What a call that did not compile has first is its callee.
    if (&operand == call.arguments.begin() && !llvm::isa_and_present<clang::CallExpr>(call.expr))
      return false;
    kernels = operand.value;
    return kernels.is(Kind::Function) && llvm::all_of(*kernels.callees, [](const Callee &one) {
             return one.function && isKernel(*one.function);
           });
  });
  const size_t at = given - call.arguments.begin();
  if (!call.expr || state.isDead() || at + 3 >= call.arguments.size())
    return;
  const auto isShape = [&](size_t position) {
    const clang::QualType type = call.arguments[position].expr->getType();
    return !type.isNull() && (className(type) == "dim3" || (!call.callee && isInteger(type)));
  };
  const size_t count = kernels.callees->front().function->getNumParams();
  const Value last = argument(call, call.arguments.size() - 1);
  const clang::QualType lastType = call.arguments.back().expr->getType();
  const bool hasList = !lastType.isNull() && lastType->isPointerType() &&
                       lastType->getPointeeType()->isVoidPointerType();
  if (!isShape(at + 1) || !isShape(at + 2) || (!hasList && at + 3 + count > call.arguments.size()))
    return;
  Launch start = recorder.launchHere(*call.expr);
  start.guess = originOf(call);
  const Value bytes = machine.unknownOf(context.getSizeType(), start.guess);
  addLaunches(start, {kernels, argument(call, at + 1), argument(call, at + 2), bytes},
              [&](unsigned position, clang::QualType type) {
                return hasList ? listEntry(last, position, type, *call.expr)
                               : argument(call, call.arguments.size() - count + position);
              });
}

bool Launches::launchWithList(const Call &call) {
  const Value list = argument(call, 3);
  recordLaunch(*call.expr,
               {argument(call, 0), argument(call, 1), argument(call, 2), argument(call, 4),
                argument(call, 5)},
               [&](unsigned position, clang::QualType type) {
                 return listEntry(list, position, type, *call.expr);
               });
  return true;
}

bool Launches::launchWithArguments(const Call &call) {
  recordLaunch(*call.expr,
               {argument(call, 0), argument(call, 1), argument(call, 2), argument(call, 3),
                argument(call, 4)},
               [&](unsigned position, clang::QualType) { return argument(call, position + 5); });
  return true;
}

bool Launches::launchWithConfiguration(const Call &call) {
  if (call.arguments.size() < 2)
    return false;
  const Value config = memory.load(argument(call, 0), {}, *call.expr);
  recordLaunch(*call.expr,
               {argument(call, 1), fieldNamed(config, "gridDim"), fieldNamed(config, "blockDim"),
                fieldNamed(config, "dynamicSmemBytes"), fieldNamed(config, "stream")},
               [&](unsigned position, clang::QualType) { return argument(call, position + 2); });
  return true;
}

Argument Launches::argumentFor(const clang::ParmVarDecl &parameter, const Value &value) {
  return toArgument(context, value, evaluatedTypeOf(parameter).getNonReferenceType(),
                    nameOf(parameter).str(), pointerTo);
}

void Launches::recordLaunch(const clang::Expr &at, const LaunchShape &shape,
                            ArgumentAt argumentAt) {
  if (!state.isDead())
    noteLaunch(addLaunches(recorder.launchHere(at), shape, argumentAt), at, shape.stream);
}

const Launch &Launches::addLaunches(const Launch &start, const LaunchShape &shape,
                                    ArgumentAt argumentAt) {
  Launch common = start;
  common.grid = dimensionsOf(context, shape.grid);
  common.block = dimensionsOf(context, shape.block);
  Substitution pinned;
  for (Quantity &side : common.block)
    if (const Expr value = recorder.pinned(side.value); value != side.value)
      pinned.bind(std::exchange(side.value, value), value);
  common.sharedBytes =
      shape.sharedBytes.is(Kind::Undefined) ? Expr(0) : pinned(shape.sharedBytes.asInteger());
  const Launch *first = nullptr;
  llvm::SmallVector<std::pair<Value, clang::QualType>, 8> passed;
  for (const Callee &callee :
       shape.kernels.callees ? *shape.kernels.callees : std::vector<Callee>{{1, nullptr}}) {
    Launch *launch = Arena::keep(common);
    launch->condition = launch->condition && callee.condition;
    if (const clang::FunctionDecl *kernel = callee.function) {
      kernel = kernel->getDefinition() ? kernel->getDefinition() : kernel;
      launch->kernelName = kernel->getNameAsString();
      launch->kernelKey = kernelKey(*kernel);
      launch->templateNumbers = callee.templateNumbers;
      launch->constants = recorder.constants.argumentsOf(*kernel);
      for (const auto [position, parameter] : llvm::enumerate(kernel->parameters())) {
        passed.emplace_back(argumentAt(position, parameter->getType()), parameter->getType());
        launch->arguments.push_back(argumentFor(*parameter, passed.back().first));
      }
      launch->condition = launch->condition && recorder.testsBehindChoicesIn(*launch);
    } else {
      launch->notFollowed = shape.kernels.callees ? Budget::exhaust(Limit::Callees)
                                                  : shape.kernels.originOr(Reason::UnknownPointer);
    }
    recorder.found.push_back({launch, callee.function});
    first = first ? first : launch;
  }
  // A kernel reaches a variable that is registered, or that the device can page in.
  for (const auto &[value, type] : passed)
    forgetTargets(value, type, memory, originHere(Reason::LoadedIndex));
  return *first;
}

void Launches::noteLaunch(const Launch &launch, const clang::Expr &at, const Value &stream) {
  launch.forEachArgument([&](const Argument &passed, const std::string &) {
    if (passed.buffer && passed.buffer->kind != Buffer::Kind::Device)
      memory.forgetBuffer(*passed.buffer, originHere(Reason::LoadedIndex));
    if (passed.number.derivation)
      recorder.tailUses->push_back(passed.number.derivation);
  });
  memory.forgetManaged(originHere(Reason::LoadedIndex));
  HostEvent &event = recorder.addEvent(HostEvent::Kind::Launch, &at);
  event.launch = &launch;
  event.stream = handleOf(stream);
  if (frame->function && hasStreamForOtherBuilds(index, *frame->function))
    event.stream.isKnown = false;
}

} // namespace dcu
