#include "checks/support/ThreadPair.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {

ThreadPair::ThreadPair(const LaunchView &view, const Scenario &scenario)
    : run(*view.launch.run), scenario(scenario), number(0) {
  for (unsigned axis = 3; axis-- > 0;) {
    const Expr index = run.threadIndex[axis];
    const Expr side = scenario(view.launch.block[axis].value);
    number = number * side + index;
    if (index.symbol())
      toSecond.bind(index, makeSymbol(*index.symbol()));
    if (!side.is(1))
      axes = std::max(axes, axis + 1);
  }
  bothExist = scenario(view.isThread()) && second(view.isThread());
}

Expr ThreadPair::differOn(Traits traits) {
  Expr differ = 0;
  for (const auto [axis, index] : llvm::enumerate(run.threadIndex))
    if ((traits & trait::thread(axis)) != 0)
      differ = differ || !equal(index, second(index));
  return differ;
}

std::string ThreadPair::textOf(llvm::ArrayRef<Expr> index, const Assignment &values) const {
  const std::string numbers = llvm::join(
      llvm::map_range(index.take_front(axes),
                      [&](Expr part) { return std::to_string(valueAt(part, values).value_or(0)); }),
      ", ");
  return axes == 1 ? "thread " + numbers : "thread (" + numbers + ")";
}

std::string ThreadPair::firstText(const Assignment &values) const {
  return textOf(run.threadIndex, values);
}

std::string ThreadPair::secondText(const Assignment &values) {
  return textOf(
      {second(run.threadIndex[0]), second(run.threadIndex[1]), second(run.threadIndex[2])}, values);
}

} // namespace dcu
