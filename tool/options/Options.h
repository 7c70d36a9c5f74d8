#pragma once

#include "analysis/frontend/parse/CompileOptions.h"
#include "analysis/model/Finding.h"
#include "support/Child.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dcu {

enum class Command {
  Lint,
  Verify,
  Port,
  Server,
  Init,
  Explain,
  ListChecks,
  ListTargets,
  Help,
  Version
};
enum class Format { Text, Json, Sarif, Github, Gitlab, Html };
enum class Language { English, Chinese };
enum class ColorMode { Auto, Always, Never };
enum class FixMode { Off, Apply, Preview };

/// The checks that are turned on or off by name. The others stay as they were.
using CheckSwitches = std::map<std::string, bool>;

struct VerifyOptions {
  /// `auto`, `hip`, `cuda` or `sim`.
  std::string backend = "auto";
  /// The values of `--set`, each name once.
  Witness values;
  std::string emitDirectory;
  std::string importDirectory;
  /// As the user wrote it, not yet split into words.
  std::string launcher;
  /// How long one kernel may run.
  double runSeconds = 20;
  /// Globs for the kernels to run whether or not they have findings.
  std::vector<std::string> kernels;
  bool runsUndecided = false;
  bool comparesWaves = false;
  /// By the kernel's name for a buffer.
  std::map<std::string, Experiment::Contents> inputs;
  std::string dumpDirectory;

  bool runsKernels() const { return !kernels.empty() || runsUndecided; }
};

/// What the command line says.
struct Options {
  Command command = Command::Lint;
  /// Files and folders; for `explain`, the name of a check.
  std::vector<std::string> paths;

  CompileOptions compile;
  /// What `--checks` says, which applies after a configuration file.
  CheckSwitches checks;
  std::vector<std::string> excludes;
  /// Replaces the search for `.dcu-lint.yaml`.
  std::string configFile;
  bool useConfig = true;
  bool subset = false;
  /// Files read as git has them staged. It implies `subset`.
  bool staged = false;
  bool strict = false;

  Format format = Format::Text;
  std::string outputFile;
  ColorMode color = ColorMode::Auto;
  bool quiet = false;
  /// Empty for `--fail-on=never`.
  std::optional<Severity> failOn = Severity::Warning;
  bool failOnPartial = false;
  bool failOnUndecided = false;
  bool coverage = false;
  bool statistics = false;
  Language language = Language::English;

  std::string diffRevision;
  std::string baselineFile;
  std::string newBaselineFile;
  FixMode fix = FixMode::Off;
  bool unsafeFixes = false;

  unsigned jobs = 1;
  ChildLimits limits;
  bool cacheResults = true;

  VerifyOptions verify;
};

} // namespace dcu
