#pragma once

#include "analysis/frontend/parse/SyntaxTree.h"

namespace dcu {

/// A name that is undeclared because `#ifdef GPU` left its definition out.
struct SwitchHint {
  std::string name;
  /// Those that would declare it. Empty if there is no such name.
  std::vector<std::string> macros;

  /// A line that ends in "try -DGPU".
  std::string text() const;
};

SwitchHint switchHint(const SyntaxTree &tree);

/// The macros that would turn on the first kernel or launch that the main file skips.
std::vector<std::string> switchesOverGpuCode(const SyntaxTree &tree);

/// Whether the user's code has an arm that only HIP's own macro for AMD's platform turns on.
bool skipsArmForHip(const SyntaxTree &tree);

} // namespace dcu
