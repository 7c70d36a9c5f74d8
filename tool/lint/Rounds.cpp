#include "tool/lint/Rounds.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "support/Files.h"
#include "tool/lint/Join.h"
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
      files.push_back({input.name, {input.path, input.settings.compile, input.settings.checks}});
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

/// `scale` of `ns::scale<int>(float *)`.
llvm::StringRef plainName(llvm::StringRef kernelKey) {
  const llvm::StringRef name = kernelKey.take_front(kernelKey.find_first_of("<("));
  return name.substr(name.rfind(':') + 1);
}

/// Under `--subset`, the launch may belong to a namesake in a file that was not given.
bool hasRival(const Inputs &inputs, Sources &sources, const LintedFile &launcher,
              const LintedFile &definer, llvm::StringRef kernelKey) {
  const std::string &from = launcher.request.path;
  return llvm::any_of(inputs.others, [&](const std::string &other) {
    if (other == definer.request.path || other == from || isHeaderPath(other) ||
        folderDistance(from, other) > folderDistance(from, definer.request.path))
      return false;
    const llvm::StringRef text = sources.get(other).text;
    return text.contains("__global__") && text.contains(plainName(kernelKey));
  });
}

} // namespace

std::vector<LintedFile> analyzeInputs(const Inputs &inputs, Scheduler &scheduler) {
  std::vector<LintedFile> files = FirstRound(inputs).run(scheduler);
  Sources sources;
  scheduler.analyze(joinLaunches(
      files, [&](const LintedFile &launcher, const LintedFile &definer, llvm::StringRef key) {
        return !hasRival(inputs, sources, launcher, definer, key);
      }));
  joinWaits(files);
  return files;
}

} // namespace dcu
