#pragma once

// Edits that add code and keep the layout. Each gives none where the new code would not land as it
// reads: in a macro, or between a pragma and its statement.

#include "analysis/model/Finding.h"
#include "fixes/Syntax.h"

namespace dcu {

/// These take a token where it is spelled, also in a macro's definition.
Edit editBefore(const Syntax &syntax, clang::SourceLocation token, std::string text);
Edit editAfter(const Syntax &syntax, clang::SourceLocation token, std::string text);

/// Adds `statement` after `anchor`, which is in a block, and after any comment on its line.
std::vector<Edit> insertAfter(const Syntax &syntax, const clang::DeclStmt &anchor,
                              const std::string &statement);

/// Adds `statement` before `anchor`, with braces round both if `anchor` is a body that has none.
std::vector<Edit> insertBefore(const Syntax &syntax, const clang::Stmt &anchor,
                               const std::string &statement);

/// Puts `anchor` under `if (condition)`.
std::vector<Edit> putUnder(const Syntax &syntax, const clang::Stmt &anchor,
                           const std::string &condition);

/// Makes `value` into `condition ? value : 0`.
std::vector<Edit> zeroUnless(const Syntax &syntax, const clang::Expr &value,
                             const std::string &condition);

} // namespace dcu
