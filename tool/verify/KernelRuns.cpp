#include "tool/verify/KernelRuns.h"

#include "runtime-verify/experiment/Npy.h"
#include "support/Files.h"
#include "tool/lint/Identity.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace dcu {
namespace {

/// Launches of a kernel that are run in any case, and that can be run at all.
constexpr size_t UsualLaunches = 3;
constexpr size_t MostLaunches = 5;

/// With or without its scope and its template arguments.
bool matches(llvm::StringRef glob, llvm::StringRef kernel) {
  const llvm::GlobPattern pattern = llvm::cantFail(llvm::GlobPattern::create(glob));
  const llvm::StringRef plain = kernel.split('<').first;
  return pattern.match(kernel) || pattern.match(plain) || pattern.match(plain.rsplit("::").second);
}

/// Of a kernel's runs, the weightiest is reported.
int weightOf(const RunVerdict &verdict) {
  if (verdict.run.verdict == "clean")
    return verdict.comparesWaves ? 2 : 1;
  return verdict.run.verdict == "faulty" ? 4 : verdict.blamesGuesses ? 0 : 3;
}

bool isOnLine(const Place &place, const Place &line) {
  return place.file == line.file && place.line == line.line;
}

/// The access on that line, if it has one.
Place placeOn(const Place &line, const RunPlan &plan, const LintResult &result) {
  if (line.column != 0)
    return line;
  std::optional<AccessVerdict> worst;
  for (const KernelVerdict &kernel : result.kernels)
    for (const AccessVerdict &access : kernel.accesses)
      if (kernel.place == plan.place && isOnLine(access.place, line) &&
          (!worst || access.bounds > worst->bounds))
        worst = access;
  return worst ? worst->place : Place{line.file, line.line, 1, line.line, 1};
}

/// Whether the source alone has shown it.
bool isKnown(const SeenFault &fault, const RunPlan &plan, const LintResult &result) {
  const auto isThere = [&](const Place &place) {
    return isOnLine(place, fault.place) || isOnLine(place, fault.other);
  };
  for (const LintedFile &file : result.files)
    for (const Finding &finding : file.report.findings)
      if (checkFamily(finding.check) == checkFamily(fault.check) &&
          finding.severity != Severity::Note && finding.unlessLaunched.empty() &&
          (isThere(finding.place) || (fault.place == plan.place && finding.kernel == plan.kernel) ||
           llvm::any_of(finding.notes, [&](const Note &note) { return isThere(note.place); })))
        return true;
  return false;
}

std::string inputsText(const RunPlan &plan) {
  std::vector<std::string> values;
  for (const auto &[name, value] : plan.values)
    values.push_back(name + " = " + std::to_string(value));
  return values.empty() ? "" : "with " + llvm::join(values, ", ") + ", ";
}

std::string asFileName(llvm::StringRef name) {
  std::string text = name.str();
  std::ranges::replace_if(text, [](char c) { return llvm::isASCII(c) && !llvm::isAlnum(c); }, '_');
  return text;
}

} // namespace

llvm::Error KernelRuns::plan(const Options &options, LintResult &result) {
  const VerifyOptions &verify = options.verify;
  for (const std::string &glob : verify.kernels)
    if (glob != "*" &&
        llvm::none_of(result.kernels, [&](auto &kernel) { return matches(glob, kernel.name); }))
      return llvm::createStringError("--kernel " + glob +
                                     ": no kernel has such a name; --coverage lists them");
  for (const KernelVerdict &kernel : result.kernels)
    if ((verify.runsUndecided && kernel.count(Bounds::Undecided) > 0) ||
        llvm::any_of(verify.kernels, [&](auto &glob) { return matches(glob, kernel.name); }))
      planKernel(options, kernel, result);
  return llvm::Error::success();
}

void KernelRuns::planKernel(const Options &options, const KernelVerdict &kernel,
                            LintResult &result) {
  std::set<std::tuple<std::string, Place, Witness>> seen;
  std::vector<std::vector<Run>> &launches = waiting.emplace_back();
  for (const LintedFile &file : result.files)
    for (const RunPlan &plan : file.report.plans) {
      if (plan.place != kernel.place || plan.launch.valid() != kernel.isLaunched ||
          seen.size() == MostLaunches ||
          !seen.emplace(plan.kernel, plan.launch, plan.values).second)
        continue;
      const bool dumps = seen.size() == 1 && !options.verify.dumpDirectory.empty();
      RunPlan shown = plan;
      for (const auto &[name, value] : options.verify.values)
        for (auto &[own, old] : shown.values)
          old = own == name ? value : old;
      const Finding launch{.witness = plan.values, .experiment = plan.experiment};
      launches.push_back({{{file.request, launch, Question::AnyFault, dumps}, shown}});
      if (options.verify.comparesWaves)
        launches.back().push_back({{file.request, launch, Question::WaveSize}, shown});
    }
  if (seen.empty())
    result.runs[kernel.place] =
        inconclusive("none", kernel.isCompiledOut ? "the preprocessor removes the kernel"
                                                  : "no launch of the kernel could be worked out");
}

