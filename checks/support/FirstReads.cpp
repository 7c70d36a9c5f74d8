#include "checks/support/FirstReads.h"

#include "checks/support/Lanes.h"

namespace dcu {

bool isInUpdate(const KernelRun &run, const Access &access) {
  return llvm::any_of(run.accesses, [&](const Access &other) {
    return other.isWrite != access.isWrite && other.buffer == access.buffer &&
           other.offset == access.offset && other.guard == access.guard &&
           other.site->place == access.site->place;
  });
}

bool mayPrecede(const KernelRun &run, const Access &write, const Access &read, bool isFirstRound) {
  if (write.buffer != read.buffer || reads(write) || isInUpdate(run, write))
    return false;
  return write.order < read.order ||
         ((write.offset != read.offset || !isFirstRound) &&
          llvm::any_of(
              run.loops,
              [&](const Loop &loop) { return isInLoop(write, loop) && isInLoop(read, loop); }));
}

Expr guardOfFirstRead(const Access &read, bool isUpdate) {
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(read.guard);
  llvm::erase_if(tests, [&](Expr test) {
    if (!test.has(trait::Unreadable))
      return false;
    const ExprSet symbols = symbolsIn(test, trait::Varying);
    const bool isBound =
        test.op() == Op::IsNegative && !symbols.empty() &&
        llvm::none_of(symbols, [](Expr one) { return one.has(trait::Unreadable); });
    return isBound || (isUpdate && test.has(trait::Varying));
  });
  return allOf(tests).has(trait::Unreadable) ? Expr(0) : allOf(tests);
}

} // namespace dcu
