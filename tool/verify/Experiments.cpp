#include "tool/verify/Experiments.h"

#include "analysis/model/UnusedValuesError.h"
#include "runtime-verify/extract/Prepare.h"
#include "support/Child.h"
#include "support/Json.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace dcu {

DCU_FIELDS(TaskAnswer, bytes, cause, usesValues)

namespace {

/// Each may hold gigabytes of buffers, and the simulator has threads of its own.
constexpr unsigned MostAtOnce = 8;

/// What `verify` can do with a finding, or why it can do nothing.
llvm::Expected<Question> questionOf(const Finding &finding) {
  const std::optional<Question> question = questionFor(finding.check);
  if (!question)
    return llvm::createStringError("there is nothing to run for this check");
  if (!finding.experiment)
    return llvm::createStringError("there is nothing to run: the kernel is not in view");
  return *question;
}

std::string describe(const Witness &values) {
  std::vector<std::string> settings;
  for (const auto &[name, value] : values)
    settings.push_back(name + "=" + std::to_string(value));
  return llvm::join(settings, ", ");
}

struct Attempt {
  const AnalysisRequest &request;
  const Finding &finding;
  const Witness &values;
  bool usesValues = false;

  llvm::Expected<Experiment> experiment() {
    if (!finding.experiment->obstacle.empty())
      return llvm::createStringError(finding.experiment->obstacle);
    if (values.empty())
      return *finding.experiment;
    llvm::Expected<Experiment> changed = experimentWith(request, finding, values);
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

  llvm::Expected<std::string> run(size_t index, ExperimentTask task) {
    llvm::Expected<Question> question = questionOf(finding);
    if (!question)
      return question.takeError();
    llvm::Expected<Experiment> chosen = experiment();
    if (!chosen)
      return chosen.takeError();
    llvm::Expected<PreparedExperiment> prepared = prepare(*question, *chosen, request.compile);
    if (!prepared)
      return prepared.takeError();
    return task(index, *prepared);
  }
};

llvm::Error unusedValues(const LintResult &result, const Witness &values) {
  llvm::SetVector<llvm::StringRef> names;
  for (const ReportedFinding &reported : result.findings)
    for (const auto &value : reported.finding.witness)
      names.insert(value.first);
  return llvm::createStringError(
      "--set " + describe(values) + ": no flagged launch depends on that" +
      (names.empty() ? "" : "; the findings name " + llvm::join(names, ", ")));
}

} // namespace

RunLimits runLimitsOf(const Options &options) {
  const double seconds = std::min(options.verify.runSeconds, options.limits.seconds);
  // The other half is for the compiler.
  return {.time = std::chrono::seconds(static_cast<int64_t>(std::ceil(seconds))),
          .memoryBytes = static_cast<int64_t>(options.limits.megabytes << 20) / 2,
          .threads = options.jobs};
}

llvm::Expected<std::vector<TaskAnswer>> forEachExperiment(const LintResult &result,
                                                          const Options &options, double seconds,
                                                          ExperimentTask task) {
  const auto work = [&](size_t index) {
    const ReportedFinding &reported = result.findings[index];
    const AnalysisRequest request =
        requestFor(result.files[reported.file].request, reported.finding);
    Attempt attempt{request, reported.finding, options.verify.values};
    TaskAnswer answer;
    if (llvm::Error error = attempt.run(index, task).moveInto(answer.bytes))
      answer.cause = toString(std::move(error));
    answer.usesValues = attempt.usesValues;
    return pack(answer);
  };
  std::vector<TaskAnswer> answers(result.findings.size());
  bool usesValues = options.verify.values.empty() || answers.empty();
  const auto done = [&](size_t index, llvm::Expected<std::string> sent) {
    if (llvm::Error error =
            sent ? unpack<TaskAnswer>(*sent).moveInto(answers[index]) : sent.takeError())
      answers[index] = {.cause = "the run " + toString(std::move(error)), .usesValues = true};
    usesValues |= answers[index].usesValues;
  };
  runInChildren(answers.size(), std::min(options.jobs, MostAtOnce),
                {.seconds = seconds, .megabytes = options.limits.megabytes}, work, done);
  if (!usesValues)
    return unusedValues(result, options.verify.values);
  return answers;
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
