#include "tool/fix/Review.h"

#include "tool/lint/Identity.h"
#include "tool/lint/Lint.h"
#include "tool/lint/Paths.h"
#include "tool/options/Names.h"

namespace dcu {
namespace {

/// The file whose analysis gave a finding (none if it is counted as reported), the finding's place
/// before the fixes, and its kind.
using Spot = std::tuple<std::string, Place, std::string>;

/// What an analysis says of a program, in the terms of the program before the fixes.
struct Health {
  Health(const LintResult &result, const FixPlan &plan) {
    const auto note = [&](const std::string &file, const Finding &finding) {
      if (finding.severity != Severity::Note)
        findings[{file, plan.startBefore(finding.place), checkFamily(finding.check).str()}] =
            finding.check;
    };
    for (const LintedFile &file : result.files) {
      readability[file.name] = {file.report.status, file.report.compileErrors};
      for (const Finding &finding : file.report.findings)
        note(file.request.path, finding);
    }
    // A new line can also part a finding from its NOLINTNEXTLINE.
    for (const ReportedFinding &reported : result.findings)
      note("", reported.finding);
  }

  /// Empty if nothing is worse than `before`.
  std::string harmSince(const Health &before) const {
    for (const auto &[name, state] : readability)
      if (const auto old = before.readability.find(name);
          old != before.readability.end() && old->second < state)
        return name + " would not compile";
    for (const auto &[spot, check] : findings)
      if (const Place &place = std::get<Place>(spot); !before.findings.contains(spot))
        return "it would bring " + check + " to " + shortPath(place.file) + ":" +
               std::to_string(place.line);
    return "";
  }

  std::map<Spot, std::string> findings;
  std::map<std::string, std::pair<FileStatus, unsigned>> readability;
};

/// With every check on and no finding hidden for being old.
Options withNothingHidden(Options options) {
  for (const std::string &check : checkNames())
    options.checks[check] = true;
  options.baselineFile.clear();
  options.diffRevision.clear();
  return options;
}

class Reviewer {
public:
  Reviewer(const LintResult &result, FixPlan plan, const Options &options, const Analyzer &analyzer)
      : review{std::move(plan)}, result(result), options(withNothingHidden(options)),
        analyzer(analyzer) {}

  /// Tries `batch` in one go, and in halves if that does harm.
  llvm::Error settle(std::vector<ReportedFinding *> batch) {
    FixPlan trial = review.plan;
    std::vector<ReportedFinding *> taken;
    for (ReportedFinding *reported : batch)
      if (trial.add(reported->finding.fixes.front()))
        taken.push_back(reported);
    if (taken.empty()) {
      review.plan = std::move(trial);
      return llvm::Error::success();
    }
    if (!before)
      if (llvm::Error error = examine(review.plan).moveInto(before))
        return error;
    llvm::Expected<Health> after = examine(trial);
    if (!after)
      return after.takeError();

    const std::string harm = after->harmSince(*before);
    if (!harm.empty() && taken.size() > 1) {
      const auto middle = batch.begin() + std::ssize(batch) / 2;
      if (llvm::Error error = settle({batch.begin(), middle}))
        return error;
      return settle({middle, batch.end()});
    }
    const size_t failed = review.failures.size();
    for (ReportedFinding *reported : taken)
      if (!harm.empty() || after->findings.contains(spotOf(*reported)))
        reject(reported->finding, harm.empty() ? "the finding would remain" : harm);
    if (review.failures.size() > failed) {
      llvm::erase_if(batch, [](const ReportedFinding *one) { return one->finding.fixes.empty(); });
      return settle(std::move(batch));
    }
    review.plan = std::move(trial);
    review.mended += taken.size();
    return llvm::Error::success();
  }

  Review review;

private:
  llvm::Expected<Health> examine(const FixPlan &plan) const {
    llvm::Expected<Overlay::Files> files = plan.contents();
    if (!files)
      return files.takeError();
    const Overlay overlay(std::move(*files));
    llvm::Expected<LintResult> linted = lint(options, analyzer, nullptr);
    if (!linted)
      return linted.takeError();
    return Health(*linted, plan);
  }

  Spot spotOf(const ReportedFinding &reported) const {
    const Place &place = reported.finding.place;
    return {result.files[reported.file].request.path, Place{place.file, place.line, place.column},
            checkFamily(reported.finding.check).str()};
  }

  void reject(Finding &finding, const std::string &why) {
    review.failures.push_back(shortPath(finding.place.file) + ":" +
                              std::to_string(finding.place.line) + ": not fixed: " + why);
    finding.fixes.clear();
  }

  const LintResult &result;
  Options options;
  const Analyzer &analyzer;
  std::optional<Health> before;
};

} // namespace

llvm::Expected<Review> reviewFixes(LintResult &result, FixPlan plan, const Options &options,
                                   const Analyzer &analyzer) {
  std::vector<ReportedFinding *> offered;
  for (ReportedFinding &reported : result.findings)
    if (const std::vector<Fix> &fixes = reported.finding.fixes;
        !fixes.empty() && (options.unsafeFixes || fixes.front().isSafe()))
      offered.push_back(&reported);
  Reviewer reviewer(result, std::move(plan), options, analyzer);
  if (llvm::Error error = reviewer.settle(std::move(offered)))
    return error;
  return std::move(reviewer.review);
}

} // namespace dcu
