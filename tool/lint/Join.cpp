#include "tool/lint/Join.h"

#include "tool/lint/SourceTree.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace dcu {
namespace {

LintedFile *soleNearest(const LintedFile &launcher, llvm::ArrayRef<LintedFile *> definers) {
  const auto distance = [&](const LintedFile *definer) {
    return folderDistance(launcher.request.path, definer->request.path);
  };
  LintedFile *nearest =
      *llvm::min_element(definers, [&](auto *a, auto *b) { return distance(a) < distance(b); });
  const bool tied = llvm::any_of(definers, [&](const LintedFile *other) {
    return other != nearest && distance(other) == distance(nearest);
  });
  return tied ? nullptr : nearest;
}

} // namespace

std::vector<LintedFile *> joinLaunches(std::vector<LintedFile> &files, JoinFilter mayJoin) {
  llvm::StringMap<std::vector<LintedFile *>> definers;
  for (LintedFile &file : files)
    for (const std::string &key : file.report.exportedKernels)
      definers[key].push_back(&file);

  llvm::SetVector<LintedFile *, std::vector<LintedFile *>> joined;
  for (const LintedFile &launcher : files) {
    for (const ExternalLaunch &launch : launcher.report.externalLaunches) {
      const auto candidates = definers.find(launch.kernelKey);
      if (candidates == definers.end())
        continue;
      LintedFile *definer = soleNearest(launcher, candidates->second);
      if (!definer || !mayJoin(launcher, *definer, launch.kernelKey))
        continue;
      definer->request.foreignLaunches.push_back(launch);
      joined.insert(definer);
    }
  }
  return joined.takeVector();
}

void joinWaits(std::vector<LintedFile> &files) {
  llvm::StringMap<std::vector<LintedFile *>> definers;
  for (LintedFile &file : files)
    for (const ExportedFunction &function : file.report.exportedFunctions)
      definers[function.key].push_back(&file);
  for (LintedFile &caller : files) {
    for (Finding &finding : caller.report.findings) {
      const auto candidates = definers.find(finding.ifUnwaitedIn);
      if (const LintedFile *definer =
              candidates == definers.end() ? nullptr : soleNearest(caller, candidates->second))
        settleWait(finding, definer->report);
    }
    std::erase_if(caller.report.findings,
                  [](const Finding &finding) { return !finding.ifUnwaitedIn.empty(); });
  }
}

} // namespace dcu
