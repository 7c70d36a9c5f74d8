#pragma once

// Other states of a git work tree, as overlays. Nothing is checked out, so absolute paths in
// flags, and the headers that a build has generated, hold for them too.

#include "support/Overlay.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dcu {

/// How a state differs from the work tree.
struct TreeState {
  /// Code that git does not track, and does not ignore, is not in it.
  Overlay::Files files;
  /// The path that a renamed file has there, by its real path here.
  std::map<std::string, std::string> formerPaths;
};

class Git {
public:
  /// The work tree that holds `path`.
  static llvm::Expected<Git> around(llvm::StringRef path);

  /// With `fromIndex`, how it differs from what is staged.
  llvm::Expected<TreeState> revision(const std::string &name, bool fromIndex) const;
  llvm::Expected<TreeState> index() const;
  /// The files that a commit would add or change.
  llvm::Expected<std::vector<std::string>> stagedPaths() const;

private:
  explicit Git(std::string root) : root(std::move(root)) {}

  llvm::Expected<std::string> run(std::vector<std::string> arguments, std::string input = {}) const;
  llvm::Expected<TreeState> oldSideOf(llvm::ArrayRef<std::string> diffArguments) const;
  llvm::Error readBlobs(const std::map<std::string, std::string> &blobs, TreeState &state) const;

  std::string root;
};

} // namespace dcu
