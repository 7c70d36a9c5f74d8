#include "tool/lint/Inputs.h"

#include "analysis/frontend/parse/BuildFiles.h"
#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/frontend/parse/SetupScript.h"
#include "support/Files.h"
#include "tool/lint/LinkGraph.h"
#include "tool/lint/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// A tree of sources that was also built in has a `CMakeLists.txt`. A bundle that `verify` wrote
/// counts as built.
bool isBuildTree(const std::string &folder) {
  return path::filename(folder) == "CMakeFiles" ||
         (fs::exists(folder + "/run.sh") && fs::exists(folder + "/harness/probes.h")) ||
         (fs::exists(folder + "/CMakeCache.txt") && !fs::exists(folder + "/CMakeLists.txt"));
}

void addCodeIn(const std::string &folder, bool recurse, std::vector<Input> &found) {
  llvm::Expected<std::vector<FolderEntry>> entries = listFolder(folder);
  if (!entries)
    return found.push_back({.name = folder,
                            .path = absolutePath(folder),
                            .problem = "cannot read the folder: " + toString(entries.takeError())});
  for (const auto &[name, isFolder] : *entries) {
    if (path::filename(name).starts_with("."))
      continue;
    if (isFolder) {
      if (recurse && !isBuildTree(name))
        addCodeIn(name, recurse, found);
    } else if (isCodePath(name) && kindOf(name) != FileKind::Folder) {
      found.push_back({.name = path::remove_leading_dotslash(name).str(),
                       .path = absolutePath(name),
                       .origin = Input::Origin::Found});
    }
  }
}

/// `absolutePath` takes `link/..` away, where the system would follow the link first.
std::string resolve(const std::string &name) {
  const std::string lexical = absolutePath(name);
  return fs::exists(name) && !fs::equivalent(name, lexical) ? realPath(name) : lexical;
}

std::vector<Input> expand(llvm::ArrayRef<std::string> names, bool isSubset) {
  std::vector<Input> inputs;
  for (const std::string &name : names) {
    if (kindOf(name) == FileKind::Folder)
      addCodeIn(name, /*recurse=*/true, inputs);
    else if (path::filename(name) != SetupScriptName || isSubset)
      inputs.push_back({.name = name});
    else
      for (std::string &source : sourcesInSetupScript(name))
        inputs.push_back({.name = std::move(source), .origin = Input::Origin::Found});
  }
  for (Input &input : inputs)
    input.path = resolve(input.name);
  return inputs;
}

/// Of the names that lead to one file, the first in this order stays.
void dropOtherNames(std::vector<Input> &inputs) {
  llvm::sort(inputs, [](const Input &a, const Input &b) {
    return std::tie(a.settings.excluded, a.origin, a.path, a.name) <
           std::tie(b.settings.excluded, b.origin, b.path, b.name);
  });
  std::set<std::string> seen;
  llvm::erase_if(inputs, [&](const Input &one) { return !seen.insert(realPath(one.path)).second; });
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

/// The GPU code among `others` that a change to one of `changed` may bring a fault to.
std::vector<Input> contextOf(llvm::ArrayRef<std::string> changed,
                             llvm::ArrayRef<std::string> others, const SourceTree &tree) {
  std::set<std::string> paths;
  for (const std::string &file : changed) {
    paths.insert(file);
    for (const std::string &includer : tree.includersOf(file))
      paths.insert(includer);
    // These may hold flags. A build file is edited too often to have all below it linted.
    const llvm::StringRef folder = path::parent_path(file);
    if (isConfigPath(file) || isBuildFilePath(file))
      for (const std::string &other : others)
        if (isConfigPath(file) ? pathInside(other, folder).has_value()
                               : path::parent_path(other) == folder)
          paths.insert(other);
  }
  std::erase_if(paths, [&](const std::string &file) { return !tree.isGpuCode(file); });
  paths.merge(linkedTo(paths, tree));
  std::vector<Input> context;
  for (const std::string &file : paths)
    if (llvm::binary_search(others, file))
      context.push_back({.name = shortPath(file), .path = file, .origin = Input::Origin::Context});
  return context;
}

llvm::Error configure(llvm::MutableArrayRef<Input> inputs, SettingsFinder &settings) {
  for (Input &input : inputs)
    if (llvm::Error error = settings.forFile(input.path).moveInto(input.settings))
      return error;
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Inputs> findInputs(const Options &options, SettingsFinder &settings,
                                  const Overlay::Files *changed) {
  std::vector<Input> given = expand(options.paths, options.subset);
  std::set<std::string> all;
  std::set<std::string> realPaths;
  std::vector<std::string> causes;
  for (const Input &input : given) {
    all.insert(input.path);
    const std::string &real = *realPaths.insert(realPath(input.path)).first;
    if (options.subset || (changed && changed->contains(real)))
      causes.push_back(input.path);
  }
  const std::vector<std::string> others =
      causes.empty() ? std::vector<std::string>() : codeAround(given);
  all.insert(others.begin(), others.end());
  Inputs inputs{.files = std::move(given),
                .tree = SourceTree(std::vector(all.begin(), all.end())),
                .given = std::move(realPaths),
                .isSubset = options.subset};

  // A hook names every changed file, but must lint only what a search of the folder would.
  llvm::erase_if(inputs.files, [&](const Input &input) {
    const bool wanted =
        input.origin == Input::Origin::Named && !(options.subset && pathExists(input.path));
    return !wanted && input.problem.empty() && !inputs.tree.isGpuCode(input.path);
  });
  if (llvm::any_of(others, [&](const std::string &file) { return inputs.tree.isGpuCode(file); }))
    llvm::append_range(inputs.files, contextOf(causes, others, inputs.tree));
  if (llvm::Error error = configure(inputs.files, settings))
    return error;
  dropOtherNames(inputs.files);
  inputs.excluded = std::erase_if(inputs.files, [](auto &one) { return one.settings.excluded; });
  llvm::sort(inputs.files, [](const Input &a, const Input &b) { return a.path < b.path; });
  return inputs;
}

} // namespace dcu
