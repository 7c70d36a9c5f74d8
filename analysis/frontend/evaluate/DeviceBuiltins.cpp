// The built-in variables and functions of device code, known by their names.

#include "analysis/frontend/evaluate/KernelEvaluator.h"

#include "llvm/ADT/StringSwitch.h"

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

std::optional<WaveKind> waveKindOf(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<WaveKind>>(name)
      .Cases({"__ballot", "__activemask"}, WaveKind::Ballot)
      .Cases({"__any", "__all", "__match_any", "__match_all", "__reduce_add"}, WaveKind::Vote)
      .Case("__shfl", WaveKind::Shuffle)
      .Case("__shfl_up", WaveKind::ShuffleUp)
      .Case("__shfl_down", WaveKind::ShuffleDown)
      .Case("__shfl_xor", WaveKind::ShuffleXor)
      .Cases({"__syncwarp", "__builtin_amdgcn_wave_barrier"}, WaveKind::Sync)
      .Default(std::nullopt);
}

/// The object in `&object`; null for any other operand.
const clang::Expr *addressedObject(const Call::Operand &operand) {
  const auto *unary = dyn_cast<clang::UnaryOperator>(operand.expr->IgnoreParenCasts());
  return unary && unary->getOpcode() == clang::UO_AddrOf ? unary->getSubExpr() : nullptr;
}

const clang::Expr &accessedObject(const Call &call) {
  const clang::Expr *object = addressedObject(call.arguments.front());
  return object ? *object : *call.expr;
}

} // namespace

std::optional<Expr> KernelEvaluator::position(llvm::StringRef variable, unsigned axis) {
  if (variable == "threadIdx")
    return run.threadIndex[axis];
  if (variable == "blockIdx")
    return run.blockIndex[axis];
  if (variable == "blockDim")
    return launched.block[axis].value;
  if (variable != "gridDim")
    return std::nullopt;
  run.readsGridSize |= trait::block(axis);
  return launched.grid[axis].value;
}

std::optional<Value> KernelEvaluator::builtinValue(const clang::Expr &expr) {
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
      if (!run.readsWarpSize && frame->isUserCode)
        run.readsWarpSize = siteOf(expr.getSourceRange());
      return Value::integer(int64_t{target.wavefront});
    }
    if (variable.empty() || !expr.getType()->isRecordType() || !position(variable, 0))
      return std::nullopt;
    return dim3Of(expr.getType(),
                  {Value::integer(*position(variable, 0)), Value::integer(*position(variable, 1)),
                   Value::integer(*position(variable, 2))});
  }
  const std::optional<unsigned> axis = member ? axisNamed(nameOf(*member)) : std::nullopt;
  const std::optional<Expr> value =
      axis ? position(builtinVariable(index, base), *axis) : std::nullopt;
  return value ? std::optional(Value::integer(*value)) : std::nullopt;
}

std::optional<Value> KernelEvaluator::callPosition(const Call &call) {
  const Expr wave = int64_t{target.wavefront};
  if (call.name == "__builtin_amdgcn_wavefrontsize")
    return Value::integer(wave);
  if (call.name == "__lane_id") {
    const Expr row = run.threadIndex[2] * launched.block[1].value + run.threadIndex[1];
    return Value::integer((row * launched.block[0].value + run.threadIndex[0]) % wave);
  }
  const llvm::StringRef variable = llvm::StringSwitch<llvm::StringRef>(call.name)
                                       .Case("__ockl_get_local_id", "threadIdx")
                                       .Case("__ockl_get_group_id", "blockIdx")
                                       .Case("__ockl_get_local_size", "blockDim")
                                       .Case("__ockl_get_num_groups", "gridDim")
                                       .StartsWith("__builtin_amdgcn_workitem_id_", "threadIdx")
                                       .StartsWith("__builtin_amdgcn_workgroup_id_", "blockIdx")
                                       .Default("");
  if (variable.empty())
    return std::nullopt;
  const std::optional<int64_t> axis = call.arguments.empty()
                                          ? axisNamed(call.name.take_back()).value_or(0)
                                          : valueOf(call.arguments.front()).asInteger().constant();
  if (!axis || *axis < 0 || *axis > 2)
    return std::nullopt;
  return Value::integer(*position(variable, *axis));
}

void KernelEvaluator::noteSurfaceWrite(const Call &call) {
  // Past the edge it traps, unless a boundary mode follows the coordinates.
  const size_t axes = llvm::StringSwitch<size_t>(call.name)
                          .Case("surf1Dwrite", 1)
                          .Case("surf2Dwrite", 2)
                          .Case("surf3Dwrite", 3)
                          .Default(0);
  if (axes == 0 || call.arguments.size() != 2 + axes)
    return;
  constexpr int64_t LongestSide = 1 << 17;
  Expr offset = 0;
  for (const Call::Operand &coordinate :
       llvm::reverse(llvm::ArrayRef(call.arguments).take_back(axes)))
    offset = offset * LongestSide + valueOf(coordinate).asInteger();
  const llvm::StringRef name = index.textOf(call.arguments[1].expr->getSourceRange());
  const Buffer *&surface = surfaces[name];
  if (!surface)
    surface = Arena::keep(Buffer{Buffer::Kind::Surface, name.str()});
  recordAccess(Value::pointer(surface, offset), call.arguments.front().expr->getType(), *call.expr)
      .isWrite = true;
}

