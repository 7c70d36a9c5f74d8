#pragma once

#include "analysis/model/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace dcu {

class CheckContext;

/// What users are told about a check is its row in `docs/checks.md`, and `docs/checks/<name>.md`.
struct CheckInfo {
  llvm::StringRef name;
  /// May serve several checks.
  void (*run)(CheckContext &);
  Effect effect = Effect::WrongResults;
  /// It adds to what kernels require, and so runs even if it is turned off.
  bool statesRequirements = false;
};

/// Every check, in the order that they are listed. All are on unless `--checks` turns them off.
llvm::ArrayRef<CheckInfo> checkCatalog();
/// Null if there is none.
const CheckInfo *checkNamed(llvm::StringRef name);

} // namespace dcu
