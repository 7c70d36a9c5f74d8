#pragma once

// The names that users write for checks, targets and the like. An unknown name is an error that
// offers the nearest valid one.

#include "tool/options/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dcu {

/// "unknown `kind` '`name`'; did you mean ...?"
llvm::Error unknownName(llvm::StringRef kind, llvm::StringRef name,
                        llvm::ArrayRef<std::string> valid);

/// Sets `result` to the enumerator whose position `name` has in `names`.
template <typename Enum>
llvm::Error parseChoice(llvm::StringRef kind, llvm::StringRef name,
                        llvm::ArrayRef<std::string> names, Enum &result) {
  const auto *found = llvm::find(names, name);
  if (found == names.end())
    return unknownName(kind, name, names);
  result = static_cast<Enum>(found - names.begin());
  return llvm::Error::success();
}

/// Adds the targets of a list such as `K100_AI,gfx936` that `targets` lacks.
llvm::Error parseTargets(llvm::StringRef list, std::vector<Target> &targets);
/// Does nothing if there are no `targets`.
void setTargets(CompileOptions &compile, llvm::ArrayRef<Target> targets);
llvm::Error parseSeverity(llvm::StringRef name, Severity &result);
llvm::StringRef severityName(Severity severity);

std::vector<std::string> checkNames();

/// The checks that a name or a glob stands for. It is an error if there are none.
llvm::Expected<std::vector<std::string>> checksMatching(llvm::StringRef glob);

/// Applies a list such as `-*,grid-*,out-of-bounds` to `switches`, from left to right.
llvm::Error parseCheckList(llvm::StringRef list, CheckSwitches &switches);

/// Whether such a list leaves `check` on, when all start off. Unknown names match nothing.
bool checkListSelects(llvm::StringRef list, llvm::StringRef check);

} // namespace dcu
