#include "tool/lint/Inputs.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "support/Files.h"
#include "tool/lint/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using Origin = Input::Origin;

/// Under `--subset`, a header is read through at most this many of the files that include it.
constexpr size_t MostIncluders = 4;

/// A tree of sources that was also built in has a `CMakeLists.txt`. A bundle that `verify` wrote
/// counts as built.
bool isBuildTree(const std::string &folder) {
  return path::filename(folder) == "CMakeFiles" ||
         (fs::exists(folder + "/run.sh") && fs::exists(folder + "/harness/probes.h")) ||
         (fs::exists(folder + "/CMakeCache.txt") && !fs::exists(folder + "/CMakeLists.txt"));
}

void addCodeIn(const std::string &folder, bool recurse, std::vector<Input> &found) {
  std::error_code error;
  std::set<std::string> names;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    names.insert(entry->path());
  if (error)
    found.push_back({.name = folder,
                     .path = absolutePath(folder),
                     .problem = "cannot read the folder: " + error.message()});
  for (const std::string &name : names) {
    if (path::filename(name).starts_with("."))
      continue;
    if (fs::is_directory(name)) {
      if (recurse && !fs::is_symlink_file(name) && !isBuildTree(name))
        addCodeIn(name, recurse, found);
    } else if (isCodePath(name)) {
      found.push_back({.name = path::remove_leading_dotslash(name).str(),
                       .path = absolutePath(name),
                       .origin = Origin::Found});
    }
  }
}

/// `absolutePath` takes `link/..` away, where the system would follow the link first.
std::string resolve(const std::string &name) {
  const std::string lexical = absolutePath(name);
  return fs::exists(name) && !fs::equivalent(name, lexical) ? realPath(name) : lexical;
}

std::vector<Input> expand(llvm::ArrayRef<std::string> names) {
  std::vector<Input> inputs;
  for (const std::string &name : names) {
    if (fs::is_directory(name))
      addCodeIn(name, /*recurse=*/true, inputs);
    else
      inputs.push_back({.name = name});
  }
  for (Input &input : inputs)
    input.path = resolve(input.name);
  // Of the names that lead to one file, the first in this order stays.
  llvm::sort(inputs, [](const Input &a, const Input &b) {
    return std::tie(a.origin, a.path, a.name) < std::tie(b.origin, b.path, b.name);
  });
  std::set<std::string> seen;
  llvm::erase_if(inputs, [&](const Input &one) { return !seen.insert(realPath(one.path)).second; });
  return inputs;
}

/// The rest of the inputs' git work trees or, outside git, of their folders.
std::vector<std::string> codeAround(llvm::ArrayRef<Input> inputs) {
  std::map<std::string, bool> folders;
  for (const Input &input : inputs) {
    const llvm::StringRef folder = path::parent_path(input.path);
    const bool inGit = gitRoot(folder).has_value();
    folders[inGit ? repositoryRoot(input.path) : folder.str()] = inGit;
  }
  std::vector<Input> found;
  for (const auto &[folder, recurse] : folders)
    addCodeIn(folder, recurse, found);
  std::set<std::string> paths;
  for (const Input &input : found)
    paths.insert(input.path);
  for (const Input &input : inputs)
    paths.erase(input.path);
  return {paths.begin(), paths.end()};
}

/// The nearest source files that include an input, but were not given.
std::vector<Input> contextOf(const Inputs &inputs) {
  std::set<std::string> paths;
  for (const Input &input : inputs.files) {
    std::vector<std::string> includers = inputs.tree.includersOf(input.path);
    llvm::erase_if(includers, isHeaderPath);
    llvm::sort(includers, [&](const std::string &a, const std::string &b) {
      return std::pair(folderDistance(input.path, a), a) <
             std::pair(folderDistance(input.path, b), b);
    });
    includers.resize(std::min(includers.size(), MostIncluders));
    paths.insert(includers.begin(), includers.end());
  }
  std::vector<Input> context;
  for (const std::string &file : paths)
    if (llvm::binary_search(inputs.others, file))
      context.push_back({.name = shortPath(file), .path = file, .origin = Origin::Context});
  return context;
}

llvm::Error configure(llvm::MutableArrayRef<Input> inputs, SettingsFinder &settings) {
  for (Input &input : inputs)
    if (llvm::Error error = settings.forFile(input.path).moveInto(input.settings))
      return error;
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Inputs> findInputs(const Options &options, SettingsFinder &settings) {
  std::vector<Input> given = expand(options.paths);
  std::vector<std::string> others;
  if (options.subset)
    others = codeAround(given);
  std::vector<std::string> all = others;
  for (const Input &input : given)
    all.push_back(input.path);
  Inputs inputs{std::move(given), std::move(others), SourceTree(all)};

  // A hook names every changed file, but must lint only what a search of the folder would.
  llvm::erase_if(inputs.files, [&](const Input &input) {
    const bool wanted =
        input.origin == Origin::Named && !(options.subset && fs::exists(input.path));
    return !wanted && input.problem.empty() && !inputs.tree.isGpuCode(input.path);
  });
  if (options.subset)
    llvm::append_range(inputs.files, contextOf(inputs));
  if (llvm::Error error = configure(inputs.files, settings))
    return error;
  inputs.excluded = std::erase_if(inputs.files, [](auto &one) { return one.settings.excluded; });
  llvm::sort(inputs.files, [](const Input &a, const Input &b) { return a.path < b.path; });
  return inputs;
}

} // namespace dcu
