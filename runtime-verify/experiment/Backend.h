#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <cstdint>

namespace dcu {

/// What one experiment may use.
struct RunLimits {
  /// For running the kernel; compiling it is not counted.
  std::chrono::seconds time{20};
  /// For the kernel's buffers and the back end's records of them.
  int64_t memoryBytes = int64_t{2} << 30;
  /// Host threads; 0 for one a core.
  unsigned threads = 0;
  /// Long runs say on standard error how far they are.
  bool showsProgress = false;
};

/// Something that can run a kernel.
class Backend {
public:
  virtual ~Backend() = default;

  /// As `--backend` spells it.
  virtual llvm::StringRef name() const = 0;

  /// Answers `prepared.question`. An error is the one-line cause of an inconclusive verdict.
  /// Overruns, flagged or not, are no error: they must do no harm, and the run goes on.
  virtual llvm::Expected<Observation> run(const PreparedExperiment &prepared,
                                          const RunLimits &limits) = 0;
};

} // namespace dcu
