#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <string>

namespace dcu {

/// What `run.sh` and the harness left in an experiment's folder.
class Results {
public:
  explicit Results(std::string folder);

  /// Empty if it is not there.
  std::string text(llvm::StringRef name) const { return values.lookup(name); }

  /// Why the guarded run did not end well, in one line.
  llvm::Error check() const;

  /// Of `prepared`, this needs the question and the target.
  llvm::Expected<Observation> observation(const PreparedExperiment &prepared) const;

  /// What stopped the build or one of the runs.
  std::string failure() const;

  /// Of a file in the experiment's folder; empty if it is not there.
  std::string contentOf(llvm::StringRef name) const;

private:
  std::string folder;
  llvm::StringMap<std::string> values;
};

} // namespace dcu