std::vector<KernelRuns::Run> KernelRuns::takeAll() {
  std::vector<Run> taken;
  for (std::vector<std::vector<Run>> &launches : waiting) {
    const size_t count = std::min(launches.size(), UsualLaunches);
    for (const std::vector<Run> &launch : llvm::ArrayRef(launches).take_front(count))
      llvm::append_range(taken, launch);
    launches.erase(launches.begin(), std::next(launches.begin(), static_cast<ptrdiff_t>(count)));
  }
  return taken;
}

bool KernelRuns::isSettled(const Place &kernel) const {
  const auto made = runs.find(kernel);
  return made != runs.end() &&
         llvm::any_of(made->second, [](const RunVerdict &run) { return weightOf(run) > 0; });
}

std::vector<KernelRuns::Run> KernelRuns::takeNext(const VerifyOptions &options) {
  const bool isFirstRound = !std::exchange(hasStarted, true);
  // `--set` may do away with guesses, and they do not keep waves from being compared.
  if (isFirstRound && (!options.values.empty() || options.comparesWaves))
    return takeAll();
  std::vector<Run> taken;
  for (std::vector<std::vector<Run>> &launches : waiting) {
    size_t position = 0;
    llvm::erase_if(launches, [&](const std::vector<Run> &launch) {
      const RunPlan &plan = launch.front().plan;
      const bool canFault = isFirstRound && plan.experiment.guesses.empty();
      const bool isDue =
          position == 0 ? !isSettled(plan.place) : canFault && position < UsualLaunches;
      ++position;
      if (isDue)
        llvm::append_range(taken, launch);
      return isDue;
    });
  }
  return taken;
}

std::vector<Job> KernelRuns::jobsOf(llvm::ArrayRef<Run> runs) {
  std::vector<Job> jobs;
  llvm::transform(runs, std::back_inserter(jobs), [](const Run &run) { return run.job; });
  return jobs;
}

void KernelRuns::record(const RunPlan &plan, RunVerdict verdict, LintResult &result) {
  if (verdict.comparesWaves && llvm::any_of(runs[plan.place], [](auto &run) { return run.races; }))
    return;
  const auto owner = llvm::find_if(result.files, [&](const LintedFile &file) {
    return file.request.path == plan.experiment.file;
  });
  for (SeenFault &fault : verdict.faults) {
    fault.verification.backend = verdict.run.backend;
    if (owner == result.files.end() || isKnown(fault, plan, result))
      continue;
    Finding finding{.check = fault.check,
                    .severity =
                        fault.check == "out-of-bounds" ? Severity::Error : Severity::Warning,
                    .confidence = Confidence::Observed,
                    .place = placeOn(fault.place, plan, result),
                    .message = fault.message,
                    .explanation = inputsText(plan) + fault.verification.reason,
                    .advice = fault.advice,
                    .kernel = plan.kernel,
                    .witness = plan.values,
                    .launch = plan.launch,
                    .effect = Effect::WrongResults};
    if (fault.other.valid())
      finding.notes.push_back({placeOn(fault.other, plan, result), fault.note});
    if (plan.launch.valid())
      finding.notes.push_back({plan.launch, "launched here"});
    verdicts[{finding.place, finding.check}] = fault.verification;
    owner->report.findings.push_back(std::move(finding));
  }
  if (verdict.run.verdict != "inconclusive" || verdict.blamesGuesses)
    verdict.run.reason = inputsText(plan) + verdict.run.reason;
  std::vector<RunVerdict> &all = runs[plan.place];
  all.push_back(std::move(verdict));
  Verification &shown = result.runs[plan.place] = std::ranges::max(all, {}, weightOf).run;
  shown.drawing = all.front().run.drawing;
  for (const RunVerdict &other : all)
    if (other.blamesGuesses && shown.verdict == "clean")
      shown.assumptions.push_back("another run is set aside: " + other.run.reason);
}

void KernelRuns::confirm(LintResult &result) const {
  for (ReportedFinding &reported : result.findings) {
    const Finding &finding = reported.finding;
    if (const auto verdict = verdicts.find({finding.place, finding.check});
        verdict != verdicts.end() && finding.confidence == Confidence::Observed)
      reported.verification = verdict->second;
    if (reported.verification && reported.verification->verdict == nameOf(Outcome::Inconclusive))
      if (std::optional<Verification> seen = sightingOf(finding))
        reported.verification = std::move(seen);
  }
}

std::optional<Verification> KernelRuns::sightingOf(const Finding &finding) const {
  for (const std::vector<RunVerdict> &made : llvm::make_second_range(runs))
    for (const RunVerdict &verdict : made)
      for (const SeenFault &fault : verdict.faults)
        if (fault.check == finding.check && isOnLine(finding.place, fault.place))
          return fault.verification;
  return std::nullopt;
}

llvm::Error dumpBuffers(llvm::StringRef folder, const RunPlan &plan,
                        const PreparedExperiment &prepared, const Observation &observation) {
  const auto *seen = std::get_if<RunObservation>(&observation.result);
  if (!seen || folder.empty())
    return llvm::Error::success();
  for (const auto [buffer, bytes] : llvm::zip(prepared.buffers, seen->buffers))
    if (!buffer.name.empty())
      if (llvm::Error error = replaceFile(
              (folder + "/" + asFileName(plan.kernel) + "." + asFileName(buffer.name) + ".npy")
                  .str(),
              printNpy({buffer.numbers, bytes})))
        return error;
  return llvm::Error::success();
}

} // namespace dcu
