#include "analysis/frontend/evaluate/RunBudget.h"

namespace dcu {

void RunBudget::spend(llvm::StringRef kernel, unsigned steps) {
  ++spent[kernel].runs;
  spent[kernel].steps += steps;
}

size_t RunBudget::stepsOf(llvm::StringRef kernel, size_t count) const {
  const Spent soFar = spent.lookup(kernel);
  return soFar.steps / std::max(soFar.runs, 1U) * count;
}

const Origin *RunBudget::checkCount(Limit limit, unsigned count, llvm::StringRef kernel) const {
  return spent.lookup(kernel).steps > Budget::of(Limit::StepsOfMoreRuns)
             ? Budget::check(limit, count)
             : nullptr;
}

const Origin *RunBudget::checkRunOf(const Launch &launch) {
  const OriginScope scope([&] { return launch.site; });
  if (const Origin *over = checkCount(Limit::RunsPerLaunch, countForm(launch), launch.kernelName))
    return over;
  // A launcher is reached from its caller, and once more for any arguments.
  const Spent soFar = spent.lookup(launch.kernelName);
  return soFar.runs >= 2 ? Budget::check(Limit::StepsPerKernel, soFar.steps) : nullptr;
}

const Origin *RunBudget::checkSending(const Launch &launch) {
  const OriginScope scope([&] { return launch.site; });
  return Budget::check(Limit::SentCalls, countForm(launch));
}

} // namespace dcu
