#pragma once

#include "runtime-verify/sim/machine/Launch.h"
#include "runtime-verify/sim/machine/Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

namespace llvm {
class AllocaInst;
class Constant;
class ConstantExpr;
class DataLayout;
class GlobalValue;
} // namespace llvm

namespace dcu::sim {

/// Gives each buffer and each variable that the kernel uses a region of the program, and so knows
/// the value of every constant.
class MemoryMap {
public:
  MemoryMap(Program &program, const llvm::DataLayout &layout, const Launch &launch,
            const Limits &limits);

  /// The bits of a number or a pointer.
  uint64_t evaluate(const llvm::Constant &scalar);

  // These return the new region's address.
  uint64_t addLocal(const llvm::AllocaInst &variable, uint64_t bytes);
  uint64_t addArgument(llvm::StringRef name, llvm::ArrayRef<uint8_t> bytes);

  /// The first thing that could not be placed or evaluated.
  llvm::Error takeError();

private:
  uint64_t add(Region region);
  uint64_t addressOf(const llvm::GlobalValue &global);
  uint64_t evaluateExpression(const llvm::ConstantExpr &expression);
  void write(const llvm::Constant &value, uint8_t *to);
  uint64_t fail(const llvm::Twine &reason);

  Program &program;
  const llvm::DataLayout &layout;
  uint64_t bytesLeft;
  uint64_t dynamicSharedBytes;
  uint64_t dynamicShared = 0;
  llvm::DenseMap<const llvm::GlobalValue *, uint64_t> addresses;
  std::string failure;
};

} // namespace dcu::sim
