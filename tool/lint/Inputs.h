#pragma once

#include "support/Overlay.h"
#include "tool/lint/SourceTree.h"
#include "tool/options/Settings.h"

#include <set>

namespace dcu {

struct Input {
  enum class Origin {
    /// Given on the command line.
    Named,
    /// Found in a folder that was given.
    Found,
    /// Read only because a change to a given file bears on it: it includes one, or links to one.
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
  /// With the code around them, if they have a context.
  SourceTree tree;
  unsigned excluded = 0;
  /// The real paths of the files that were named or found, also of those without GPU code.
  std::set<std::string> given;
  /// They are only part of the program.
  bool isSubset = false;
};

/// The given files get a context under `--subset`; else those among `changed` do.
llvm::Expected<Inputs> findInputs(const Options &options, SettingsFinder &settings,
                                  const Overlay::Files *changed = nullptr);

} // namespace dcu
