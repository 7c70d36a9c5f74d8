#include "tool/verify/Manifest.h"

#include "analysis/frontend/parse/SourceText.h"
#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/Results.h"
#include "runtime-verify/experiment/Judge.h"
#include "support/Files.h"
#include "tool/lint/Digest.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

/// What a verdict names as its back end before any has run.
constexpr llvm::StringLiteral NoBackend = "none";

std::string folderOf(llvm::StringRef bundle, size_t finding) {
  return (bundle.rtrim('/') + "/" + llvm::Twine(finding + 1)).str();
}

/// The experiments' folders that are there, whatever the manifest says.
std::vector<std::string> experimentsIn(llvm::StringRef bundle) {
  std::vector<std::string> folders;
  std::error_code error;
  for (fs::directory_iterator at(bundle, error), end; !error && at != end; at.increment(error))
    if (llvm::all_of(llvm::sys::path::filename(at->path()), llvm::isDigit) &&
        fs::exists(at->path() + "/stamp"))
      folders.push_back(at->path());
  return folders;
}

std::string digestOf(llvm::ArrayRef<std::string> paths, const Witness &values) {
  std::vector<std::string> parts;
  for (const std::string &path : paths)
    parts.push_back(llvm::expectedToOptional(readFile(path)).value_or(""));
  for (const auto &[name, value] : values)
    parts.push_back(name + "=" + std::to_string(value));
  return digest(std::vector<llvm::StringRef>(parts.begin(), parts.end()));
}

std::string sourcesOf(const LintResult &result, const ReportedFinding &reported) {
  const Finding &finding = reported.finding;
  return digestOf(
      {result.files[reported.file].request.path, finding.place.file, finding.launch.file},
      finding.witness);
}

std::string sourcesOf(const RunPlan &plan) {
  return digestOf({plan.experiment.file, plan.place.file, plan.launch.file}, plan.values);
}

std::string backendOf(const Results &results) {
  return results.text("backend").empty() ? NoBackend.str() : results.text("backend");
}

void explainBundle(const std::string &bundle, llvm::ArrayRef<TaskAnswer> answers, bool hasRuns,
                   LintResult &result) {
  std::map<std::string, unsigned> leftOut;
  size_t written = 0;
  for (const TaskAnswer &answer : answers)
    if (answer.bytes.empty())
      ++leftOut[answer.cause];
    else
      ++written;
  result.remarks.push_back(
      llvm::formatv("wrote {0} of {1} experiments to {2}", written, answers.size(), bundle));
  for (const auto &[cause, count] : leftOut)
    result.remarks.push_back(llvm::formatv("left out {0}: {1}", count, cause));
  const std::string folder = llvm::StringRef(bundle).rtrim('/').str();
  if (written > 0)
    result.remarks.push_back(llvm::formatv(
        "next, run '{0}' on a node with a device, and then '{1}'", "sh " + folder + "/run.sh",
        "dcu-lint verify --import " + folder + (hasRuns ? " PATH..." : "")));
}

Verification verdictIn(const std::string &folder, const Manifest::Entry &entry) {
  if (const auto *cause = std::get_if<std::string>(&entry))
    return inconclusive(NoBackend, *cause);
  const auto &prepared = std::get<PreparedExperiment>(entry);
  const Results results(folder);
  llvm::Expected<Observation> observation = results.observation(prepared);
  Verdict verdict = observation ? judge(prepared, *observation)
                                : Verdict{.device = results.text("device"),
                                          .reason = toString(observation.takeError())};
  verdict.backend = backendOf(results);
  return toVerification(verdict);
}

} // namespace

std::string manifestIn(llvm::StringRef bundle) { return (bundle + "/manifest.json").str(); }

llvm::Error checkEmitDirectory(llvm::StringRef folder) {
  const auto refuse = [&](const char *why) {
    return llvm::createStringError("--emit " + folder + ": " + why);
  };
  if (!fs::exists(folder))
    return llvm::Error::success();
  if (!fs::is_directory(folder))
    return refuse("not a folder");
  std::error_code error;
  const bool isEmpty = fs::directory_iterator(folder, error) == fs::directory_iterator();
  if (!isEmpty && !fs::exists(folder + "/harness/probes.h"))
    return refuse("the folder is not empty, and holds no bundle");
  for (const std::string &experiment : experimentsIn(folder))
    if (Results(experiment).text("done") == "1")
      return refuse("the bundle there has results; remove it or name another folder");
  return llvm::Error::success();
}

