#pragma once

#include "analysis/frontend/parse/Parse.h"

#include <vector>

namespace clang {
class Token;
} // namespace clang

namespace dcu {

/// Finds what error recovery took out of the tree. Clang drops a launch that mentions an unknown
/// type without a trace, so launches and kernel definitions are also counted in the tokens.
class Census {
public:
  struct Losses {
    unsigned launchesKept = 0;
    std::vector<Place> launches;
    std::vector<Place> kernels;
  };

  /// Takes the preprocessed tokens, in order.
  void see(const clang::Token &token);

  Losses compareWith(const ParsedPass &pass) const;
  size_t kernelsAndLaunches() const { return kernels.size() + launches.size(); }
  bool sawGpuCode() const { return !launches.empty() || !kernels.empty(); }

private:
  std::vector<clang::SourceLocation> launches;
  std::vector<clang::SourceLocation> kernels;
  /// The `__global__` of a declaration that may yet turn out to be a definition.
  clang::SourceLocation openKernel;
  int parentheses = 0;
  bool afterOperator = false;
  unsigned tokensSinceAttribute = 0;
};

} // namespace dcu
