#include "engine/Project.h"

#include "analysis/model/Budget.h"

namespace dcu {
namespace {

/// What is true of any call, for files that call each other in a circle.
void cutShort(Imports &imports) {
  imports.gifts.clear();
  for (auto &[key, calls] : imports.calls)
    calls = {.hasOthers = true};
  imports.isCutShort = true;
}

} // namespace

void joinProject(llvm::ArrayRef<ProjectFile> files, const UnreadFiles &unread,
                 llvm::function_ref<void(llvm::ArrayRef<size_t>)> analyzeAgain) {
  std::vector<SummarizedFile> summarized;
  for (const auto [request, report] : files)
    summarized.push_back({request->path, &report->summary, &request->imports});
  for (unsigned round = 1;; ++round) {
    std::vector<Imports> imports = joinSummaries(summarized, unread);
    std::vector<size_t> changed;
    std::vector<size_t> given;
    for (const auto [position, file] : llvm::enumerate(files)) {
      if (file.report->status == FileStatus::Failed || imports[position] == file.request->imports)
        continue;
      changed.push_back(position);
      if (imports[position].gifts != file.request->imports.gifts)
        given.push_back(position);
    }
    if (changed.empty())
      return;
    const bool isLast = round > Budget::of(Limit::Rounds);
    // A file with new gifts will make other calls, which its callees may as well wait for.
    if (!isLast && !given.empty())
      changed = std::move(given);
    for (const size_t position : changed) {
      if (isLast)
        cutShort(imports[position]);
      files[position].request->imports = std::move(imports[position]);
    }
    analyzeAgain(changed);
    if (isLast)
      return;
  }
}

} // namespace dcu
