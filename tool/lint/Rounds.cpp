#include "tool/lint/Rounds.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "engine/Project.h"
#include "support/Files.h"
#include "tool/lint/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

/// The files that wait for the first round, and what becomes of them.
class FirstRound {
public:
  explicit FirstRound(const Inputs &inputs) : inputs(inputs) {
    for (const Input &input : inputs.files) {
      files.push_back({input.name,
                       {input.path,
                        input.settings.compile,
                        input.settings.checks,
                        {.isAlone = inputs.files.size() == 1},
                        input.settings.plansRuns}});
      if (input.problem.empty())
        waiting[input.path] = files.size() - 1;
      else
        files.back().report = {.status = FileStatus::Failed, .reasons = {input.problem}};
    }
  }

  std::vector<LintedFile> run(Scheduler &scheduler) {
    while (!waiting.empty()) {
      const std::vector<LintedFile *> batch = takeOutermost();
      scheduler.analyze(batch);
      markIncluded(batch);
    }
    llvm::erase_if(files, [&](const LintedFile &file) { return unlisted.contains(file.name); });
    return std::move(files);
  }

private:
  /// Those that no other waiting file includes; in a cycle, all.
  std::vector<LintedFile *> takeOutermost() {
    const auto isWaiting = [&](const std::string &path) { return waiting.contains(path); };
    std::vector<LintedFile *> outermost;
    std::vector<LintedFile *> all;
    for (const auto &[path, index] : waiting) {
      all.push_back(&files[index]);
      if (llvm::none_of(inputs.tree.includersOf(path), isWaiting))
        outermost.push_back(&files[index]);
    }
    if (outermost.empty())
      outermost = all;
    for (const LintedFile *file : outermost)
      waiting.erase(file->request.path);
    return outermost;
  }

  void markIncluded(llvm::ArrayRef<LintedFile *> batch) {
    for (const LintedFile *reader : batch)
      if (reader->report.status != FileStatus::Failed && !waiting.empty())
        for (const std::string &path : reader->report.filesRead)
          if (const auto entry = waiting.find(absolutePath(path)); entry != waiting.end()) {
            markReadThrough(*reader, entry->second);
            waiting.erase(entry);
          }
  }

  void markReadThrough(const LintedFile &reader, size_t index) {
    files[index].report = {.status = reader.report.status,
                           .reasons = {"read through " + reader.name}};
    if (inputs.files[index].origin != Input::Origin::Named)
      unlisted.insert(files[index].name);
  }

  const Inputs &inputs;
  std::vector<LintedFile> files;
  std::map<std::string, size_t> waiting;
  llvm::StringSet<> unlisted;
};

/// The sources that may call or define what the run's files do, and whose code was not seen.
std::vector<std::string> unreadSources(const Inputs &inputs, llvm::ArrayRef<LintedFile> files) {
  std::set<std::string> unread;
  for (const std::string &path : inputs.tree.files())
    if (!isHeaderPath(path))
      unread.insert(path);
  for (const LintedFile &file : files) {
    if (file.report.status == FileStatus::Failed)
      continue;
    unread.erase(file.request.path);
    for (const std::string &path : file.report.filesRead)
      if (!isHeaderPath(path))
        unread.erase(absolutePath(path));
  }
  return {unread.begin(), unread.end()};
}

} // namespace

std::vector<LintedFile> analyzeInputs(const Inputs &inputs, Scheduler &scheduler) {
  std::vector<LintedFile> files = FirstRound(inputs).run(scheduler);
  if (inputs.files.size() == 1)
    return files;
  Sources sources;
  const UnreadFiles unread{
      unreadSources(inputs, files),
      [&](const std::string &path) -> llvm::StringRef { return sources.get(path).text; }};
  std::vector<ProjectFile> project;
  project.reserve(files.size());
  for (LintedFile &file : files)
    project.push_back({&file.request, &file.report});
  joinProject(project, unread, [&](llvm::ArrayRef<size_t> positions) {
    std::vector<LintedFile *> again;
    for (const size_t position : positions)
      again.push_back(&files[position]);
    scheduler.analyze(again);
  });
  return files;
}

} // namespace dcu
