#pragma once

#include "tool/lint/Lint.h"

namespace dcu {

/// The parts of dcu-lint that read and run code.
struct Services {
  using Lint = llvm::function_ref<llvm::Expected<LintResult>(Observe)>;

  Analyzer analyzer;
  std::function<llvm::Expected<LintResult>(const Options &, Lint)> verify;
};

/// Does what the arguments after the program's name ask, and returns the exit status.
int runTool(llvm::ArrayRef<const char *> arguments, const Services &services,
            llvm::raw_ostream &out, llvm::raw_ostream &errors);

} // namespace dcu
