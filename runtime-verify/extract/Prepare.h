#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace dcu {

struct ParsedFile;

/// What else an experiment can draw on.
struct Surroundings {
  struct File {
    std::string path;
    const CompileOptions *options = nullptr;
  };

  /// The experiment's file, from `parseFile`; null if it is still to be parsed.
  const ParsedFile *parsed = nullptr;
  /// Where to look for the device functions that this file only declares.
  llvm::ArrayRef<File> files;
};

/// Extracts the experiment's kernel and lays out the launch. An error is the one-line cause of an
/// inconclusive verdict.
llvm::Expected<PreparedExperiment> prepare(Question question, const Experiment &experiment,
                                           const CompileOptions &options,
                                           const Surroundings &around = {});

} // namespace dcu
