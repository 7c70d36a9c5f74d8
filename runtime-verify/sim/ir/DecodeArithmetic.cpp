#include "runtime-verify/sim/ir/Decoder.h"

namespace dcu::sim {
namespace {

std::optional<IntegerOp> integerOpFor(unsigned opcode) {
  static const llvm::DenseMap<unsigned, IntegerOp> Ops = {
      {llvm::Instruction::Add, IntegerOp::Add},
      {llvm::Instruction::Sub, IntegerOp::Subtract},
      {llvm::Instruction::Mul, IntegerOp::Multiply},
      {llvm::Instruction::UDiv, IntegerOp::DivideUnsigned},
      {llvm::Instruction::SDiv, IntegerOp::DivideSigned},
      {llvm::Instruction::URem, IntegerOp::RemainderUnsigned},
      {llvm::Instruction::SRem, IntegerOp::RemainderSigned},
      {llvm::Instruction::Shl, IntegerOp::ShiftLeft},
      {llvm::Instruction::LShr, IntegerOp::ShiftRightUnsigned},
      {llvm::Instruction::AShr, IntegerOp::ShiftRightSigned},
      {llvm::Instruction::And, IntegerOp::And},
      {llvm::Instruction::Or, IntegerOp::Or},
      {llvm::Instruction::Xor, IntegerOp::Xor},
  };
  const auto found = Ops.find(opcode);
  return found == Ops.end() ? std::nullopt : std::optional(found->second);
}

RealOp realOpFor(unsigned opcode) {
  switch (opcode) {
  case llvm::Instruction::FAdd:
    return RealOp::Add;
  case llvm::Instruction::FSub:
    return RealOp::Subtract;
  case llvm::Instruction::FMul:
    return RealOp::Multiply;
  default:
    return RealOp::Divide;
  }
}

uint64_t fractionBits(const llvm::Type *narrow) { return narrow->getFPMantissaWidth() - 1; }

/// Arithmetic on `half` and `bfloat` is done in `float`.
llvm::Type *workingType(llvm::Type *type) {
  return type->is16bitFPTy() ? llvm::Type::getFloatTy(type->getContext()) : type;
}

} // namespace

RegisterId Decoder::compute(LaneOp op, uint64_t detail, RegisterId a, RegisterId b, RegisterId c) {
  const auto isConstant = [](RegisterId id) { return id.bank == RegisterId::Constant; };
  if (isConstant(a) && isConstant(b) && isConstant(c))
    return constant(op.one(program.constants[a.index], program.constants[b.index],
                           program.constants[c.index], detail));
  return emit({.op = Op::Compute, .a = a, .b = b, .c = c, .detail = detail, .compute = op});
}

RegisterId Decoder::integer(IntegerOp op, unsigned bits, RegisterId a, RegisterId b, RegisterId c) {
  return compute(integerOp(op, bits), bits, a, b, c);
}

RegisterId Decoder::real(RealOp op, llvm::Type *type, llvm::ArrayRef<RegisterId> operands,
                         uint64_t detail) {
  llvm::Type *working = workingType(type);
  std::array<RegisterId, 3> in{};
  for (size_t index = 0; index < operands.size(); ++index)
    in[index] = convert(operands[index], type, working, true);
  const RegisterId result = compute(realOp(op, working->isDoubleTy()), detail, in[0], in[1], in[2]);
  const bool isTest = op == RealOp::Compare || op == RealOp::IsInClass;
  return isTest ? result : convert(result, working, type, true);
}

RegisterId Decoder::convert(RegisterId value, llvm::Type *from, llvm::Type *to, bool isSigned) {
  if (from == to)
    return value;
  if (from->is16bitFPTy())
    return convert(compute(realOp(RealOp::FromNarrow, false), fractionBits(from), value),
                   workingType(from), to, isSigned);
  if (to->is16bitFPTy()) {
    llvm::Type *wide = from->isFloatTy() ? from : llvm::Type::getDoubleTy(to->getContext());
    return compute(realOp(RealOp::ToNarrow, wide->isDoubleTy()), fractionBits(to),
                   convert(value, from, wide, isSigned));
  }
  if (from->isFloatingPointTy()) {
    const RealOp op = to->isFloatingPointTy() ? RealOp::ToOtherPrecision
                      : isSigned              ? RealOp::ToSigned
                                              : RealOp::ToUnsigned;
    return compute(realOp(op, from->isDoubleTy()), bitsOf(to), value);
  }
  if (to->isFloatingPointTy())
    return compute(realOp(isSigned ? RealOp::FromSigned : RealOp::FromUnsigned, to->isDoubleTy()),
                   bitsOf(from), value);

  const bool extendsSign = isSigned && bitsOf(to) > bitsOf(from);
  if (extendsSign)
    value = integer(IntegerOp::SignExtend, bitsOf(from), value);
  if (bitsOf(to) < (extendsSign ? 64 : bitsOf(from)))
    value = integer(IntegerOp::And, 64, value, constant(lowBits(bitsOf(to))));
  return value;
}

Registers
Decoder::elementwise(llvm::Type *result, llvm::User::op_range operands,
                     llvm::function_ref<RegisterId(llvm::ArrayRef<RegisterId>)> decodeOne) {
  llvm::SmallVector<Registers, 3> values;
  for (llvm::Value *operand : operands)
    values.push_back(valueOf(operand));
  Registers results;
  for (size_t element = 0, count = leavesOf(result).size(); element < count; ++element) {
    Registers in;
    for (const Registers &value : values)
      in.push_back(value[value.size() == 1 ? 0 : element]);
    results.push_back(decodeOne(in));
  }
  return results;
}

Registers Decoder::decodeBinary(llvm::Instruction &instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem)
    return *decodeMaths("fmod", instruction.getType(), instruction.operands());
  llvm::Type *type = instruction.getType()->getScalarType();
  const std::optional<IntegerOp> op = integerOpFor(instruction.getOpcode());
  return elementwise(instruction.getType(), instruction.operands(), [&](auto in) {
    return op ? integer(*op, bitsOf(type), in[0], in[1])
              : real(realOpFor(instruction.getOpcode()), type, in);
  });
}

