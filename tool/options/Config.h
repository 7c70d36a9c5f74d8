#pragma once

#include "tool/options/Options.h"
#include "tool/options/PathPatterns.h"

namespace dcu {

/// What a configuration file, or one of its overrides, sets.
struct Rules {
  CheckSwitches checks;
  std::map<std::string, Severity> severities;
  std::vector<Target> targets;
  /// Paths in them are absolute.
  std::vector<std::string> flags;
  std::optional<bool> strict;
};

struct Override {
  PathPatterns paths;
  Rules rules;
};

/// A `.dcu-lint.yaml` file.
struct Config {
  Rules rules;
  PathPatterns exclude;
  /// Absolute, or empty.
  std::string baseline;
  std::vector<Override> overrides;
};

/// Reads the text of the file at `path`. An error names the line and the key.
llvm::Expected<Config> parseConfig(llvm::StringRef text, llvm::StringRef path);

} // namespace dcu
