#pragma once

// Which arms of the user's `#if`s a HIP compiler takes. A CUDA file is parsed as nvcc would see it,
// so its syntax tree has the NVIDIA side of `#ifdef __CUDA_ARCH__`, which a port does not compile.
// Conditions that name no vendor are taken as the preprocessor found them.

#include "analysis/frontend/parse/Words.h"

namespace dcu {

class TargetArms {
public:
  TargetArms(const ParsedPass &pass, const Words &words, bool isCuda);

  /// False also where that cannot be told.
  bool isCompiled(unsigned arm) const { return states[arm].isCompiled; }
  /// A macro of the user's that is not defined, and that the way to `arm` tests; else empty.
  llvm::StringRef switchOf(unsigned arm) const { return states[arm].userSwitch; }
  /// Whether a new NVIDIA device takes `arm` by a test of `__CUDA_ARCH__` that the target fails,
  /// in an `#if` that does not know of HIP.
  bool isLostByArchitecture(unsigned arm) const;
  /// The arms after `arm` in its `#if`.
  std::vector<unsigned> alternativesTo(unsigned arm) const;

private:
  struct State {
    bool isCompiled = true;
    /// An arm up to this one in its `#if` may be taken.
    bool isSettled = false;
    llvm::StringRef userSwitch;
  };
  class Condition;

  bool dependsOnVendor(unsigned arm) const;
  bool knowsOfHip(unsigned arm) const;
  llvm::StringRef ownSwitchOf(unsigned arm) const;

  const Words &words;
  const bool isCuda;
  std::vector<State> states;
};

} // namespace dcu
