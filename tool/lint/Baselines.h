#pragma once

// What a run does with baselines.

#include "tool/lint/Baseline.h"
#include "tool/lint/Findings.h"

namespace dcu {

/// The baselines that a run honours: the command line's, or those that configurations name.
class Baselines {
public:
  /// Does nothing for an empty `path`, or for one that is loaded.
  llvm::Error load(const std::string &path);

  /// Drops the candidates that their baselines accept, and returns how many they were.
  llvm::Expected<size_t> hide(std::vector<Candidate> &candidates, Sources &sources);

private:
  std::map<std::string, Baseline> loaded;
};

/// Puts `candidates` in the place of the entries that `result` has looked at again. An entry stays
/// if a file that was not read in full may be why its finding is gone.
void renewBaseline(Baseline &baseline, llvm::ArrayRef<Candidate> candidates,
                   const LintResult &result, const Inputs &inputs, Sources &sources);

} // namespace dcu
