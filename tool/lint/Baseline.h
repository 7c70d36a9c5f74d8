#pragma once

#include "tool/lint/Identity.h"

#include "llvm/Support/Error.h"

#include <map>

namespace dcu {

/// Findings that a team has accepted for now, counted by identity. File names start at the
/// baseline's own folder, so it holds wherever dcu-lint is run from.
class Baseline {
public:
  explicit Baseline(llvm::StringRef path);

  llvm::Error load();
  llvm::Error save() const;

  void add(const Finding &finding, Sources &sources);
  /// Uses up one entry for `finding`. False if there is none left, so that the finding is new.
  bool take(const Finding &finding, Sources &sources);
  /// Drops the entries for which `isStale` holds. It gets an absolute path.
  void forget(llvm::function_ref<bool(const std::string &file, const Identity &)> isStale);

private:
  Identity identify(const Finding &finding, Sources &sources) const;

  std::string path;
  std::string folder;
  std::map<Identity, int64_t> counts;
};

} // namespace dcu
