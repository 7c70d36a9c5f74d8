#include "tool/lint/Lint.h"

#include "support/Files.h"
#include "tool/lint/Age.h"
#include "tool/lint/Baselines.h"
#include "tool/lint/Git.h"
#include "tool/lint/Kernels.h"
#include "tool/lint/Rounds.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using Bearing = Candidate::Bearing;

llvm::Error checkInputs(const Options &options, const Inputs &inputs) {
  if (inputs.files.empty() && inputs.excluded == 0 && !options.subset)
    return llvm::createStringError("no HIP or CUDA code in " + llvm::join(options.paths, ", "));
  const bool anyCheck =
      llvm::any_of(inputs.files, [](const Input &one) { return !one.settings.checks.empty(); });
  if (!anyCheck && !inputs.files.empty() && !options.checks.empty())
    return llvm::createStringError("--checks leaves no check on");
  return llvm::Error::success();
}

/// Keeps the report from being written over a file of the run, under any of its names.
llvm::Error checkNotOutput(const Options &options, llvm::ArrayRef<std::string> paths) {
  if (options.outputFile.empty() || options.outputFile == "-")
    return llvm::Error::success();
  const std::string output = realPath(options.outputFile);
  for (const std::string &path : paths)
    if (!path.empty() && realPath(path) == output)
      return llvm::createStringError("--output " + options.outputFile +
                                     " names a file that the run itself uses");
  return llvm::Error::success();
}

llvm::Expected<TreeState> readRevision(const Options &options, const std::string &name) {
  if (name.starts_with("-"))
    return llvm::createStringError("that is not a revision; to preview fixes, use --fix-preview");
  llvm::Expected<Git> git = Git::around(options.paths.empty() ? "." : options.paths.front());
  return git ? git->revision(name, options.staged) : git.takeError();
}

class Linter {
public:
  Linter(const Options &options, SettingsFinder &settings, Scheduler &scheduler)
      : options(options), settings(settings), scheduler(scheduler) {}

  llvm::Expected<LintResult> run(Observe observe) {
    if (llvm::Error error = prepare())
      return error;
    result = {.files = analyzeInputs(*inputs, scheduler), .excludedFiles = inputs->excluded};
    for (const LintedFile &file : result.files)
      if (llvm::Error error = checkNotOutput(options, file.report.filesRead))
        return error;
    for (const LintedFile &file : result.files)
      for (const std::string &warning : file.report.warnings)
        if (!llvm::is_contained(result.warnings, warning))
          result.warnings.push_back(warning);
    if (llvm::Error error = collectKernels(result, *inputs, settings))
      return error;
    if (llvm::Error error = observe ? observe(result) : llvm::Error::success())
      return error;
    if (llvm::Error error =
            gatherCandidates(result, *inputs, settings, sources).moveInto(candidates))
      return error;
    if (llvm::Error error = checkNotOutput(options, settings.filesUsed()))
      return error;
    dateCandidates();
    mergeCandidates(candidates, result, sources);
    if (llvm::Error error =
            newBaseline ? record() : baselines.hide(candidates, sources).moveInto(result.baselined))
      return error;
    result.outsideDiff = std::erase_if(candidates, [](const Candidate &one) { return one.isOld; });
    for (Candidate &candidate : candidates)
      result.findings.push_back(std::move(candidate.reported));
    return std::move(result);
  }

private:
  /// Reads all but the sources first, so that a mistake costs no wait.
  llvm::Error prepare() {
    if (!options.diffRevision.empty())
      if (llvm::Error error = readRevision(options, options.diffRevision).moveInto(revision))
        return llvm::createStringError("--diff " + options.diffRevision + ": " +
                                       toString(std::move(error)));
    if (llvm::Error error =
            findInputs(options, settings, revision ? &revision->files : nullptr).moveInto(inputs))
      return error;
    std::vector<std::string> used = {options.baselineFile, options.newBaselineFile};
    llvm::append_range(used, inputs->given);
    if (llvm::Error error = checkNotOutput(options, used))
      return error;
    if (llvm::Error error = loadBaselines())
      return error;
    return checkInputs(options, *inputs);
  }

