#include "runtime-verify/sim/ir/MemoryMap.h"

#include "runtime-verify/sim/ir/Names.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

#include <cstring>

namespace dcu::sim {
namespace {

/// The same on AMD's and NVIDIA's targets.
constexpr unsigned SharedAddressSpace = 3;

} // namespace

MemoryMap::MemoryMap(Program &program, const llvm::DataLayout &layout, const Launch &launch,
                     const Limits &limits)
    : program(program), layout(layout), bytesLeft(limits.memoryBytes),
      dynamicSharedBytes(launch.dynamicSharedBytes) {
  add({});
  for (size_t index = 0; index < launch.buffers.size(); ++index) {
    const Launch::Buffer &buffer = launch.buffers[index];
    add({.name = buffer.name,
         .size = buffer.bytes.size(),
         .data = buffer.bytes.data(),
         .buffer = static_cast<int>(index)});
  }
}

uint64_t MemoryMap::fail(const llvm::Twine &reason) {
  if (failure.empty())
    failure = reason.str();
  return 0;
}

llvm::Error MemoryMap::takeError() {
  return failure.empty() ? llvm::Error::success() : llvm::createStringError(failure);
}

uint64_t MemoryMap::add(Region region) {
  if (program.regions.size() == MaxRegions)
    return fail("the kernel uses more than " + llvm::Twine(MaxRegions) + " buffers and variables");
  if (region.buffer < 0) {
    if (region.size > bytesLeft)
      return fail("'" + region.name + "' does not fit in the simulator's memory limit");
    bytesLeft -= region.size;
    if (region.space == Region::Space::Global) {
      region.data = program.storage.emplace_back(region.size).data();
    } else {
      uint64_t &frame =
          region.space == Region::Space::Shared ? program.sharedBytes : program.privateBytes;
      region.frameOffset = frame;
      frame += llvm::alignTo(region.size, 8);
    }
  }
  program.regions.push_back(std::move(region));
  return regionStart(program.regions.size() - 1);
}

uint64_t MemoryMap::addLocal(const llvm::AllocaInst &variable, uint64_t bytes) {
  return add({.name = variable.hasName() ? demangleVariable(variable.getName()) : "a local array",
              .space = Region::Space::Private,
              .size = bytes});
}

uint64_t MemoryMap::addArgument(llvm::StringRef name, llvm::ArrayRef<uint8_t> bytes) {
  const uint64_t address = add({.name = name.str(), .size = bytes.size()});
  if (address)
    llvm::copy(bytes, program.regions.back().data);
  return address;
}

uint64_t MemoryMap::addressOf(const llvm::GlobalValue &global) {
  if (const auto known = addresses.find(&global); known != addresses.end())
    return known->second;
  Region region{.name = demangleVariable(global.getName())};
  const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable && variable->getValueType()->isSized())
    region.size = layout.getTypeAllocSize(variable->getValueType());

  if (global.getAddressSpace() == SharedAddressSpace) {
    region.space = Region::Space::Shared;
    if (!global.isDeclaration())
      return addresses[&global] = add(std::move(region));
    // Every `extern __shared__` array names the same memory.
    region.size = dynamicSharedBytes;
    return dynamicShared ? dynamicShared : dynamicShared = add(std::move(region));
  }

  const uint64_t address = add(std::move(region));
  addresses[&global] = address;
  if (address && variable && variable->hasInitializer())
    write(*variable->getInitializer(), program.regions.back().data);
  return address;
}

void MemoryMap::write(const llvm::Constant &value, uint8_t *to) {
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value))
    return;
  if (const auto *data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value)) {
    llvm::copy(data->getRawDataValues(), to);
    return;
  }
  llvm::Type *type = value.getType();
  if (!type->isAggregateType() && !type->isVectorTy()) {
    const uint64_t bits = evaluate(value);
    std::memcpy(to, &bits, std::min<size_t>(sizeof bits, layout.getTypeStoreSize(type)));
    return;
  }
  auto *record = llvm::dyn_cast<llvm::StructType>(type);
  for (unsigned index = 0; const llvm::Constant *part = value.getAggregateElement(index); ++index)
    write(*part, to + (record ? layout.getStructLayout(record)->getElementOffset(index)
                              : index * layout.getTypeAllocSize(part->getType())));
}

uint64_t MemoryMap::evaluate(const llvm::Constant &scalar) {
  if (scalar.isNullValue() || llvm::isa<llvm::UndefValue>(scalar))
    return 0;
  if (const auto *integer = llvm::dyn_cast<llvm::ConstantInt>(&scalar))
    return integer->getValue().zextOrTrunc(64).getZExtValue();
  if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&scalar))
    return real->getValue().bitcastToAPInt().zextOrTrunc(64).getZExtValue();
  if (const auto *alias = llvm::dyn_cast<llvm::GlobalAlias>(&scalar))
    return evaluate(*alias->getAliasee());
  if (const auto *global = llvm::dyn_cast<llvm::GlobalValue>(&scalar))
    return addressOf(*global);
  if (const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(&scalar))
    return evaluateExpression(*expression);
  return fail("the simulator does not support the address of a label");
}

uint64_t MemoryMap::evaluateExpression(const llvm::ConstantExpr &expression) {
  const llvm::Type *type = expression.getType();
  const uint64_t mask = lowBits(type->isIntegerTy() ? type->getIntegerBitWidth() : 64);
  const uint64_t first = evaluate(*expression.getOperand(0));
  if (expression.isCast())
    return first & mask;
  if (const auto *element = llvm::dyn_cast<llvm::GEPOperator>(&expression)) {
    llvm::APInt offset(layout.getIndexTypeSizeInBits(element->getType()), 0);
    if (element->accumulateConstantOffset(layout, offset))
      return first + offset.getSExtValue();
  }
  switch (expression.getOpcode()) {
  case llvm::Instruction::Add:
    return (first + evaluate(*expression.getOperand(1))) & mask;
  case llvm::Instruction::Sub:
    return (first - evaluate(*expression.getOperand(1))) & mask;
  case llvm::Instruction::Xor:
    return first ^ evaluate(*expression.getOperand(1));
  default:
    return fail("the simulator does not support a constant '" +
                llvm::Twine(expression.getOpcodeName()) + "'");
  }
}

} // namespace dcu::sim
