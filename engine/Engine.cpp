#include "engine/Engine.h"

#include "analysis/frontend/evaluate/Lowering.h"
#include "analysis/model/Arena.h"
#include "checks/Catalog.h"
#include "checks/support/CheckContext.h"
#include "checks/support/Rerun.h"
#include "fixes/SourceMender.h"
#include "support/Files.h"

#include "analysis/frontend/portability/Portability.h"
#include "checks/support/RunPlans.h"
#include "engine/Targets.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace dcu {
namespace {

/// Parses and lowers the file, and calls `use` while its model is alive.
llvm::Error withModel(const AnalysisRequest &request, const Witness &overrides, FileReport &report,
                      llvm::function_ref<void(const ParsedFile &, CheckContext &)> use) {
  return parseFile(request.path, request.compile, [&](const ParsedFile &parsed) {
    report.launches = parsed.launches + parsed.lostLaunches.size();
    report.lostLaunches = parsed.lostLaunches.size();
    report.compileErrors =
        parsed.host.errors.size() + (parsed.device ? parsed.device->errors.size() : 0);
    report.reasons = parsed.reasons;
    report.warnings = parsed.warnings;
    report.filesRead = parsed.filesRead;
    report.filesAbsent = parsed.filesAbsent;
    report.headerSearches = parsed.headerSearches;
    report.macroUses = parsed.macroUses;
    if (parsed.isPartial())
      report.status = FileStatus::Partial;
    const Arena arena;
    Program program = lowerToModel(parsed, request.imports, overrides, report);
    program.file = absolutePath(request.path);
    report.makesBlockingStream = program.makes(Buffer::Kind::Stream);
    report.makesNonBlockingStream = program.makes(Buffer::Kind::NonBlockingStream);
    if (llvm::is_contained(request.checks, "unportable-code")) {
      Portability portability = portabilityOf(parsed);
      program.unportable = std::move(portability.unportable);
      report.libraries = std::move(portability.libraries);
    }
    const std::unique_ptr<Mender> mender = makeMender(parsed, request.compile, report);
    CheckContext context(program, *mender);
    use(parsed, context);
  });
}

std::vector<LaunchedBlock> blocksOf(const Program &program) {
  std::set<std::pair<Place, int64_t>> seen;
  std::vector<LaunchedBlock> blocks;
  for (const Launch *launch : program.launches)
    if (const int64_t threads = launch->threadsPerBlock().constant().value_or(0);
        launch->site && seen.emplace(*launch->site->place, threads).second)
      blocks.push_back(
          {*launch->site->place, launch->kernelName, threads, program.target.wavefront});
  return blocks;
}

/// Sets `targets` to the one that was checked, and the others that the file has code for.
FileReport analyzeForTarget(const AnalysisRequest &request, std::vector<Target> &targets) {
  FileReport report{.path = request.path};
  const auto isWanted = [&](llvm::StringRef check) {
    return llvm::is_contained(request.checks, check);
  };
  llvm::Error error =
      withModel(request, {}, report, [&](const ParsedFile &parsed, CheckContext &context) {
        targets = {parsed.target};
        llvm::append_range(targets, parsed.otherTargets);
        llvm::SmallPtrSet<void (*)(CheckContext &), 16> done;
        for (const CheckInfo &check : checkCatalog())
          if ((isWanted(check.name) || check.statesRequirements) && done.insert(check.run).second) {
            context.solver.renewBudget();
            check.run(context);
          }
        report.kernelVerdicts = context.kernels();
        report.findings = context.takeFindings();
        report.blocks = blocksOf(context.program);
        if (request.plansRuns)
          report.plans = planRuns(context);

        report.undecided = context.solver.undecided() + context.obligations.solver.undecided();
      });
  if (error)
    return {.path = request.path,
            .status = FileStatus::Failed,
            .reasons = {llvm::toString(std::move(error))}};
  // A launch that could not be read may be the one that a kernel seems to lack.
  llvm::erase_if(report.findings, [&](const Finding &finding) {
    return !isWanted(finding.check) || (report.lostLaunches > 0 && !finding.unlessLaunched.empty());
  });
  for (Finding &finding : report.findings)
    finding.effect = finding.effect.value_or(checkNamed(finding.check)->effect);
  return report;
}

} // namespace

FileReport analyzeFile(const AnalysisRequest &request) {
  std::vector<Target> targets;
  FileReport report = analyzeForTarget(request, targets);
  llvm::append_range(targets, request.compile.otherTargets);
  // The file's flags may name a target other than the request's.
  if (report.status == FileStatus::Failed ||
      (targets.size() == 1 && targets.front().name == request.compile.target.name))
    return report;
  for (Finding &finding : report.findings)
    finding.targets = {targets.front().name};
  for (const Target &target : llvm::drop_begin(targets)) {
    AnalysisRequest other = request;
    other.compile.target = target;
    std::vector<Target> unused;
    addTarget(report, analyzeForTarget(other, unused), target.name);
  }
  return report;
}

AnalysisRequest requestFor(AnalysisRequest request, const Finding &finding) {
  if (!finding.targets.empty())
    request.compile.target = findTarget(finding.targets.front()).value_or(request.compile.target);
  return request;
}

llvm::Expected<Experiment> experimentWith(const AnalysisRequest &request, const Finding &finding,
                                          const Witness &values) {
  FileReport unused;
  std::optional<llvm::Expected<Experiment>> experiment;
  if (llvm::Error error =
          withModel(request, values, unused, [&](const ParsedFile &, CheckContext &context) {
            experiment.emplace(rerunWith(context, finding, values));
          }))
    return error;
  return std::move(*experiment);
}

} // namespace dcu
