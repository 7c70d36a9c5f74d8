#pragma once

#include "tool/lint/SourceTree.h"
#include "tool/options/Settings.h"

namespace dcu {

struct Input {
  enum class Origin {
    /// Given on the command line.
    Named,
    /// Found in a folder that was given.
    Found,
    /// Read under `--subset` only because it includes a given file.
    Context
  };

  std::string name;
  std::string path;
  Origin origin = Origin::Named;
  Settings settings;
  /// Why a folder could not be searched.
  std::string problem;
};

/// The files of a run.
struct Inputs {
  /// Each once, in the order of their paths.
  std::vector<Input> files;
  /// Under `--subset`, the code around them that was not given.
  std::vector<std::string> others;
  SourceTree tree;
  unsigned excluded = 0;
};

llvm::Expected<Inputs> findInputs(const Options &options, SettingsFinder &settings);

} // namespace dcu
