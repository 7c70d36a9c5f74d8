#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace dcu {

class CheckContext;

/// A check, and what users are told about it. Its page is `docs/checks/<name>.md`.
struct CheckInfo {
  llvm::StringRef name;
  llvm::StringRef summary;
  /// May serve several checks.
  void (*run)(CheckContext &);
};

/// Every check, in the order that they are listed. All are on unless `--checks` turns them off.
llvm::ArrayRef<CheckInfo> checkCatalog();

} // namespace dcu
