#pragma once

#include "analysis/frontend/evaluate/source/SourceIndex.h"

namespace dcu {

/// An element of a parameter whose class is in a missing header, as in `t[i][j]`, `image(y, x)`,
/// `image.at(y, x)` and `image.row(y)[x]`.
struct UntypedElement {
  /// The parameter, with any fields that lead to the elements.
  llvm::StringRef container;
  llvm::SmallVector<const clang::Expr *, 4> coordinates;
};

std::optional<UntypedElement> untypedElementOf(SourceIndex &index, const clang::Expr &expr);

} // namespace dcu
