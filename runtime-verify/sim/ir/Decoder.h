#pragma once

#include "runtime-verify/sim/ir/MemoryMap.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

#include <map>
#include <unordered_map>

namespace dcu::sim {

/// Vectors and structs are taken apart: a value has one register for each scalar in it.
using Registers = llvm::SmallVector<RegisterId, 4>;

/// A scalar inside a value.
struct Leaf {
  llvm::Type *type;
  uint64_t offset;
};

/// The width of a scalar in its register. Pointers of every address space have 64 bits there.
inline unsigned bitsOf(const llvm::Type *type) {
  return type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits();
}

/// No instruction of a device needs more than 16.
inline uint8_t alignmentOf(llvm::MaybeAlign claimed) {
  return std::min<uint64_t>(claimed.valueOrOne().value(), 16);
}

/// Does the work of `decode`. Each group of methods has a file of its own.
class Decoder {
public:
  Decoder(llvm::Function &kernel, const Launch &launch, const Limits &limits);
  llvm::Expected<Program> run();

private:
  // Decode.cpp: blocks, edges and registers.
  llvm::Error bindArguments();
  void decodeBlock(llvm::BasicBlock &source);
  Registers decodeInstruction(llvm::Instruction &instruction);
  void define(llvm::Instruction &instruction, const Registers &registers);
  void decodeExit(llvm::Instruction &exit);
  uint32_t edgeTo(llvm::BasicBlock &from, llvm::BasicBlock &to);
  void findArms();
  LineId lineOf(const llvm::Instruction &instruction);

  llvm::SmallVector<Leaf, 4> leavesOf(llvm::Type *type, uint64_t offset = 0) const;
  Registers valueOf(llvm::Value *value);
  RegisterId scalar(llvm::Value *value) { return valueOf(value).front(); }
  RegisterId constant(uint64_t bits);
  RegisterId newKept() { return {RegisterId::Kept, program.keptRegisters++}; }
  RegisterId emit(Instruction instruction);
  /// Emits a failure. Returns no registers, which `define` takes as zeros.
  Registers fail(const llvm::Twine &reason);
  Registers unsupported(const llvm::Twine &what);

  // DecodeArithmetic.cpp
  RegisterId compute(LaneOp op, uint64_t detail, RegisterId a, RegisterId b = {},
                     RegisterId c = {});
  RegisterId integer(IntegerOp op, unsigned bits, RegisterId a, RegisterId b = {},
                     RegisterId c = {});
  RegisterId real(RealOp op, llvm::Type *type, llvm::ArrayRef<RegisterId> operands,
                  uint64_t detail = 0);
  RegisterId convert(RegisterId value, llvm::Type *from, llvm::Type *to, bool isSigned);
  /// Applies `decodeOne` to the first elements of all operands, then to the second, and so on.
  Registers elementwise(llvm::Type *result, llvm::User::op_range operands,
                        llvm::function_ref<RegisterId(llvm::ArrayRef<RegisterId>)> decodeOne);
  Registers decodeBinary(llvm::Instruction &instruction);
  RegisterId decodeComparison(llvm::CmpInst &comparison, RegisterId a, RegisterId b);
  Registers decodeBitCast(llvm::Instruction &cast);
  Registers decodeArithmetic(llvm::Instruction &instruction);

  // DecodeMemory.cpp: addresses, accesses and the parts of values.
  RegisterId offsetBy(RegisterId pointer, uint64_t bytes);
  Registers decodeAddress(llvm::GetElementPtrInst &address);
  Registers decodeTransfer(llvm::Instruction &access, llvm::Type *type, llvm::Value *pointer,
                           llvm::Value *stored);
  Registers decodeUpdate(llvm::AtomicRMWInst &update);
  Registers decodeExchange(llvm::AtomicCmpXchgInst &exchange);
  size_t firstLeaf(llvm::Type *type, llvm::ArrayRef<unsigned> indices) const;
  Registers decodeRearrangement(llvm::Instruction &instruction);

  // DecodeCalls.cpp
  Registers decodeCall(llvm::CallInst &call);
  Registers decodeIntrinsic(llvm::CallInst &call);
  Registers decodePrimitive(llvm::CallInst &call, llvm::StringRef name);
  std::optional<Registers> decodeMaths(llvm::StringRef name, llvm::Type *result,
                                       llvm::User::op_range operands);
  RegisterId readSpecial(uint64_t which);

  llvm::Function &kernel;
  const Launch &launch;
  const llvm::DataLayout &layout;
  Program program;
  MemoryMap memory;

  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> blockNumbers;
  /// Where other blocks find a value, and where its own block does.
  llvm::DenseMap<const llvm::Value *, Registers> lasting, local;
  std::unordered_map<uint64_t, uint32_t> constantNumbers{{0, 0}};
  /// The blocks that hold a `MarkBranch`.
  std::vector<llvm::BasicBlock *> branchMarks;
  uint64_t callMarks = 0;

  Block *block = nullptr;
  uint32_t temporariesInBlock = 0;
  std::map<SourceLine, LineId> lineIds;
  /// That of the instruction at hand.
  LineId line = 0;
};

} // namespace dcu::sim
