#include "tool/lint/Lint.h"

#include "support/Files.h"
#include "tool/lint/Baseline.h"
#include "tool/lint/ChangedLines.h"
#include "tool/lint/Findings.h"
#include "tool/lint/Rounds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

/// What keeps old findings out of the report. It is read first, so that a mistake costs no wait.
struct History {
  std::optional<Baseline> baseline;
  std::optional<Baseline> newBaseline;
  std::optional<ChangedLines> changes;

  llvm::Error read(const Options &options) {
    if (!options.baselineFile.empty())
      if (llvm::Error error = baseline.emplace(options.baselineFile).load())
        return error;
    if (!options.newBaselineFile.empty()) {
      // Loading it also keeps us from overwriting what is not a baseline.
      newBaseline.emplace(options.newBaselineFile);
      return fs::is_regular_file(options.newBaselineFile) ? newBaseline->load()
                                                          : llvm::Error::success();
    }
    if (options.diffRevision.empty() || options.paths.empty())
      return llvm::Error::success();
    return ChangedLines::since(options.diffRevision, absolutePath(options.paths.front()))
        .moveInto(changes);
  }
};

llvm::Error checkInputs(const Options &options, const Inputs &inputs) {
  if (inputs.files.empty() && inputs.excluded == 0 && !options.subset)
    return llvm::createStringError("no HIP or CUDA code in " + llvm::join(options.paths, ", "));
  const bool anyCheck =
      llvm::any_of(inputs.files, [](const Input &one) { return !one.settings.checks.empty(); });
  if (!anyCheck && !inputs.files.empty() && !options.checks.empty())
    return llvm::createStringError("--checks leaves no check on");
  return llvm::Error::success();
}

/// Replaces the entries that this run has looked at again, and keeps the others.
llvm::Error record(LintResult &result, Baseline &baseline, Sources &sources) {
  std::map<std::string, std::set<llvm::StringRef>> checked;
  for (const LintedFile &file : result.files) {
    if (file.report.status == FileStatus::Failed)
      continue;
    std::set<llvm::StringRef> families;
    for (const std::string &check : file.request.checks)
      families.insert(checkFamily(check));
    checked[file.request.path].insert(families.begin(), families.end());
    for (const std::string &path : file.report.filesRead)
      checked[absolutePath(path)].insert(families.begin(), families.end());
  }
  baseline.forget([&](const std::string &path, llvm::StringRef check) {
    return checked[path].contains(check) || !fs::exists(path);
  });
  // A kept entry may be for a finding in a file that only launches, and must not count twice.
  Baseline kept = baseline;
  for (const ReportedFinding &reported : result.findings)
    if (!kept.take(reported.finding, sources))
      baseline.add(reported.finding, sources);
  result.baselined = result.findings.size();
  result.findings.clear();
  return baseline.save();
}

} // namespace

llvm::Expected<LintResult> lint(const Options &options, const Analyzer &analyzer,
                                llvm::raw_ostream *progress) {
  llvm::Expected<SettingsFinder> settings = SettingsFinder::create(options);
  if (!settings)
    return settings.takeError();
  History history;
  if (llvm::Error error = history.read(options))
    return error;
  llvm::Expected<Inputs> inputs = findInputs(options, *settings);
  if (!inputs)
    return inputs.takeError();
  if (llvm::Error error = checkInputs(options, *inputs))
    return error;

  Scheduler scheduler(options, analyzer, progress);
  LintResult result{.files = analyzeInputs(*inputs, scheduler), .excludedFiles = inputs->excluded};
  Sources sources;
  if (llvm::Error error = collectFindings(result, *inputs, options.subset, *settings, sources))
    return error;

  if (history.newBaseline)
    if (llvm::Error error = record(result, *history.newBaseline, sources))
      return error;
  if (history.baseline)
    result.baselined += std::erase_if(result.findings, [&](const ReportedFinding &reported) {
      return history.baseline->take(reported.finding, sources);
    });
  if (history.changes)
    result.outsideDiff = std::erase_if(result.findings, [&](const ReportedFinding &reported) {
      return !history.changes->touch(reported.finding);
    });
  return result;
}

} // namespace dcu
