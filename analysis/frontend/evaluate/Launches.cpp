// Launches on the host, in all their spellings.

#include "analysis/frontend/evaluate/Arguments.h"
#include "analysis/frontend/evaluate/HostEvaluator.h"
#include "analysis/frontend/parse/KernelKey.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// The one kernel that a name in an uninstantiated template can mean.
const clang::FunctionDecl *onlyKernel(const clang::OverloadExpr &name, unsigned argumentCount) {
  const clang::FunctionDecl *only = nullptr;
  for (const clang::NamedDecl *candidate : name.decls()) {
    const clang::FunctionDecl *function = candidate->getUnderlyingDecl()->getAsFunction();
    if (!function || !isKernel(*function) || function->getNumParams() != argumentCount)
      continue;
    if (only)
      return nullptr;
    only = function;
  }
  return only;
}

Argument untypedArgument(const Value &value) {
  if (!value.is(Kind::Integer) && !value.is(Kind::Pointer))
    return {};
  return {.kind = value.is(Kind::Integer) ? Argument::Kind::Integer : Argument::Kind::Pointer,
          .number = {value.number, value.derivation},
          .buffer = value.buffer};
}

} // namespace

void HostEvaluator::launch(const clang::CUDAKernelCallExpr &expr) {
  Value kernels;
  if (const auto *name = llvm::dyn_cast<clang::OverloadExpr>(expr.getCallee()->IgnoreParens())) {
    if (const clang::FunctionDecl *kernel = onlyKernel(*name, expr.getNumArgs()))
      kernels = Value::function({{1, kernel}});
  } else {
    kernels = evaluate(expr.getCallee());
  }
  const auto configured = [&](unsigned position) {
    const clang::CallExpr *config = expr.getConfig();
    return config && position < config->getNumArgs() ? evaluate(config->getArg(position)) : Value{};
  };
  const Configuration configuration{configured(0), configured(1), configured(2), configured(3)};
  llvm::SmallVector<Value, 8> values;
  for (const clang::Expr *written : expr.arguments()) {
    const Value &value = values.emplace_back(evaluate(written));
    // A buffer from a `void **` allocator learns its element type here.
    const clang::QualType element = elementTypeOf(written->IgnoreParenCasts()->getType());
    if (value.pointsIntoBuffer() && value.buffer->elementBytes == 0 && !element.isNull() &&
        !element->isVoidType())
      const_cast<Buffer *>(value.buffer)->elementBytes = sizeOf(context, element).value_or(0);
  }
  recordLaunch(expr, kernels, configuration, [&](unsigned position, clang::QualType) {
    return position < values.size() ? values[position] : Value{};
  });
}

bool HostEvaluator::callModule(const Call &call, llvm::StringRef name) {
  if (name == "ModuleGetFunction") {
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
  const Buffer *kernel = argument(call, 0).buffer;
  const Value list = argument(call, 9);
  if (!kernel || kernel->kind != Buffer::Kind::ModuleFunction || !list.is(Kind::Address) ||
      !list.location->isElement())
    return false;
  Launch launch{.site = siteOf(call.expr->getSourceRange()),
                .kernelName = kernel->name,
                .kernelKey = kernel->name,
                .sharedBytes = argument(call, 7).asInteger(),
                .condition = conditionHere(),
                .tailUses = tailUses};
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.grid[axis] = dimensionsOf(argument(call, 1 + axis)).front();
    launch.block[axis] = dimensionsOf(argument(call, 4 + axis)).front();
  }
  // The parameters' types are known only to the file that defines the kernel.
  for (int64_t position = 0; position < list.location->length; ++position) {
    const Value entry = state.read(context, *list.location->parent->element(position), {});
    const Value value =
        entry.is(Kind::Address) ? state.read(context, *entry.location, {}) : Value{};
    launch.arguments.push_back(untypedArgument(value));
  }
  found.push_back({Arena::keep(std::move(launch)), nullptr});
  noteLaunch(*found.back().launch, *call.expr, argument(call, 8));
  return true;
}

bool HostEvaluator::callLaunch(const Call &call, llvm::StringRef name) {
  if (name == "ModuleGetFunction" || name == "ModuleLaunchKernel")
    return callModule(call, name);
  if (name == "LaunchKernel" || name == "LaunchCooperativeKernel") {
    const Value list = argument(call, 3);
    recordLaunch(*call.expr, argument(call, 0),
                 {argument(call, 1), argument(call, 2), argument(call, 4), argument(call, 5)},
                 [&](unsigned position, clang::QualType type) {
                   const clang::QualType slot = context.VoidPtrTy;
                   const Value entry = advance(list, Value::integer(int64_t{position}), slot);
                   return load(load(entry, slot, *call.expr), type, *call.expr);
                 });
    return true;
  }
  if (name != "LaunchKernelEx" || call.arguments.size() < 2)
    return false;
  const Value config = load(argument(call, 0), {}, *call.expr);
  recordLaunch(*call.expr, argument(call, 1),
               {fieldNamed(config, "gridDim"), fieldNamed(config, "blockDim"),
                fieldNamed(config, "dynamicSmemBytes"), fieldNamed(config, "stream")},
               [&](unsigned position, clang::QualType) { return argument(call, position + 2); });
  return true;
}

