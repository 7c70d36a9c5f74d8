#include "tool/verify/Experiments.h"

#include "analysis/frontend/parse/Parse.h"
#include "analysis/model/UnusedValuesError.h"
#include "runtime-verify/experiment/Contents.h"
#include "runtime-verify/extract/Prepare.h"
#include "runtime-verify/sim/WaveSizes.h"
#include "support/Child.h"
#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace dcu {

DCU_FIELDS(TaskAnswer, bytes, cause, usesValues, bufferNames)

namespace {

/// Each may hold gigabytes of buffers, and the simulator has threads of its own.
constexpr unsigned MostAtOnce = 8;

/// Jobs that share a parse. Progress is told between such batches.
constexpr size_t MostInBatch = 16;

constexpr std::chrono::seconds ProgressPeriod{5};

std::string describe(const Witness &values) {
  std::vector<std::string> settings;
  for (const auto &[name, value] : values)
    settings.push_back(name + "=" + std::to_string(value));
  return llvm::join(settings, ", ");
}

struct Attempt {
  const Job &job;
  const VerifyOptions &options;
  const Surroundings &around;
  const Finding &finding = job.finding;
  const Witness &values = options.values;
  bool usesValues = false;
  std::vector<std::string> bufferNames;

  llvm::Expected<Experiment> experiment() {
    if (!finding.experiment->obstacle.empty())
      return llvm::createStringError(finding.experiment->obstacle);
    if (values.empty())
      return *finding.experiment;
    llvm::Expected<Experiment> changed = experimentWith(job.request, finding, values);
    if (changed) {
      usesValues = true;
      changed->assumptions.push_back("run with " + describe(values));
      return changed;
    }
    llvm::Error error = changed.takeError();
    if (!error.isA<UnusedValuesError>()) {
      usesValues = true;
      return error;
    }
    Experiment unchanged = *finding.experiment;
    unchanged.assumptions.push_back("--set does not apply: " + toString(std::move(error)));
    return unchanged;
  }

  llvm::Error fillInputs(PreparedExperiment &prepared) {
    for (const auto [index, buffer] : llvm::enumerate(prepared.buffers)) {
      bufferNames.push_back(buffer.name);
      const auto input = options.inputs.find(buffer.name);
      if (input == options.inputs.end())
        continue;
      if (llvm::Error error =
              setContents(buffer, input->second).moveInto(prepared.assumptions.emplace_back()))
        return error;
      buffer.hasMadeUpValues = false;
      if (index < prepared.experiment.buffers.size())
        prepared.experiment.buffers[index].isUnwritten = false;
    }
    return llvm::Error::success();
  }

  llvm::Expected<std::string> run(size_t index, ExperimentTask task) {
    if (!job.question)
      return llvm::createStringError("there is nothing to run for this check");
    if (!finding.experiment)
      return llvm::createStringError("there is nothing to run: no launch could show this finding");
    llvm::Expected<Experiment> chosen = experiment();
    if (!chosen)
      return chosen.takeError();
    llvm::Expected<PreparedExperiment> prepared =
        prepare(*job.question, *chosen, job.request.compile, around);
    if (!prepared)
      return prepared.takeError();
    prepared->keepsBuffers = job.keepsBuffers;
    if (llvm::Error error = fillInputs(*prepared))
      return error;
    return task(index, *prepared);
  }

  TaskAnswer answer(size_t index, ExperimentTask task) {
    TaskAnswer result;
    if (llvm::Error error = run(index, task).moveInto(result.bytes))
      result.cause = toString(std::move(error));
    result.usesValues = usesValues;
    result.bufferNames = bufferNames;
    return result;
  }
};

/// Jobs with one file to parse, in batches that are small enough to keep `workers` busy.
std::vector<std::vector<size_t>> batchesOf(llvm::ArrayRef<Job> jobs, unsigned workers) {
  const size_t most = std::min(llvm::divideCeil(jobs.size(), std::max(workers, 1U)), MostInBatch);
  std::vector<std::vector<size_t>> batches;
  std::map<std::array<std::string, 3>, size_t> open;
  for (const auto [index, job] : llvm::enumerate(jobs)) {
    const std::string file =
        job.question && job.finding.experiment ? job.finding.experiment->file : "";
    const auto [entry, isNew] =
        open.try_emplace({file, job.request.path, job.request.compile.target.name});
    if (isNew || file.empty() || batches[entry->second].size() == most) {
      entry->second = batches.size();
      batches.emplace_back();
    }
    batches[entry->second].push_back(index);
  }
  return batches;
}

TaskAnswer failedWith(llvm::Error error) {
  return {.cause = "the run " + toString(std::move(error)), .usesValues = true};
}

/// Each job gets a process of its own, which starts with the parsed file.
std::vector<TaskAnswer>
runBatch(llvm::ArrayRef<Job> jobs, llvm::ArrayRef<size_t> batch, const ChildLimits &limits,
         llvm::function_ref<TaskAnswer(size_t job, const ParsedFile *)> attempt) {
  std::vector<TaskAnswer> answers;
  const auto runEach = [&](const ParsedFile *parsed) {
    for (const size_t job : batch) {
      auto sent = runInChild(limits, [&] { return pack(attempt(job, parsed)); });
      llvm::Expected<TaskAnswer> answer = sent ? unpack<TaskAnswer>(*sent) : sent.takeError();
      answers.push_back(answer ? std::move(*answer) : failedWith(answer.takeError()));
    }
  };
  const Job &first = jobs[batch.front()];
  // If this fails, each job says so itself.
  if (batch.size() > 1)
    llvm::consumeError(parseFile(first.finding.experiment->file, first.request.compile,
                                 [&](const ParsedFile &parsed) { runEach(&parsed); }));
  if (answers.empty())
    runEach(nullptr);
  return answers;
}

} // namespace

