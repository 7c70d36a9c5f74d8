#pragma once

#include "analysis/frontend/parse/SourceText.h"
#include "support/Overlay.h"
#include "tool/fix/Edits.h"
#include "tool/options/Settings.h"

#include "llvm/Support/Chrono.h"

namespace dcu {

/// The fixes of a run that can be applied together. A fix is taken whole or not at all; one that
/// collides with an earlier one is left for the next lint to offer again.
class FixPlan {
public:
  /// `linted` is when the lint began: a file written since then is left alone.
  FixPlan(SettingsFinder &settings, llvm::sys::TimePoint<> linted)
      : settings(&settings), linted(linted) {}

  /// False if it is left out.
  bool add(const Fix &fix);
  /// Why files cannot be changed, a line each.
  const std::vector<std::string> &refusals() const { return refused; }

  /// The files that change, as they would be.
  llvm::Expected<Overlay::Files> contents() const;
  /// Where the start of `place`, which is in those, is now. New text counts as where it goes.
  Place startBefore(const Place &place) const;

  /// Writes all the files, or none.
  llvm::Error apply() const;
  /// A patch for `git apply` or `patch -p1` in the working folder.
  std::string diff() const;

private:
  struct File {
    std::string bytes;
    SourceText decoded;
    Source source;
    std::vector<Splice> splices;

    llvm::Expected<std::string> encodeWith(const std::vector<Splice> &edits) const;
  };

  llvm::Expected<File> open(const std::string &path);
  /// Null if the file must not be changed.
  File *find(const std::string &path);

  SettingsFinder *settings;
  llvm::sys::TimePoint<> linted;
  /// By real path.
  std::map<std::string, std::optional<File>> files;
  std::vector<std::string> refused;
};

} // namespace dcu
