#pragma once

#include "analysis/model/Launch.h"
#include "fixes/Syntax.h"

namespace dcu {

/// `threadIdx.x` and its like.
struct BuiltinRead {
  llvm::StringRef variable;
  unsigned axis = 0;
};
std::optional<BuiltinRead> builtinReadBy(const clang::Stmt &node);

/// A variable of a kernel's outermost block that holds a thread's position in the grid for good.
struct ThreadIndex {
  const clang::VarDecl *variable = nullptr;
  const clang::DeclStmt *statement = nullptr;
  /// How the kernel names the size of the data, once that is known.
  std::string bound;
};

/// The first that is `blockIdx * blockDim + threadIdx` on `axis`, in any spelling, with the block
/// that `launch` has.
std::optional<ThreadIndex> findThreadIndex(const Syntax &syntax, const clang::FunctionDecl &kernel,
                                           const Launch &launch, unsigned axis);

} // namespace dcu
