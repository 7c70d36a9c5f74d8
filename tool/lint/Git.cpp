#include "tool/lint/Git.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"
#include "support/Subprocess.h"
#include "tool/lint/Paths.h"
#include "tool/options/Settings.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

/// Build files, configuration and tables that are included are smaller; data and models are not.
constexpr uint64_t LargestOtherFile = uint64_t{4} << 20;

/// Takes the text before the next `end` off `rest`.
llvm::StringRef take(llvm::StringRef &rest, char end) {
  const auto [first, others] = rest.split(end);
  rest = others;
  return first;
}

/// Of a line `NAME blob SIZE`. There is none for an object that is missing.
std::optional<uint64_t> sizeIn(llvm::StringRef header) {
  uint64_t size = 0;
  return header.rsplit(' ').second.getAsInteger(10, size) ? std::nullopt : std::optional(size);
}

} // namespace

llvm::Expected<Git> Git::around(llvm::StringRef path) {
  if (std::optional<std::string> root = gitRoot(realPath(path)))
    return Git(std::move(*root));
  return llvm::createStringError(absolutePath(path) + " is not in a git work tree");
}

llvm::Expected<std::string> Git::run(std::vector<std::string> arguments, std::string input) const {
  arguments.insert(arguments.begin(), "git");
  // Not `git -C`, which CentOS 7's git lacks.
  llvm::Expected<SubprocessResult> done =
      runSubprocess({std::move(arguments), root, std::move(input)});
  if (!done)
    return done.takeError();
  if (done->status != 0)
    return llvm::createStringError("git says: " + llvm::StringRef(done->errors).split('\n').first);
  return std::move(done->output);
}

llvm::Error Git::readBlobs(const std::map<std::string, std::string> &blobs,
                           TreeState &state) const {
  if (blobs.empty())
    return llvm::Error::success();
  llvm::Expected<std::string> sizes =
      run({"cat-file", "--batch-check"}, llvm::join(llvm::make_second_range(blobs), "\n") + "\n");
  if (!sizes)
    return sizes.takeError();
  std::vector<std::string> paths;
  std::string names;
  llvm::StringRef rest = *sizes;
  for (const auto &[path, name] : blobs) {
    const std::optional<uint64_t> size = sizeIn(take(rest, '\n'));
    if (!size)
      return llvm::createStringError("git does not have the old content of " + path);
    if (*size <= (isCodePath(path) ? MaxSourceBytes : LargestOtherFile)) {
      paths.push_back(path);
      names += name + "\n";
    }
  }
  llvm::Expected<std::string> contents = run({"cat-file", "--batch"}, names);
  if (!contents)
    return contents.takeError();
  rest = *contents;
  for (const std::string &path : paths) {
    const uint64_t size = sizeIn(take(rest, '\n')).value_or(0);
    state.files[path] = rest.take_front(size).str();
    rest = rest.substr(size + 1);
  }
  return llvm::Error::success();
}

llvm::Expected<TreeState> Git::oldSideOf(llvm::ArrayRef<std::string> diffArguments) const {
  std::vector<std::string> arguments = {"diff",        "--raw",      "-z",
                                        "--abbrev=40", "--no-color", "--ignore-submodules"};
  llvm::append_range(arguments, diffArguments);
  llvm::Expected<std::string> changes = run(arguments);
  llvm::Expected<std::string> untracked =
      changes ? run({"ls-files", "-z", "--others", "--exclude-standard"}) : changes.takeError();
  if (!untracked)
    return untracked.takeError();

  TreeState state;
  // An overlay would take a link's target away with it.
  const auto remove = [&](const std::string &path) {
    if (realPath(path) == path)
      state.files[path] = std::nullopt;
  };
  for (const llvm::StringRef name : llvm::split(*untracked, '\0'))
    if (isCodePath(name))
      remove(absolutePath(name, root));
  std::map<std::string, std::string> blobs;
  // ":OLD-MODE NEW-MODE OLD-NAME NEW-NAME STATUS", the path, and the new path of a rename.
  for (llvm::StringRef rest = *changes; !rest.empty();) {
    llvm::SmallVector<llvm::StringRef> fields;
    take(rest, '\0').split(fields, ' ');
    if (fields.size() != 5)
      return llvm::createStringError("git gave a list of changes in an unknown form");
    const std::string path = absolutePath(take(rest, '\0'), root);
    if (fields[4].starts_with("R")) {
      const std::string now = absolutePath(take(rest, '\0'), root);
      state.formerPaths[now] = path;
      remove(now);
    }
    if (fields[4] == "A")
      remove(path);
    else if (fields[0].starts_with(":100") && fields[4] != "U" && realPath(path) == path)
      blobs[path] = fields[2];
  }
  if (llvm::Error error = readBlobs(blobs, state))
    return error;
  return state;
}

llvm::Expected<TreeState> Git::revision(const std::string &name, bool fromIndex) const {
  if (fromIndex)
    return oldSideOf({"--find-renames", "--cached", name, "--"});
  return oldSideOf({"--find-renames", name, "--"});
}

llvm::Expected<TreeState> Git::index() const { return oldSideOf({"--no-renames"}); }

llvm::Expected<std::vector<std::string>> Git::stagedPaths() const {
  llvm::Expected<std::string> names =
      run({"diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=AMT"});
  if (!names)
    return names.takeError();
  std::vector<std::string> paths;
  for (llvm::StringRef rest = *names; !rest.empty();)
    paths.push_back(absolutePath(take(rest, '\0'), root));
  // A search of a folder skips hidden files too.
  llvm::erase_if(paths, [&](llvm::StringRef path) {
    return path.substr(llvm::StringRef(root).rtrim('/').size()).contains("/.") &&
           !isConfigPath(path);
  });
  return paths;
}

} // namespace dcu
