#include "tool/Init.h"

#include "support/Files.h"
#include "tool/lint/Lint.h"
#include "tool/lint/Paths.h"
#include "tool/lint/Text.h"
#include "tool/options/Names.h"
#include "tool/report/Language.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral ConfigName = ".dcu-lint.yaml";

std::string quoted(llvm::StringRef text) {
  return '"' + llvm::yaml::escape(text, /*EscapePrintable=*/false) + '"';
}

/// A setting that the command line does not give stands as a comment, with `example`.
std::string setting(llvm::StringRef key, llvm::ArrayRef<std::string> values,
                    llvm::StringRef example) {
  return values.empty()
             ? ("# " + key + ": " + example + "\n").str()
             : (key + ": [" + llvm::join(llvm::map_range(values, quoted), ", ") + "]\n").str();
}

std::vector<std::string> globsOf(const CheckSwitches &switches) {
  // As after `-*`, which also has to hold for the checks of later releases.
  const bool startsOff = switches.size() == checkNames().size() &&
                         llvm::is_contained(llvm::make_second_range(switches), false);
  std::vector<std::string> globs(startsOff ? 1 : 0, "-*");
  for (const auto &[check, isOn] : switches)
    if (isOn || !startsOff)
      globs.push_back(isOn ? check : "-" + check);
  return globs;
}

std::string configFor(const Options &options) {
  std::vector<std::string> targets;
  if (options.compile.target.chosenByUser)
    targets.push_back(options.compile.target.name);
  for (const Target &other : options.compile.otherTargets)
    targets.push_back(other.name);
  return "# See 'dcu-lint --list-checks', 'dcu-lint --list-targets' and "
         "docs/configuration.md.\nversion: 1\n" +
         setting("target", targets, "K100_AI") +
         setting("checks", globsOf(options.checks), "[-block-size-wavefront]") +
         setting("flags", options.compile.flags, "[-Iinclude, -DUSE_HIP]") +
         setting("exclude", options.excludes, "[third_party]") +
         (options.strict ? "strict: true\n" : "") +
         (options.newBaselineFile.empty()
              ? ""
              : "baseline: " + quoted(shortPath(absolutePath(options.newBaselineFile))) + "\n");
}

} // namespace

llvm::Error writeStartingFiles(Options options, const Analyzer &analyzer,
                               llvm::raw_ostream &errors) {
  if (options.newBaselineFile.empty())
    options.newBaselineFile = std::exchange(options.baselineFile, "");
  for (const llvm::StringRef name : {llvm::StringRef(ConfigName), llvm::StringRef(".dcu-lint.yml"),
                                     llvm::StringRef(options.newBaselineFile)})
    if (!name.empty() && pathExists(name))
      return llvm::createStringError(name + " is there already, and init replaces no file");
  for (const std::string &path : options.paths)
    if (!pathExists(path))
      return llvm::createStringError(path + " does not exist");
  if (!options.newBaselineFile.empty()) {
    options.useConfig = false;
    if (options.paths.empty())
      options.paths = {"."};
    llvm::Expected<LintResult> result = lint(options, analyzer, nullptr);
    if (!result)
      return result.takeError();
    writeProblems(*result, errors);
    errors << translateLines("dcu-lint: recorded " + counted(result->baselined, "finding") +
                                 " in " + printable(options.newBaselineFile) + "\n",
                             options.language);
  }
  if (llvm::Error error = replaceFile(ConfigName, configFor(options)))
    return error;
  errors << translateLines("dcu-lint: wrote " + std::string(ConfigName) + "\n", options.language);
  return llvm::Error::success();
}

} // namespace dcu
