#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace dcu {

/// Which of a set of files include which, going by their `#include` lines alone. It only steers
/// the order of work: what a file really included is known once it is analysed.
class SourceTree {
public:
  /// The paths are absolute, and sorted.
  explicit SourceTree(llvm::ArrayRef<std::string> paths);

  auto files() const { return llvm::make_first_range(nodes); }
  /// The file has GPU code, or is a source file that includes some.
  bool isGpuCode(const std::string &file) const;

  bool hasMain(const std::string &file) const { return nodes.at(file).hasMain; }
  std::vector<std::string> gpuFiles() const;

  /// The files that include `file`, directly or not. None if it has a `main` of its own.
  std::vector<std::string> includersOf(const std::string &file) const;
  /// `file`, and those that it includes, directly or not.
  std::vector<std::string> withIncludes(const std::string &file) const;

private:
  struct Node {
    bool isGpuCode = false;
    bool hasMain = false;
    std::vector<std::string> includers;
    std::vector<std::string> includes;
  };
  /// `file`, and those that `edges` lead to from it.
  std::vector<std::string> reach(const std::string &file,
                                 std::vector<std::string> Node::*edges) const;

  std::map<std::string, Node> nodes;
};

} // namespace dcu
