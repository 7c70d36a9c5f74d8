#pragma once

#include "analysis/frontend/parse/CompileOptions.h"
#include "analysis/model/FileReport.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace dcu {

struct AnalysisRequest {
  std::string path;
  CompileOptions compile;
  /// The names of the checks to run.
  std::vector<std::string> checks;
  Imports imports;
  bool plansRuns = false;
};

/// Parses, evaluates and checks one file in this process. Its notes are always included.
FileReport analyzeFile(const AnalysisRequest &request);

/// `request` for the first target on which `finding` holds.
AnalysisRequest requestFor(AnalysisRequest request, const Finding &finding);

/// The experiment of `finding`, which `request` gave, with some of the program's values replaced.
/// The grid, the arguments and the buffer sizes follow. Fails if the launch does not depend on any
/// of `values`, or does not happen with them. A finding of no check stands for a `RunPlan`.
llvm::Expected<Experiment> experimentWith(const AnalysisRequest &request, const Finding &finding,
                                          const Witness &values);

} // namespace dcu
