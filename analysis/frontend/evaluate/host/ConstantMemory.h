#pragma once

#include "analysis/frontend/evaluate/Call.h"
#include "analysis/frontend/evaluate/memory/Memory.h"
#include "analysis/model/Launch.h"

#include "llvm/ADT/MapVector.h"

namespace dcu {

/// What the host has copied to `__constant__` variables. No kernel can change them, so they are
/// arguments of the launches that follow.
class ConstantMemory : private Part {
public:
  explicit ConstantMemory(Machine &machine) : Part(machine) {}

  /// `call` is of the runtime's function `name`.
  void noteCall(const Call &call, llvm::StringRef name, Memory &memory);
  /// A call of `function` is not followed.
  void noteSkipped(const clang::FunctionDecl &function);
  /// Those that `kernel` uses, and that hold a known integer or pointer.
  std::vector<Argument> argumentsOf(const clang::FunctionDecl &kernel);

private:
  /// Undefined unless `copy` fills all of `variable` from one object of its type.
  Value sourceOf(const Call &copy, const clang::VarDecl &variable, Memory &memory);

  llvm::MapVector<const clang::VarDecl *, const Location *> contents;
  /// A copy may reach these by their address.
  llvm::DenseSet<const clang::VarDecl *> exposed;
};

} // namespace dcu
