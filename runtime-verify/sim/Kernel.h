#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"
#include "runtime-verify/sim/machine/Launch.h"
#include "runtime-verify/sim/machine/Observer.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace dcu::sim {

/// A kernel that is compiled for the simulator.
class Kernel {
public:
  /// Compiles the one kernel that `extract.source` defines, for `options.target`.
  static llvm::Expected<Kernel> compile(const Extract &extract, const CompileOptions &options);

  /// All that it defines, in order, at little more cost than one.
  static llvm::Expected<std::vector<Kernel>> compileEach(const Extract &extract,
                                                         const CompileOptions &options);

  /// See `execute`.
  llvm::Expected<uint64_t> run(const Launch &launch, const Limits &limits,
                               Observer &observer) const;

private:
  std::shared_ptr<llvm::LLVMContext> context;
  std::shared_ptr<llvm::Module> module;
  llvm::Function *entry = nullptr;
};

} // namespace dcu::sim
