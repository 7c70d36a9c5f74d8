#include "tool/lint/Scheduler.h"

#include "support/Child.h"
#include "tool/lint/Serialize.h"
#include "tool/lint/Text.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral ClearLine = "\r\033[K";
/// Keeps the progress line from wrapping, which would leave its start on the screen.
constexpr size_t LongestProgressName = 48;

FileReport reportFrom(llvm::Expected<std::string> answer, const AnalysisRequest &request) {
  FileReport report;
  if (answer && deserialize(*answer, report))
    return report;
  const std::string cause = answer ? "gave a damaged answer" : toString(answer.takeError());
  return {.path = request.path, .status = FileStatus::Failed, .reasons = {"the analysis " + cause}};
}

} // namespace

Scheduler::Scheduler(const Options &options, const Analyzer &analyzer, llvm::raw_ostream *progress)
    : options(options), analyzer(analyzer), progress(progress),
      cache(options.cacheResults ? options.compile.cacheDirectory : "") {}

void Scheduler::showProgress(size_t done, size_t total, llvm::StringRef name) const {
  if (!progress)
    return;
  *progress << ClearLine;
  if (done < total)
    *progress << '[' << done << '/' << total << "] "
              << printable(llvm::sys::path::filename(name).take_front(LongestProgressName));
  progress->flush();
}

void Scheduler::analyze(llvm::ArrayRef<LintedFile *> files) {
  std::vector<LintedFile *> misses;
  std::vector<const AnalysisRequest *> requests;
  for (LintedFile *file : files) {
    if (std::optional<FileReport> report = cache.find(file->request)) {
      file->report = std::move(*report);
    } else {
      misses.push_back(file);
      requests.push_back(&file->request);
    }
  }
  if (misses.empty())
    return;

  size_t done = files.size() - misses.size();
  showProgress(done, files.size(), misses.front()->name);
  if (analyzer.prepare)
    analyzer.prepare(requests);
  runInChildren(
      misses.size(), options.jobs, options.limits,
      [&](size_t task) { return serialize(analyzer.analyze(*requests[task])); },
      [&](size_t task, llvm::Expected<std::string> answer) {
        LintedFile &file = *misses[task];
        file.report = reportFrom(std::move(answer), file.request);
        cache.store(file.request, file.report);
        showProgress(++done, files.size(), file.name);
      });
  cache.prune();
}

} // namespace dcu