std::optional<Value> KernelEvaluator::callMemory(const Call &call) {
  const llvm::StringRef name = call.name;
  const bool isAtomic = name.starts_with("atomic") || name.starts_with("unsafeAtomic") ||
                        name.starts_with("gpuAtomic") || name.starts_with("__hip_atomic");
  // A random number generator steps the state that it is given.
  if (name.contains("rand") && !call.self)
    for (const Call::Operand &operand : call.arguments)
      if (const clang::Expr *state = addressedObject(operand);
          state && operand.value.pointsIntoBuffer())
        recordAccess(operand.value, state->getType(), *state).isWrite = true;
  const bool isLoad =
      (name.starts_with("__ld") && name.size() <= 6) || name == "__builtin_nontemporal_load";
  const bool isStore = name.starts_with("__st") && name.size() == 6 && call.arguments.size() == 2;
  if (!(isAtomic || isLoad || isStore) || call.arguments.empty() || call.self)
    return std::nullopt;
  const Value pointer = valueOf(call.arguments.front());
  const clang::QualType type = elementTypeOf(typeOf(*call.arguments.front().expr));
  if (isLoad)
    return load(pointer, type, accessedObject(call));
  if (isStore) {
    store(pointer, valueOf(call.arguments.back()), type, accessedObject(call));
    return Value{};
  }
  ++work;
  if (pointer.pointsIntoBuffer()) {
    Access &access = recordAccess(pointer, type, accessedObject(call));
    access.isWrite = access.isAtomic = true;
  }
  if (pointer.is(Value::Kind::Address))
    noteArrayAccess(*pointer.location, /*isWrite=*/true, accessedObject(call));
  forget(pointer);
  return unknownOf(call.expr->getType());
}

std::optional<Value> KernelEvaluator::callAcrossLanes(const Call &call) {
  llvm::StringRef name = call.name;
  llvm::ArrayRef<Call::Operand> arguments = call.arguments;
  const bool hasMask = name.consume_back("_sync");
  const std::optional<WaveKind> kind = waveKindOf(name);
  if (!kind || (hasMask && arguments.empty()))
    return std::nullopt;
  WaveOperation operation{operationAt(*call.expr), *kind};
  if (hasMask)
    operation.mask = valueOf(arguments.consume_front()).asInteger();
  if (name.starts_with("__shfl") && arguments.size() >= 2) {
    const Value lane = valueOf(arguments[1]);
    operation.lane = lane.asInteger();
    operation.constant = lane.marks.constant;
    if (arguments.size() > 2 && !llvm::isa<clang::CXXDefaultArgExpr>(arguments[2].expr))
      operation.width = valueOf(arguments[2]).asInteger();
  }
  if (name == "__ballot" && !arguments.empty())
    operation.vote = truth(valueOf(arguments.front()));
  operation.isInLibrary = !frame->isUserCode;
  run.waveOperations.push_back(operation);
  ++work;
  Value result = unknownOf(call.expr->getType());
  if (kind == WaveKind::Ballot)
    result.marks.ballot = static_cast<int>(run.waveOperations.size()) - 1;
  return result;
}

std::optional<Value> KernelEvaluator::callModelled(const Call &call) {
  if (call.name.starts_with("__syncthreads") || call.name == "__builtin_amdgcn_s_barrier") {
    run.barriers.push_back({operationAt(*call.expr)});
    loaded.clear();
    return freshValue(context, call.expr->getType(), {});
  }
  if (call.name == "printf") {
    run.prints = run.prints ? run.prints : siteOf(call.expr->getSourceRange());
    return unknownOf(call.expr->getType());
  }
  if (call.name == "__trap" || call.name == "__builtin_trap") {
    abortPath();
    return Value{};
  }
  // Real SDK headers wrap `threadIdx.x` and its kind in objects that convert to their value.
  if (llvm::isa_and_present<clang::CXXConversionDecl>(call.callee) && call.self &&
      call.self->value.is(Value::Kind::Address)) {
    const Value object = state.read(context, *call.self->value.location, {});
    if (object.is(Value::Kind::Integer) && isInteger(call.expr->getType()))
      return object;
  }
  if (std::optional<Value> result = callPosition(call))
    return result;
  noteSurfaceWrite(call);
  if (std::optional<Value> result = callMemory(call))
    return result;
  return callAcrossLanes(call);
}

} // namespace dcu
