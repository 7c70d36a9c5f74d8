#pragma once

#include "analysis/model/Finding.h"
#include "fixes/Syntax.h"

namespace dcu {

/// What a count of blocks goes into.
struct CountUses {
  std::set<Place> launches;
  /// Those that grow with it.
  std::set<Place> allocations;
};

/// Follows the value of `division` through variables, fields, results and parameters, and makes
/// `fix` unsafe if it gets anywhere else. A function that `syntax` only declares is looked for in
/// `definer`.
CountUses followCount(Fix &fix, const Syntax &syntax, const Syntax &definer,
                      const clang::Expr &division);

} // namespace dcu