RegisterId Decoder::decodeComparison(llvm::CmpInst &comparison, RegisterId a, RegisterId b) {
  llvm::Type *type = comparison.getOperand(0)->getType()->getScalarType();
  const llvm::CmpInst::Predicate predicate = comparison.getPredicate();
  if (comparison.isFPPredicate())
    return real(RealOp::Compare, type, {a, b}, predicate);
  if (comparison.isEquality())
    return integer(predicate == llvm::CmpInst::ICMP_EQ ? IntegerOp::Equal : IntegerOp::NotEqual,
                   bitsOf(type), a, b);
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate))
    std::swap(a, b);
  const bool isSigned = comparison.isSigned();
  const IntegerOp op = comparison.isStrictPredicate()
                           ? (isSigned ? IntegerOp::LessSigned : IntegerOp::LessUnsigned)
                           : (isSigned ? IntegerOp::AtMostSigned : IntegerOp::AtMostUnsigned);
  return integer(op, bitsOf(type), a, b);
}

/// Each element of the result is put together from the source's elements that overlap it.
Registers Decoder::decodeBitCast(llvm::Instruction &cast) {
  Registers source = valueOf(cast.getOperand(0));
  const unsigned fromBits = bitsOf(cast.getOperand(0)->getType()), toBits = bitsOf(cast.getType());
  if (fromBits == toBits)
    return source;
  Registers results;
  for (unsigned start = 0; start < source.size() * fromBits; start += toBits) {
    RegisterId joined;
    for (unsigned from = start / fromBits * fromBits; from < start + toBits; from += fromBits) {
      const RegisterId part =
          integer(from < start ? IntegerOp::ShiftRightUnsigned : IntegerOp::ShiftLeft, 64,
                  source[from / fromBits], constant(from < start ? start - from : from - start));
      joined = integer(IntegerOp::Or, 64, joined, part);
    }
    results.push_back(integer(IntegerOp::And, 64, joined, constant(lowBits(toBits))));
  }
  return results;
}

Registers Decoder::decodeArithmetic(llvm::Instruction &instruction) {
  const unsigned opcode = instruction.getOpcode();
  llvm::Type *type = instruction.getType()->getScalarType();
  const auto each = [&](auto decodeOne) {
    return elementwise(instruction.getType(), instruction.operands(), decodeOne);
  };
  if (instruction.isBinaryOp())
    return decodeBinary(instruction);
  if (auto *comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction))
    return each([&](auto in) { return decodeComparison(*comparison, in[0], in[1]); });
  if (opcode == llvm::Instruction::BitCast)
    return decodeBitCast(instruction);
  if (instruction.isCast()) {
    llvm::Type *from = instruction.getOperand(0)->getType()->getScalarType();
    const bool isSigned = opcode == llvm::Instruction::SExt ||
                          opcode == llvm::Instruction::SIToFP ||
                          opcode == llvm::Instruction::FPToSI;
    return each([&](auto in) { return convert(in[0], from, type, isSigned); });
  }
  switch (opcode) {
  case llvm::Instruction::FNeg:
    return each([&](auto in) {
      return integer(IntegerOp::Xor, 64, in[0], constant(1ULL << (bitsOf(type) - 1)));
    });
  case llvm::Instruction::Select:
    return each([&](auto in) { return integer(IntegerOp::Select, 64, in[0], in[1], in[2]); });
  case llvm::Instruction::Freeze:
    return valueOf(instruction.getOperand(0));
  default:
    return unsupported("the instruction '" + llvm::Twine(instruction.getOpcodeName()) + "'");
  }
}

} // namespace dcu::sim
