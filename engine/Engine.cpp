#include "engine/Engine.h"

#include "analysis/frontend/evaluate/Lowering.h"
#include "analysis/model/Arena.h"
#include "checks/Catalog.h"
#include "checks/support/CheckContext.h"
#include "checks/support/Rerun.h"
#include "fixes/SourceMender.h"
#include "support/Files.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace dcu {
namespace {

/// Parses and lowers the file, and calls `use` while its model is alive.
llvm::Error withModel(const AnalysisRequest &request, const Witness &overrides, FileReport &report,
                      llvm::function_ref<void(CheckContext &)> use) {
  return parseFile(request.path, request.compile, [&](const ParsedFile &parsed) {
    report.launches = parsed.launches + parsed.lostLaunches.size();
    report.lostLaunches = parsed.lostLaunches.size();
    report.compileErrors =
        parsed.host.errors.size() + (parsed.device ? parsed.device->errors.size() : 0);
    report.reasons = parsed.reasons;
    report.filesRead = parsed.filesRead;
    report.filesAbsent = parsed.filesAbsent;
    report.headerSearches = parsed.headerSearches;
    report.macroUses = parsed.macroUses;
    if (parsed.isPartial())
      report.status = FileStatus::Partial;
    const Arena arena;
    Program program = lowerToModel(parsed, request.imports, overrides, report);
    program.file = absolutePath(request.path);
    const std::unique_ptr<Mender> mender = makeMender(parsed, request.compile, report);
    CheckContext context(program, *mender);
    use(context);
  });
}

} // namespace

FileReport analyzeFile(const AnalysisRequest &request) {
  FileReport report{.path = request.path};
  const auto isWanted = [&](llvm::StringRef check) {
    return llvm::is_contained(request.checks, check);
  };
  llvm::Error error = withModel(request, {}, report, [&](CheckContext &context) {
    llvm::SmallPtrSet<void (*)(CheckContext &), 16> done;
    for (const CheckInfo &check : checkCatalog())
      if ((isWanted(check.name) || check.statesRequirements) && done.insert(check.run).second) {
        context.solver.renewBudget();
        check.run(context);
      }
    report.kernelVerdicts = context.kernels();
    report.findings = context.takeFindings();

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
  return report;
}

llvm::Expected<Experiment> experimentWith(const AnalysisRequest &request, const Finding &finding,
                                          const Witness &values) {
  FileReport unused;
  std::optional<llvm::Expected<Experiment>> experiment;
  if (llvm::Error error = withModel(request, values, unused, [&](CheckContext &context) {
        experiment.emplace(rerunWith(context, finding, values));
      }))
    return error;
  return std::move(*experiment);
}

} // namespace dcu