RunLimits runLimitsOf(const Options &options) {
  const double seconds = std::min(options.verify.runSeconds, options.limits.seconds);
  // The other half is for the compiler.
  return {.time = std::chrono::seconds(static_cast<int64_t>(std::ceil(seconds))),
          .memoryBytes = static_cast<int64_t>(options.limits.megabytes << 20) / 2,
          .threads = options.jobs,
          .showsProgress = !options.quiet};
}

std::vector<Job> jobsForFindings(const LintResult &result) {
  std::vector<Job> jobs;
  jobs.reserve(result.findings.size());
  for (const ReportedFinding &reported : result.findings)
    jobs.push_back({requestFor(result.files[reported.file].request, reported.finding),
                    reported.finding, questionFor(reported.finding.check)});
  return jobs;
}

std::vector<TaskAnswer> JobRunner::run(llvm::ArrayRef<Job> jobs, const LintResult &result,
                                       double seconds, ExperimentTask task) {
  std::vector<Surroundings::File> files;
  files.reserve(result.files.size());
  for (const LintedFile &file : result.files)
    files.push_back({file.request.path, &file.request.compile});
  const unsigned workers = std::min(options.jobs, MostAtOnce);
  const std::vector<std::vector<size_t>> batches = batchesOf(jobs, workers);
  const auto work = [&](size_t batch) {
    return pack(runBatch(jobs, batches[batch], {seconds, options.limits.megabytes},
                         [&](size_t job, const ParsedFile *parsed) {
                           return Attempt{jobs[job], options.verify, {parsed, files}}.answer(job,
                                                                                             task);
                         }));
  };
  std::vector<TaskAnswer> answers(jobs.size());
  size_t ended = 0;
  auto lastShown = std::chrono::steady_clock::now();
  const auto done = [&](size_t batch, llvm::Expected<std::string> sent) {
    std::vector<TaskAnswer> some;
    if (llvm::Error error =
            sent ? unpack<std::vector<TaskAnswer>>(*sent).moveInto(some) : sent.takeError())
      some.assign(batches[batch].size(), failedWith(std::move(error)));
    for (const auto [job, answer] : llvm::zip(batches[batch], some))
      answers[job] = std::move(answer);
    ended += batches[batch].size();
    const auto now = std::chrono::steady_clock::now();
    if (ended < jobs.size() && !options.quiet && now - lastShown > ProgressPeriod) {
      llvm::errs() << "dcu-lint: verify: " << ended << " of " << jobs.size() << " runs are done\n";
      lastShown = now;
    }
  };
  runInChildren(batches.size(), workers,
                {.seconds = seconds * (MostInBatch + 1), .megabytes = options.limits.megabytes},
                work, done);
  for (const auto [job, answer] : llvm::zip(jobs, answers)) {
    hasRun = true;
    usesValues |= answer.usesValues;
    if (job.finding.experiment)
      for (const Experiment::Buffer &buffer : job.finding.experiment->buffers)
        bufferNames.insert(buffer.name);
    bufferNames.insert(answer.bufferNames.begin(), answer.bufferNames.end());
    for (const std::string &name : llvm::make_first_range(job.finding.witness))
      if (!llvm::is_contained(valueNames, name))
        valueNames.push_back(name);
  }
  bufferNames.erase("");
  return answers;
}

llvm::Error JobRunner::checkUse() const {
  const VerifyOptions &verify = options.verify;
  if (hasRun && !usesValues && !verify.values.empty())
    return llvm::createStringError(
        "--set " + describe(verify.values) + ": no " + (verify.runsKernels() ? "" : "flagged ") +
        "launch depends on that" +
        (valueNames.empty() ? "" : "; the findings name " + llvm::join(valueNames, ", ")));
  for (const std::string &name : llvm::make_first_range(verify.inputs))
    if (!bufferNames.contains(name))
      return llvm::createStringError(
          "--input " + name + ": no kernel that was run has such a buffer" +
          (bufferNames.empty() ? "; choose kernels with --kernel"
                               : "; they have " + llvm::join(bufferNames, ", ")));
  return llvm::Error::success();
}

llvm::Error readyForDevice(PreparedExperiment &prepared, const RunLimits &limits) {
  if (prepared.question != Question::WaveSize)
    return llvm::Error::success();
  return sim::outputAt(32, prepared, limits).moveInto(prepared.expectedBuffers);
}

Verification toVerification(const Verdict &verdict) {
  Verification verification{.verdict = nameOf(verdict.outcome).str(),
                            .backend = verdict.backend,
                            .device = verdict.device,
                            .reason = verdict.reason,
                            .assumptions = verdict.assumptions,
                            .drawing = verdict.drawing};
  for (const auto &[name, figure] : verdict.evidence)
    verification.evidence[name] = figure;
  return verification;
}

Verification inconclusive(llvm::StringRef backend, llvm::StringRef cause) {
  return toVerification({.backend = backend.str(), .reason = cause.str()});
}

} // namespace dcu