llvm::Error emitBundle(const Options &options, LintResult &result) {
  const std::string &bundle = options.verify.emitDirectory;
  KernelRuns kernels;
  if (llvm::Error error = kernels.plan(options, result))
    return error;
  if (llvm::Error error = writeHarness(bundle))
    return error;
  std::ignore = fs::remove(manifestIn(bundle));
  for (const std::string &stale : experimentsIn(bundle))
    std::ignore = fs::remove_directories(stale);
  const auto write = [&](size_t job, PreparedExperiment &prepared) -> llvm::Expected<std::string> {
    if (llvm::Error error = readyForDevice(prepared, runLimitsOf(options)))
      return error;
    if (llvm::Error error = writeExperiment(folderOf(bundle, job), prepared, runLimitsOf(options)))
      return error;
    return packForManifest(prepared);
  };
  std::vector<Job> jobs = jobsForFindings(result);
  const std::vector<KernelRuns::Run> runs = kernels.takeAll();
  llvm::append_range(jobs, KernelRuns::jobsOf(runs));
  JobRunner runner(options);
  const std::vector<TaskAnswer> answers = runner.run(jobs, result, options.limits.seconds, write);
  if (llvm::Error error = runner.checkUse())
    return error;

  Manifest manifest{result};
  for (const auto &[index, answer] : llvm::enumerate(answers)) {
    const std::string waiting = "not run yet: it waits in " + folderOf(bundle, index) +
                                "; run the bundle's run.sh on a GPU node, then use --import";
    const bool waits = !answer.bytes.empty();
    const Verification verdict = inconclusive(NoBackend, waits ? waiting : answer.cause);
    const Manifest::Entry entry = waits ? unpackForManifest(answer.bytes) : answer.cause;
    if (index < result.findings.size()) {
      result.findings[index].verification = verdict;
      manifest.experiments.push_back(entry);
      manifest.sources.push_back(sourcesOf(result, result.findings[index]));
    } else {
      const RunPlan &plan = runs[index - result.findings.size()].plan;
      kernels.record(plan, {verdict}, result);
      manifest.runs.push_back({plan, entry, sourcesOf(plan)});
    }
  }
  explainBundle(bundle, answers, !manifest.runs.empty(), result);
  return replaceFile(manifestIn(bundle), printManifest(manifest));
}

llvm::Expected<ImportedBundle> ImportedBundle::open(const std::string &folder) {
  const auto refuse = [&](const llvm::Twine &why) {
    return llvm::createStringError("--import " + folder + ": " + why);
  };
  const std::optional<SourceText> source = llvm::expectedToOptional(readSource(manifestIn(folder)));
  if (!source)
    return refuse("no bundle is there (manifest.json cannot be read)");
  llvm::Expected<Manifest> manifest = parseManifest(source->text);
  if (!manifest)
    return refuse(toString(manifest.takeError()));
  ImportedBundle bundle;
  bundle.folder = folder;
  bundle.runs = std::move(manifest->runs);
  bundle.emitted = std::move(manifest->lint);
  bundle.sources = std::move(manifest->sources);
  for (const auto &[index, entry] : llvm::enumerate(manifest->experiments))
    bundle.emitted.findings[index].verification = verdictIn(folderOf(folder, index), entry);
  return bundle;
}

LintResult ImportedBundle::findings() const {
  LintResult result = emitted;
  for (const auto &[reported, hash] : llvm::zip(emitted.findings, sources))
    if (result.warnings.empty() && sourcesOf(emitted, reported) != hash)
      result.warnings.push_back(emitted.files[reported.file].name +
                                " is not as it was when the bundle was written");
  if (!runs.empty())
    result.warnings.emplace_back(
        "the bundle also has runs of whole kernels; name the sources to see them");
  return result;
}

llvm::Error ImportedBundle::recordRuns(const Options &options, KernelRuns &kernels,
                                       LintResult &result) const {
  for (const auto [index, run] : llvm::enumerate(runs)) {
    const Results results(folderOf(folder, emitted.findings.size() + index));
    const auto *prepared = std::get_if<PreparedExperiment>(&run.experiment);
    llvm::Expected<Observation> seen =
        !prepared ? llvm::createStringError(std::get<std::string>(run.experiment))
        : run.sources != sourcesOf(run.plan)
            ? llvm::createStringError("the source has changed since the bundle was written")
            : results.observation(*prepared);
    RunVerdict verdict = seen ? judgeRun(run.plan, *prepared, *seen)
                              : RunVerdict{inconclusive("", toString(seen.takeError()))};
    verdict.run.backend = backendOf(results);
    kernels.record(run.plan, std::move(verdict), result);
    if (seen)
      if (llvm::Error error = dumpBuffers(options.verify.dumpDirectory, run.plan, *prepared, *seen))
        return error;
  }
  return llvm::Error::success();
}

void ImportedBundle::applyTo(LintResult &result) const {
  for (ReportedFinding &reported : result.findings) {
    const auto match =
        std::ranges::find(emitted.findings, reported.fingerprint, &ReportedFinding::fingerprint);
    if (match == emitted.findings.end())
      reported.verification = inconclusive(NoBackend, "the bundle does not hold this finding");
    else if (sources[match - emitted.findings.begin()] != sourcesOf(result, reported))
      reported.verification =
          inconclusive(NoBackend, "the source has changed since the bundle was written");
    else
      reported.verification = match->verification;
  }
}

} // namespace dcu
