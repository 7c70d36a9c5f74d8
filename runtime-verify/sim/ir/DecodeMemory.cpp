#include "runtime-verify/sim/ir/Decoder.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

namespace dcu::sim {
namespace {

std::optional<LaneOp> updateFor(const llvm::AtomicRMWInst &update) {
  using Kind = llvm::AtomicRMWInst;
  static const llvm::DenseMap<unsigned, IntegerOp> IntegerOps = {
      {Kind::Add, IntegerOp::Add},
      {Kind::Sub, IntegerOp::Subtract},
      {Kind::And, IntegerOp::And},
      {Kind::Or, IntegerOp::Or},
      {Kind::Xor, IntegerOp::Xor},
      {Kind::Min, IntegerOp::MinSigned},
      {Kind::Max, IntegerOp::MaxSigned},
      {Kind::UMin, IntegerOp::MinUnsigned},
      {Kind::UMax, IntegerOp::MaxUnsigned},
      {Kind::UIncWrap, IntegerOp::IncrementWrapping},
      {Kind::UDecWrap, IntegerOp::DecrementWrapping},
  };
  static const llvm::DenseMap<unsigned, RealOp> RealOps = {{Kind::FAdd, RealOp::Add},
                                                           {Kind::FSub, RealOp::Subtract},
                                                           {Kind::FMin, RealOp::Min},
                                                           {Kind::FMax, RealOp::Max}};
  const llvm::Type *type = update.getType();
  const unsigned kind = update.getOperation();
  if (kind == Kind::Xchg)
    return LaneOp{[](uint64_t, uint64_t value, uint64_t, uint64_t) { return value; }};
  if (IntegerOps.contains(kind))
    return integerOp(IntegerOps.lookup(kind), bitsOf(type));
  if (RealOps.contains(kind) && (type->isFloatTy() || type->isDoubleTy()))
    return realOp(RealOps.lookup(kind), type->isDoubleTy());
  return std::nullopt;
}

uint64_t exchangeIfEqual(uint64_t old, uint64_t expected, uint64_t desired, uint64_t) {
  return old == expected ? desired : old;
}

} // namespace

RegisterId Decoder::offsetBy(RegisterId pointer, uint64_t bytes) {
  return bytes ? integer(IntegerOp::Add, 64, pointer, constant(bytes)) : pointer;
}

Registers Decoder::decodeAddress(llvm::GetElementPtrInst &address) {
  if (address.getType()->isVectorTy())
    return unsupported("vectors of pointers");
  RegisterId pointer = scalar(address.getPointerOperand());
  llvm::Type *wide = llvm::Type::getInt64Ty(address.getContext());
  uint64_t fixedOffset = 0;
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    llvm::Value *operand = step.getOperand();
    const RegisterId index = convert(scalar(operand), operand->getType(), wide, true);
    if (llvm::StructType *record = step.getStructTypeOrNull())
      fixedOffset +=
          layout.getStructLayout(record)->getElementOffset(program.constants[index.index]);
    else if (index.bank == RegisterId::Constant)
      fixedOffset += program.constants[index.index] * step.getSequentialElementStride(layout);
    else
      pointer = compute(integerOp(IntegerOp::Index, 64), step.getSequentialElementStride(layout),
                        pointer, index);
  }
  return {offsetBy(pointer, fixedOffset)};
}

/// A load, or if `stored` is not null, a store.
Registers Decoder::decodeTransfer(llvm::Instruction &access, llvm::Type *type, llvm::Value *pointer,
                                  llvm::Value *stored) {
  const Registers values = stored ? valueOf(stored) : Registers();
  Registers loaded;
  for (const auto [index, leaf] : llvm::enumerate(leavesOf(type))) {
    const uint64_t bytes = layout.getTypeStoreSize(leaf.type);
    if (leaf.type->isPointerTy() && bytes != 8)
      return unsupported("32-bit pointers in memory");
    if (type->isVectorTy() && bitsOf(type) % 8)
      return unsupported("vectors of bits in memory");
    RegisterId result = emit({.op = stored ? Op::Store : Op::Load,
                              .bytes = static_cast<uint8_t>(bytes),
                              .isAtomic = access.isAtomic(),
                              .alignment = alignmentOf(llvm::commonAlignment(
                                  llvm::getLoadStoreAlignment(&access), leaf.offset)),
                              .a = offsetBy(scalar(pointer), leaf.offset),
                              .b = stored ? values[index] : RegisterId()});
    if (stored)
      continue;
    if (bitsOf(leaf.type) % 8)
      result = integer(IntegerOp::And, 64, result, constant(lowBits(bitsOf(leaf.type))));
    loaded.push_back(result);
  }
  return loaded;
}

