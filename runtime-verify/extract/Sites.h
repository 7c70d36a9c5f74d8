#pragma once

#include "runtime-verify/extract/Reach.h"
#include "runtime-verify/extract/TokenText.h"

#include <vector>

namespace clang {
class CallExpr;
class DeclRefExpr;
class Expr;
class SourceManager;
} // namespace clang

namespace dcu {

/// The places in a kernel's reach that a mark or a probe can wrap. A template's tokens appear
/// once for each instantiation.
struct Sites {
  template <typename Node> struct Site {
    const Node *node = nullptr;
    TokenSpan span;
    const clang::FunctionDecl *function = nullptr;
  };

  /// Memory that is reached through a pointer or an index: `p[i].x`, `*p`, `atomicAdd`'s pointer.
  struct Access : Site<clang::Expr> {
    enum class Use { Read, Write, Returned };

    /// A `Returned` reference is used, and so guarded, by the caller.
    Use use = Use::Read;
    /// False for what `this` or a reference leads to, which was guarded where it was bound.
    bool canStray = true;
    /// `node` is the address, not the object.
    bool isPointer = false;
    /// The fixed-size array that is indexed, if it can be named again.
    const clang::Expr *array = nullptr;
    /// Expressions that a finding may name it by, besides `node`.
    std::vector<const clang::Expr *> aliases;
  };

  std::vector<Access> accesses;
  std::vector<Site<clang::Stmt>> branches;
  std::vector<Site<clang::CallExpr>> calls;
  /// Uses of a variable that let its address travel.
  std::vector<Site<clang::DeclRefExpr>> escapes;
};

Sites sitesIn(const Reach &reach, const TokenText &tokens);

} // namespace dcu
