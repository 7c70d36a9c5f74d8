#include "tool/lint/Baselines.h"

#include "support/Files.h"
#include "tool/lint/Text.h"

namespace dcu {

llvm::Error Baselines::load(const std::string &path) {
  if (path.empty())
    return llvm::Error::success();
  const auto [entry, isNew] = loaded.try_emplace(path, path);
  return isNew ? entry->second.load() : llvm::Error::success();
}

llvm::Expected<size_t> Baselines::hide(std::vector<Candidate> &candidates, Sources &sources) {
  for (const Candidate &candidate : candidates)
    if (llvm::Error error = load(candidate.baseline))
      return error;
  // Of alike findings, the entry is the old one's.
  size_t hidden = 0;
  for (const bool isOld : {true, false})
    hidden += std::erase_if(candidates, [&](const Candidate &one) {
      return one.isOld == isOld && !one.baseline.empty() &&
             loaded.at(one.baseline).take(one.reported.finding, sources);
    });
  return hidden;
}

void renewBaseline(Baseline &baseline, llvm::ArrayRef<Candidate> candidates,
                   const LintResult &result, const Inputs &inputs, Sources &sources) {
  // By the names that a baseline has for files.
  const auto nameOf = [](const std::string &path) { return validUtf8(realPath(path)); };
  std::map<std::string, std::set<llvm::StringRef>> checked;
  std::map<std::string, std::string> troubled;
  for (const LintedFile &file : result.files) {
    std::vector<std::string> paths = file.report.filesRead;
    llvm::append_range(paths, inputs.tree.withIncludes(file.request.path));
    for (const std::string &path : paths)
      if (file.report.status != FileStatus::Analyzed)
        troubled[nameOf(path)] = path;
      else if (!inputs.isSubset &&
               (path == file.request.path || llvm::is_contained(file.report.filesRead, path)))
        for (const std::string &check : file.request.checks)
          checked[nameOf(path)].insert(checkFamily(check));
  }
  baseline.forget([&](const std::string &path, const Identity &entry) {
    if (!pathExists(path) && !llvm::StringRef(path).contains("\uFFFD"))
      return true;
    const llvm::StringRef kernel =
        llvm::StringRef(entry.kernel).substr(entry.kernel.rfind(':') + 1);
    const auto mayLaunchIt = [&](const std::string &other) {
      const llvm::StringRef text = sources.get(other).text;
      return !kernel.empty() && (text.contains(kernel) || (text.empty() && pathExists(other)));
    };
    return checked[nameOf(path)].contains(entry.check) && !troubled.contains(nameOf(path)) &&
           llvm::none_of(llvm::make_second_range(troubled), mayLaunchIt);
  });
  // A kept entry may be for a finding that is still there, and must not count twice.
  Baseline kept = baseline;
  for (const Candidate &candidate : candidates)
    if (!kept.take(candidate.reported.finding, sources))
      baseline.add(candidate.reported.finding, sources);
}

} // namespace dcu
