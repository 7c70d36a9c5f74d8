#pragma once

#include "analysis/frontend/evaluate/memory/Value.h"

namespace dcu {

/// A call with its arguments evaluated.
struct Call {
  struct Operand {
    const clang::Expr *expr = nullptr;
    /// The address, if it is passed by reference.
    Value value;
    bool byReference = false;
    /// The callee may write to what is referred or pointed to.
    bool isWritable = false;
  };

  const clang::Expr *expr = nullptr;
  /// Null if it is not known.
  const clang::FunctionDecl *callee = nullptr;
  llvm::StringRef name;
  /// See `SourceIndex::qualifiedNameOf`. Models are found by this.
  llvm::StringRef qualifiedName;
  /// The object of a method call, by reference.
  std::optional<Operand> self;
  llvm::SmallVector<Operand, 6> arguments;
  /// Those that are written in a template, where they are not yet put in. A type is undefined.
  llvm::SmallVector<Value, 0> templateArguments;
  /// Where a call without an `expr` is, if it is in another file.
  const Site *site = nullptr;
  /// Why the call is not followed, if that is more than that its body is out of view.
  const Origin *notFollowed = nullptr;

  /// Whether it may reach another function than the one that it names.
  bool isVirtual() const;
};

/// `kernels<<<grid, block, sharedBytes, stream>>>`; a part that is not written is undefined.
struct LaunchShape {
  Value kernels, grid, block, sharedBytes, stream;
};

} // namespace dcu
