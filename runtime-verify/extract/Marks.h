#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"
#include "runtime-verify/extract/Sites.h"

#include "llvm/Support/Error.h"

namespace dcu {

struct OperationMarks {
  std::vector<TokenEdits::Wrap> wraps;
  unsigned markedCalls = 0;
  bool marksSwitch = false;
  /// The element size of the array that a flagged access indexes, or else the access's size.
  int64_t elementBytes = 1;
};

/// Wraps the experiment's flagged operation, and the calls that lead to it, in the marks that
/// `Extract` describes.
llvm::Expected<OperationMarks> markOperation(Question question, const Experiment &experiment,
                                             const Sites &sites, const TokenText &tokens);

/// The definitions that the marks need.
llvm::StringRef markDefinitions();

/// Wraps every access in a probe that keeps it from faulting a device. They go outside the marks.
std::vector<TokenEdits::Wrap> guardAccesses(PreparedExperiment &prepared, const Sites &sites,
                                            const clang::FunctionDecl &kernel,
                                            const TokenText &tokens);

} // namespace dcu
