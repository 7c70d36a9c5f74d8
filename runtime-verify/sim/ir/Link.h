#pragma once

#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace dcu::sim {

/// Gives the functions that `module` only declares the definitions in `library`.
///
/// They are matched by name and machine signature, not by mangled name, so it does not matter
/// whether a header declares `__shfl` as overloads or as a template, or `sincosf` with C linkage.
llvm::Error linkDefinitions(llvm::Module &module, std::unique_ptr<llvm::Module> library);

} // namespace dcu::sim
