#pragma once

#include "analysis/frontend/evaluate/device/KernelRecorder.h"
#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

/// Inline PTX that moves data or reads the lane's number. Its accesses are recorded for findings.
/// The statement stays a gap, as the rest of it is not read.
class Ptx : private ModelFamily {
public:
  Ptx(const Tools &tools, KernelRecorder &recorder, Expr lane)
      : ModelFamily(tools), recorder(recorder), lane(lane) {}

  /// See `CallModels::runAssembly`.
  void run(const clang::GCCAsmStmt &assembly, llvm::MutableArrayRef<Value> operands);

private:
  struct Instruction;

  static Instruction parse(llvm::StringRef text);
  Value valueOf(llvm::StringRef operand) const;
  /// Returns whether it only hands an address or the lane's number on.
  bool move(const Instruction &instruction);
  void compare(const Instruction &instruction);
  void useMemory(const Instruction &instruction);
  void copyAsync(const Instruction &instruction);
  void record(llvm::StringRef address, Access access, Expr when = 1);

  KernelRecorder &recorder;
  const Expr lane;
  /// For accesses whose address is in a register of the statement's own.
  const clang::Expr *place = nullptr;
  const clang::GCCAsmStmt *statement = nullptr;
  /// By their names in the text, such as `%0`. Those that are not known are left out.
  llvm::StringMap<Value> registers;
};

} // namespace dcu
