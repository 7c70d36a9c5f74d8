#include "runtime-verify/sim/ir/Decoder.h"
#include "runtime-verify/sim/ir/Names.h"
#include "runtime-verify/sim/machine/Maths.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

namespace dcu::sim {
namespace {

std::optional<IntegerOp> integerIntrinsic(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<IntegerOp>>(name)
      .Case("abs", IntegerOp::Absolute)
      .Case("bitreverse", IntegerOp::ReverseBits)
      .Case("bswap", IntegerOp::ReverseBytes)
      .Case("ctlz", IntegerOp::LeadingZeros)
      .Case("ctpop", IntegerOp::CountOnes)
      .Case("cttz", IntegerOp::TrailingZeros)
      .Case("fshl", IntegerOp::FunnelLeft)
      .Case("fshr", IntegerOp::FunnelRight)
      .Case("smax", IntegerOp::MaxSigned)
      .Case("smin", IntegerOp::MinSigned)
      .Case("umax", IntegerOp::MaxUnsigned)
      .Case("umin", IntegerOp::MinUnsigned)
      .Default(std::nullopt);
}

/// Hints to the compiler or the scheduler.
bool changesNothing(llvm::StringRef intrinsic) {
  static constexpr llvm::StringLiteral Names[] = {"amdgcn.s.setprio",
                                                  "amdgcn.s.sleep",
                                                  "amdgcn.s.waitcnt",
                                                  "amdgcn.sched.barrier",
                                                  "amdgcn.sched.group.barrier",
                                                  "amdgcn.wave.barrier",
                                                  "donothing",
                                                  "prefetch"};
  return llvm::is_contained(Names, intrinsic);
}

/// `sinf`, `__sinf`, `sin` and `__ocml_sin_f32` all give `sin`.
llvm::SmallVector<llvm::StringRef, 2> mathsNames(llvm::StringRef name) {
  if (name.consume_front("__ocml_"))
    return {name.rsplit('_').first};
  name.consume_front("__");
  if (name.ends_with("f"))
    return {name, name.drop_back()};
  return {name};
}

bool isNumber(const llvm::Type *type) { return type->isFPOrFPVectorTy() || type->isIntegerTy(); }

} // namespace

Registers Decoder::decodeCall(llvm::CallInst &call) {
  if (const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
    const llvm::StringRef text = assembly->getAsmString().trim();
    if (text.empty() && call.getType()->isVoidTy())
      return {};
    return unsupported("inline assembly ('" + text.substr(0, text.find_first_of(" \t\r\n")) + "')");
  }
  const llvm::Function *callee = call.getCalledFunction();
  if (!callee)
    return fail("the kernel calls through a pointer to no function of that type");
  if (callee->isIntrinsic())
    return decodeIntrinsic(call);
  llvm::StringRef symbol = callee->getName();
  if (symbol.consume_front("__sim_"))
    return decodePrimitive(call, symbol);

  const FunctionName name = demangleFunction(symbol);
  if (!callee->isDeclaration())
    return fail("the call to '" + name.base + "' is nested too deeply for the simulator");
  if (name.base == "printf") {
    emit({.op = Op::Print, .detail = program.prints.size()});
    program.prints.emplace_back();
    for (llvm::Value *argument : call.args())
      llvm::append_range(program.prints.back(), valueOf(argument));
    return {};
  }
  if (name.scope.empty() || name.scope == "std")
    for (const llvm::StringRef candidate : mathsNames(name.base))
      if (std::optional<Registers> result = decodeMaths(candidate, call.getType(), call.args()))
        return *result;
  return fail("the simulator has no definition of '" +
              (name.scope.empty() ? "" : name.scope + "::") + name.base + name.parameters + "'");
}

/// Computes in `double` and rounds once.
std::optional<Registers> Decoder::decodeMaths(llvm::StringRef name, llvm::Type *result,
                                              llvm::User::op_range operands) {
  const llvm::SmallVector<llvm::Value *, 3> values(operands);
  if (!isNumber(result) ||
      !llvm::all_of(values, [](const llvm::Value *value) { return isNumber(value->getType()); }))
    return std::nullopt;
  llvm::Type *element = result->getScalarType();
  if (values.size() == 3 && (name == "fma" || name == "fmuladd"))
    return elementwise(result, operands,
                       [&](auto in) { return real(RealOp::MultiplyAdd, element, in); });

  const std::optional<LaneOp> function = findMathsFunction(name, values.size());
  if (!function)
    return std::nullopt;
  llvm::Type *wide = llvm::Type::getDoubleTy(result->getContext());
  return elementwise(result, operands, [&](auto in) {
    std::array<RegisterId, 2> widened{};
    for (size_t index = 0; index < in.size(); ++index)
      widened[index] = convert(in[index], values[index]->getType()->getScalarType(), wide, true);
    return convert(compute(*function, 0, widened[0], widened[1]), wide, element, true);
  });
}

Registers Decoder::decodeIntrinsic(llvm::CallInst &call) {
  const llvm::StringRef name =
      llvm::Intrinsic::getBaseName(call.getIntrinsicID()).drop_front(std::size("llvm"));
  const auto argument = [&](unsigned index) { return scalar(call.getArgOperand(index)); };
  llvm::Type *type = call.getType();

  if (llvm::isa<llvm::MemTransferInst, llvm::MemSetInst>(call)) {
    emit({.op = llvm::isa<llvm::MemSetInst>(call) ? Op::Fill : Op::Copy,
          .alignment = alignmentOf(call.getParamAlign(0)),
          .sourceAlignment = alignmentOf(call.getParamAlign(1)),
          .a = argument(0),
          .b = argument(1),
          .c = argument(2)});
    return {};
  }
  if (name == "expect" || name == "expect.with.probability" || name == "launder.invariant.group")
    return {argument(0)};
  if (changesNothing(name) || llvm::cast<llvm::IntrinsicInst>(call).isAssumeLikeIntrinsic())
    return {};
  if (name == "trap" || name == "debugtrap")
    return fail("the kernel trapped");
  if (name == "is.fpclass")
    return {real(RealOp::IsInClass, call.getArgOperand(0)->getType(), {argument(0)},
                 program.constants[argument(1).index])};
  if (const std::optional<IntegerOp> op = integerIntrinsic(name))
    return elementwise(type, call.args(), [&](auto in) {
      return integer(*op, bitsOf(type), in[0], in[1 % in.size()], in.back());
    });
  if (std::optional<Registers> result = decodeMaths(name, type, call.args()))
    return *result;
  return unsupported("the built-in function 'llvm." + name + "'");
}

/// The functions that `device/Definitions.hip` is built on, and the marks.
Registers Decoder::decodePrimitive(llvm::CallInst &call, llvm::StringRef name) {
  Registers in;
  for (llvm::Value *argument : call.args())
    in.push_back(scalar(argument));

  if (name == "special" && in[0].bank == RegisterId::Constant)
    return {readSpecial(program.constants[in[0].index])};
  if (name == "ballot")
    return {emit({.op = Op::Ballot, .a = in[0]})};
  if (name == "shuffle")
    return {emit({.op = Op::Shuffle, .a = in[0], .b = in[1]})};
  if (name == "assertion_failed")
    return fail("an assertion in the kernel failed on the generated data");

  if (name == "vote") {
    emit({.op = Op::Vote, .a = in[0]});
  } else if (name == "access") {
    emit({.op = Op::MarkBounds, .a = in[2], .b = in[3]});
    emit({.op = Op::MarkAccess, .a = in[0], .b = in[1], .c = in.back()});
  } else if (name == "branch") {
    emit({.op = Op::MarkBranch, .a = in[0], .c = in.back()});
    branchMarks.push_back(call.getParent());
  } else if (name == "reach") {
    emit({.op = Op::MarkCall, .c = in.back(), .detail = callMarks++});
  } else if (name != "barrier") {
    return unsupported("'__sim_" + name + "'");
  }
  return {};
}

RegisterId Decoder::readSpecial(uint64_t which) {
  const auto axisOf = [&](Special first) { return which - static_cast<uint64_t>(first); };
  if (axisOf(Special::BlockSize) < 3)
    return constant(launch.block[axisOf(Special::BlockSize)]);
  if (axisOf(Special::GridSize) < 3)
    return constant(launch.grid[axisOf(Special::GridSize)]);
  if (axisOf(Special::WaveSize) == 0)
    return constant(launch.waveSize);
  return emit({.op = Op::ReadSpecial, .detail = which});
}

} // namespace dcu::sim