std::array<Quantity, 3> HostEvaluator::dimensionsOf(const Value &dim3) {
  if (dim3.is(Kind::Integer))
    return {Quantity{dim3.number, dim3.derivation}, {1}, {1}};
  std::array<Quantity, 3> dimensions;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const llvm::StringRef name = llvm::StringRef("xyz").substr(axis, 1);
    Value size = fieldNamed(dim3, name);
    // A `dim3` that the caller chose has been given no fields yet.
    Origin *origin = dim3.is(Kind::Record) ? dim3.aggregate->origin : nullptr;
    if (size.is(Kind::Undefined) && origin)
      for (const auto &[key, supplied] : origin->supplied)
        if (key.field && nameOf(*key.field) == name)
          size = supplied;
    dimensions[axis] = {size.asInteger(), size.derivation};
  }
  return dimensions;
}

Value HostEvaluator::pointerTo(const Location &location) {
  // Temporaries and cells off the stack may stand for managed or mapped memory.
  if (location.cell < 0 || location.name.empty())
    return Value::opaque();
  Buffer buffer{Buffer::Kind::Pageable, location.name.str()};
  const bool isWholeArray = location.isElement() && !location.parent->isElement();
  if (isWholeArray && location.length > 0 && location.elementBytes > 0) {
    buffer.bytes = location.length * location.elementBytes;
    buffer.elementBytes = location.elementBytes;
  }
  return Value::pointer(Arena::keep(std::move(buffer)),
                        isWholeArray ? location.key.index * location.elementBytes : Expr(0));
}

Argument HostEvaluator::argumentFor(const clang::ParmVarDecl &parameter, const Value &value) {
  return toArgument(context, value, parameter.getType().getNonReferenceType(),
                    nameOf(parameter).str(),
                    [&](const Location &location) { return pointerTo(location); });
}

void HostEvaluator::noteCallWithGrid(const Call &call) {
  const auto holdsRounding = [&](const Call::Operand &operand) {
    const Value value = valueOf(operand);
    return !roundingsIn(value.derivation).empty() || className(typeOf(*operand.expr)) == "dim3";
  };
  const auto isByValue = [](const Call::Operand &operand) {
    return !operand.byReference || !operand.value.pointsIntoBuffer();
  };
  if (call.self || !llvm::all_of(call.arguments, isByValue) ||
      llvm::none_of(call.arguments, holdsRounding))
    return;
  Launch launch{.site = siteOf(call.expr->getSourceRange(), call.name),
                .kernelName = call.name.str(),
                .kernelKey = kernelKey(*call.callee),
                .condition = conditionHere(),
                .tailUses = tailUses};
  for (const auto [parameter, operand] : llvm::zip(call.callee->parameters(), call.arguments))
    launch.arguments.push_back(argumentFor(*parameter, valueOf(operand)));
  gridCalls.push_back(Arena::keep(std::move(launch)));
}

void HostEvaluator::recordLaunch(const clang::Expr &at, const Value &kernels,
                                 const Configuration &configuration,
                                 llvm::function_ref<Value(unsigned, clang::QualType)> argumentAt) {
  if (state.isDead())
    return;
  const Launch common{.site = siteOf(at.getSourceRange()),
                      .grid = dimensionsOf(configuration.grid),
                      .block = dimensionsOf(configuration.block),
                      .sharedBytes = configuration.sharedBytes.is(Kind::Undefined)
                                         ? Expr(0)
                                         : configuration.sharedBytes.asInteger(),
                      .condition = conditionHere(),
                      .tailUses = tailUses};
  const Launch *first = nullptr;
  for (const Callee &callee :
       kernels.callees ? *kernels.callees : std::vector<Callee>{{1, nullptr}}) {
    Launch *launch = Arena::keep(common);
    launch->condition = launch->condition && callee.condition;
    if (const clang::FunctionDecl *kernel = callee.function) {
      kernel = kernel->getDefinition() ? kernel->getDefinition() : kernel;
      launch->kernelName = kernel->getNameAsString();
      launch->kernelKey = kernelKey(*kernel);
      for (const auto [position, parameter] : llvm::enumerate(kernel->parameters()))
        launch->arguments.push_back(
            argumentFor(*parameter, argumentAt(position, parameter->getType())));
    }
    found.push_back({launch, callee.function});
    first = first ? first : launch;
  }
  noteLaunch(*first, at, configuration.stream);
}

void HostEvaluator::noteLaunch(const Launch &launch, const clang::Expr &at, const Value &stream) {
  launch.forEachArgument([&](const Argument &passed, const std::string &) {
    if (passed.buffer && passed.buffer->kind != Buffer::Kind::Device)
      forgetBuffer(*passed.buffer);
    if (passed.number.derivation)
      tailUses->push_back(passed.number.derivation);
  });
  HostEvent &event = addEvent(HostEvent::Kind::Launch, &at);
  event.launch = &launch;
  event.stream = handleOf(stream);
}

} // namespace dcu
