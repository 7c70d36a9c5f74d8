#pragma once

#include "tool/options/Config.h"

namespace dcu {

/// What holds for one file: the defaults, its configuration, then the command line.
struct Settings {
  std::vector<std::string> checks;
  std::map<std::string, Severity> severities;
  CompileOptions compile;
  /// The path of a baseline, or empty.
  std::string baseline;
  bool strict = false;
  bool plansRuns = false;
  /// By its own name, or by that of the file that a link leads to.
  bool excluded = false;
  /// A configuration file had a say.
  bool configured = false;
};

/// Whether `path` has the name of a configuration file.
bool isConfigPath(llvm::StringRef path);

/// Works out each file's settings, and reads each configuration file once.
class SettingsFinder {
public:
  static llvm::Expected<SettingsFinder> create(const Options &options);

  /// `path` is absolute.
  llvm::Expected<Settings> forFile(llvm::StringRef path);

  /// The configuration files that were read so far, and the baselines that they name.
  std::vector<std::string> filesUsed() const;

private:
  explicit SettingsFinder(const Options &options) : options(&options) {}

  /// Null if no file applies.
  llvm::Expected<const Config *> configFor(llvm::StringRef path);
  llvm::Expected<const Config *> load(const std::string &file);

  const Options *options;
  PathPatterns excludes;
  std::map<std::string, Config> configs;
};

} // namespace dcu
