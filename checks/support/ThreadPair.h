#pragma once

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// Two threads of one block. The kernel's own symbols are the first; `second` gives the other.
class ThreadPair {
public:
  ThreadPair(const LaunchView &view, const Scenario &scenario);

  /// `expr` for the second thread, with the inputs put in.
  Expr second(Expr expr) { return toSecond(scenario(expr)); }
  /// Both are threads of the launch.
  Expr exists() const { return bothExist; }
  /// They differ in the thread index of one of the axes in `traits`.
  Expr differOn(Traits traits);
  /// Their numbers in the block, counted as wavefronts are filled.
  Expr firstNumber() const { return number; }
  Expr secondNumber() { return second(number); }

  /// "thread 3" or "thread (3, 1)".
  std::string firstText(const Assignment &values) const;
  std::string secondText(const Assignment &values);

private:
  std::string textOf(llvm::ArrayRef<Expr> index, const Assignment &values) const;

  const KernelRun &run;
  const Scenario &scenario;
  Substitution toSecond;
  Expr bothExist;
  Expr number;
  unsigned axes = 1;
};

} // namespace dcu