Registers Decoder::decodeUpdate(llvm::AtomicRMWInst &update) {
  const std::optional<LaneOp> op = updateFor(update);
  if (!op)
    return unsupported("an atomic '" +
                       llvm::AtomicRMWInst::getOperationName(update.getOperation()) +
                       "' of this type");
  const unsigned bits = bitsOf(update.getType());
  return {emit({.op = Op::Update,
                .bytes = static_cast<uint8_t>(bits / 8),
                .isAtomic = true,
                .alignment = alignmentOf(update.getAlign()),
                .a = scalar(update.getPointerOperand()),
                .b = scalar(update.getValOperand()),
                .detail = bits,
                .compute = *op})};
}

Registers Decoder::decodeExchange(llvm::AtomicCmpXchgInst &exchange) {
  const unsigned bits = bitsOf(exchange.getCompareOperand()->getType());
  const RegisterId expected = scalar(exchange.getCompareOperand());
  const RegisterId old = emit({.op = Op::Update,
                               .bytes = static_cast<uint8_t>(bits / 8),
                               .isAtomic = true,
                               .a = scalar(exchange.getPointerOperand()),
                               .b = expected,
                               .c = scalar(exchange.getNewValOperand()),
                               .compute = {exchangeIfEqual}});
  return {old, integer(IntegerOp::Equal, bits, old, expected)};
}

size_t Decoder::firstLeaf(llvm::Type *type, llvm::ArrayRef<unsigned> indices) const {
  size_t before = 0;
  for (const unsigned index : indices) {
    for (unsigned earlier = 0; earlier < index; ++earlier)
      before += leavesOf(llvm::ExtractValueInst::getIndexedType(type, earlier)).size();
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  return before;
}

Registers Decoder::decodeRearrangement(llvm::Instruction &instruction) {
  Registers whole = valueOf(instruction.getOperand(0));
  llvm::Type *type = instruction.getOperand(0)->getType();
  if (auto *extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
    return Registers(llvm::ArrayRef(whole).slice(firstLeaf(type, extract->getIndices()),
                                                 leavesOf(extract->getType()).size()));
  if (auto *insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
    llvm::copy(valueOf(insert->getInsertedValueOperand()),
               whole.begin() + firstLeaf(type, insert->getIndices()));
    return whole;
  }
  if (auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    whole.append(valueOf(shuffle->getOperand(1)));
    Registers picked;
    for (const int index : shuffle->getShuffleMask())
      picked.push_back(index < 0 ? RegisterId() : whole[index]);
    return picked;
  }

  const RegisterId index = scalar(instruction.getOperand(instruction.getNumOperands() - 1));
  const auto ifIndexIs = [&](size_t element, RegisterId then, RegisterId otherwise) {
    if (index.bank == RegisterId::Constant)
      return program.constants[index.index] == element ? then : otherwise;
    return integer(IntegerOp::Select, 64, integer(IntegerOp::Equal, 64, index, constant(element)),
                   then, otherwise);
  };
  if (llvm::isa<llvm::InsertElementInst>(instruction)) {
    for (size_t element = 0; element < whole.size(); ++element)
      whole[element] = ifIndexIs(element, scalar(instruction.getOperand(1)), whole[element]);
    return whole;
  }
  RegisterId picked;
  for (size_t element = 0; element < whole.size(); ++element)
    picked = ifIndexIs(element, whole[element], picked);
  return {picked};
}

} // namespace dcu::sim
