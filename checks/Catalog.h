#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace dcu {

/// What users are told about a check. Its page is `docs/checks/<name>.md`.
struct CheckInfo {
  llvm::StringRef name;
  llvm::StringRef summary;
};

/// Every check, in the order that they are listed. All are on unless `--checks` turns them off.
llvm::ArrayRef<CheckInfo> checkCatalog();

} // namespace dcu
