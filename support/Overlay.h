#pragma once

#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dcu {

/// While it lives, some files read as other than they are on disk: as they were in a revision, or
/// would be after a fix. It holds for all that reads through `support/Files.h`, which Clang and the
/// cache do, and for the workers that are started meanwhile. Writing is not affected.
///
/// Overlays nest, and the innermost that has a word on a file wins.
class Overlay {
public:
  /// Bytes by absolute path. Without bytes, the file is not there.
  using Files = std::map<std::string, std::optional<std::string>>;

  explicit Overlay(Files files);
  ~Overlay();
  Overlay(const Overlay &) = delete;
  Overlay &operator=(const Overlay &) = delete;

  /// How many are in force.
  static unsigned depth();
  /// Null if the disk has the say.
  static const std::optional<std::string> *find(llvm::StringRef path);
  /// The names in `folder` that an overlay has a word on, or on something under them.
  static std::vector<std::string> namesIn(llvm::StringRef folder);

private:
  /// By real path.
  Files files;
  const Overlay *outer;
};

} // namespace dcu
