#pragma once

#include "analysis/solver/Solver.h"

namespace dcu {

/// Z3 over the integers, bounded by a resource count. Bit operations are only given their ranges.
class Z3Solver {
public:
  Z3Solver();
  ~Z3Solver();

  Solution solve(Expr condition);

private:
  struct Context;
  std::unique_ptr<Context> context;
};

} // namespace dcu
