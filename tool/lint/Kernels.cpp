#include "tool/lint/Kernels.h"

#include "support/Files.h"

#include "llvm/ADT/StringSet.h"

#include <map>
#include <set>

namespace dcu {
namespace {

/// A file that launches a kernel knows more of it than one that only compiles it, and that one more
/// than a file that compiles it out.
int knowledgeOf(const KernelVerdict &kernel) {
  return kernel.bounds() == Bounds::CompiledOut ? 0 : 1 + kernel.isLaunched;
}

} // namespace

llvm::Error collectKernels(LintResult &result, const Inputs &inputs, SettingsFinder &settings) {
  std::map<Place, KernelVerdict> merged;
  llvm::StringSet<> launched;
  llvm::StringSet<> context;
  for (const Input &input : inputs.files)
    if (input.origin == Input::Origin::Context)
      context.insert(input.path);
  std::set<Place> asked;
  for (const LintedFile &file : result.files) {
    launched.insert_range(file.report.launchedKernels);
    for (const KernelVerdict &kernel : file.report.kernelVerdicts) {
      if (!context.contains(file.request.path) ||
          inputs.given.contains(realPath(kernel.place.file)))
        asked.insert(kernel.place);
      const auto [entry, isNew] = merged.try_emplace(kernel.place, kernel);
      if (knowledgeOf(kernel) > knowledgeOf(entry->second))
        entry->second = kernel;
      else if (!isNew && knowledgeOf(kernel) == knowledgeOf(entry->second))
        entry->second.add(kernel);
    }
  }
  for (auto &[place, kernel] : merged) {
    llvm::Expected<Settings> own = settings.forFile(place.file);
    if (!own)
      return own.takeError();
    if (own->excluded || !asked.contains(place))
      continue;
    for (AccessVerdict &access : kernel.accesses)
      if (access.isFaultyUnlessLaunched && !inputs.isSubset && !launched.contains(kernel.name))
        access.bounds = Bounds::Faulty;
    result.kernels.push_back(std::move(kernel));
  }
  return llvm::Error::success();
}

} // namespace dcu
