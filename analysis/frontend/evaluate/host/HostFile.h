#pragma once

#include "analysis/frontend/evaluate/source/Releases.h"
#include "analysis/model/Finding.h"
#include "analysis/model/Summary.h"
#include "analysis/model/Target.h"

#include <memory>

namespace dcu {

class HostEvaluator;

/// What the evaluations of one file's host functions share.
struct HostFile {
  SourceIndex &index;
  const Target &target;
  /// Replaces the constants that the variables of those names are given.
  const Witness &overrides;
  const Imports &imports;
  FileSummary &summary;
  /// The evaluators that have run a constructor or a set-up function.
  llvm::DenseMap<const clang::FunctionDecl *, std::shared_ptr<HostEvaluator>> setUps{};
  Releases releases{index};
};

} // namespace dcu