  llvm::Error loadBaselines() {
    if (llvm::Error error = baselines.load(options.baselineFile))
      return error;
    if (!options.newBaselineFile.empty()) {
      // Loading it also keeps us from overwriting what is not a baseline.
      newBaseline.emplace(options.newBaselineFile);
      return kindOf(options.newBaselineFile) == FileKind::Regular ? newBaseline->load()
                                                                  : llvm::Error::success();
    }
    for (const Input &input : inputs->files)
      if (llvm::Error error = baselines.load(input.settings.baseline))
        return error;
    return llvm::Error::success();
  }

  /// Under `--diff` every finding has to be new. In a subset, those that are not the given files'
  /// own have to be new against HEAD, if there is one.
  void dateCandidates() {
    const auto needsDate = [&](const Candidate &one) {
      return !options.diffRevision.empty() || one.bearing != Bearing::Own;
    };
    const bool isWorthIt =
        llvm::any_of(candidates, [&](auto &one) { return one.shown && needsDate(one); });
    if (isWorthIt && !revision)
      revision = llvm::expectedToOptional(readRevision(options, "HEAD"));
    if (!isWorthIt || !revision) {
      std::erase_if(candidates, [](auto &one) { return one.bearing == Bearing::Remote; });
      return;
    }
    FindingMarks(candidates, sources, revision->formerPaths)
        .compareWith(earlierMarks(), candidates);
    for (Candidate &candidate : candidates)
      candidate.isOld &= needsDate(candidate);
  }

  /// Lints the same files as they were in the revision.
  FindingMarks earlierMarks() {
    Options earlier = options;
    earlier.subset = false;
    earlier.paths.clear();
    for (const Input &input : inputs->files) {
      const auto former = revision->formerPaths.find(realPath(input.path));
      earlier.paths.push_back(former == revision->formerPaths.end() ? input.path : former->second);
    }
    // A file that has since been deleted may have held a launch.
    if (!options.subset)
      llvm::append_range(earlier.paths, options.paths);

    const Overlay overlay(revision->files);
    Sources oldSources;
    const auto lintWith = [&](SettingsFinder &finder) -> llvm::Expected<std::vector<Candidate>> {
      llvm::Expected<Inputs> oldInputs = findInputs(earlier, finder);
      if (!oldInputs)
        return oldInputs.takeError();
      // What is known of the files around them must be the same on both sides.
      oldInputs->tree = inputs->tree;
      LintResult old{.files = analyzeInputs(*oldInputs, scheduler)};
      return gatherCandidates(old, *oldInputs, finder, oldSources);
    };
    SettingsFinder oldSettings = llvm::cantFail(SettingsFinder::create(earlier));
    auto found = llvm::expectedToOptional(lintWith(oldSettings));
    // The change may be the one that mends the configuration.
    if (!found)
      found = llvm::expectedToOptional(lintWith(settings));
    return {found.value_or(std::vector<Candidate>()), oldSources};
  }

  llvm::Error record() {
    renewBaseline(*newBaseline, candidates, result, *inputs, sources);
    result.baselined = candidates.size();
    candidates.clear();
    return newBaseline->save();
  }

  const Options &options;
  SettingsFinder &settings;
  Scheduler &scheduler;
  std::optional<TreeState> revision;
  std::optional<Inputs> inputs;
  Baselines baselines;
  std::optional<Baseline> newBaseline;
  Sources sources;
  LintResult result;
  std::vector<Candidate> candidates;
};

} // namespace

llvm::Expected<LintResult> lint(const Options &options, const Analyzer &analyzer,
                                llvm::raw_ostream *progress, Observe observe) {
  llvm::Expected<SettingsFinder> settings = SettingsFinder::create(options);
  if (!settings)
    return settings.takeError();
  Scheduler scheduler(options, analyzer, progress);
  return Linter(options, *settings, scheduler).run(observe);
}

} // namespace dcu
