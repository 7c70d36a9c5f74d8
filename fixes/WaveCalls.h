#pragma once

#include "analysis/model/Finding.h"
#include "analysis/model/KernelRun.h"
#include "fixes/Syntax.h"

#include <map>

namespace dcu {

/// A call across lanes as it is spelled, which may be in a macro's definition.
struct WaveCall {
  const WaveOperation *operation = nullptr;
  const clang::CallExpr *expr = nullptr;
  const Word *name = nullptr;
  std::vector<llvm::ArrayRef<Word>> arguments;
  const Word *close = nullptr;

  bool hasMask() const { return name->text.ends_with("_sync"); }
  /// Its mask is all the lanes that 32 bits can name.
  bool hasFullNarrowMask() const;
};

/// The source of the calls across lanes that kernels make.
class WaveCalls {
public:
  explicit WaveCalls(const Syntax &syntax) : syntax(syntax) {}

  /// Those of `run`, each once. Empty if one of them cannot be found.
  std::optional<std::vector<WaveCall>> of(const KernelRun &run);
  /// The words by which `run` reads `warpSize`, but for those that a fix wrote.
  std::vector<const Word *> warpSizesOf(const KernelRun &run);
  llvm::ArrayRef<const clang::Expr *> expressionsAt(const Place &place);

  Edit replace(llvm::ArrayRef<Word> words, std::string text) const;

  const Syntax &syntax;

private:
  std::map<Place, std::vector<const clang::Expr *>> expressions;
};

} // namespace dcu
