#include "checks/support/Staging.h"

#include "checks/support/Evidence.h"

namespace dcu {
namespace {

/// Gives each buffer that `expr` loads from the values between two.
void plantRange(const Launch &launch, Expr expr, const Assignment &one, const Assignment &other,
                Experiment &experiment) {
  for (const Expr loaded : symbolsIn(expr, trait::Loaded)) {
    const std::string name = bufferBehind(launch, *loaded.symbol());
    const auto [low, high] = std::minmax({one.lookup(loaded), other.lookup(loaded)});
    for (Experiment::Buffer &buffer : experiment.buffers)
      if (buffer.name == name && one.contains(loaded) && other.contains(loaded))
        buffer.contents = {Experiment::Contents::Kind::Range, static_cast<double>(low),
                           static_cast<double>(high)};
  }
}

} // namespace

std::string bufferBehind(const Launch &launch, const Symbol &loaded) {
  for (const Access &load : launch.run->accesses)
    if (loaded.kind == Symbol::Kind::Loaded && !load.buffer->isDeclaredArray() &&
        load.buffer->name == loaded.origin->detail)
      return nameIn(launch, *load.buffer);
  return "";
}

void plantLoadedValues(Solver &solver, const Launch &launch, const Access &access,
                       const Assignment &values, Experiment &experiment) {
  Assignment needed = values;
  if (access.guard.has(trait::Loaded)) {
    const ExprSet indices = symbolsIn(access.offset, trait::Loaded);
    Assignment fixed = values;
    fixed.remove_if([&](const auto &value) {
      return value.first.has(trait::Varying | trait::Loaded) && !indices.contains(value.first);
    });
    for (const auto &[symbol, value] : solver.solve(Scenario(fixed)(access.guard)).values)
      needed[symbol] = value;
  }
  for (const Expr expr : {access.guard, access.offset})
    plantRange(launch, expr, needed, needed, experiment);
}

void plantBothWays(Solver &solver, const Launch &launch, Expr guard, const Scenario &scenario,
                   Experiment &experiment) {
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(scenario(guard));
  llvm::erase_if(tests, [](Expr test) { return !test.has(trait::Loaded); });
  if (!tests.empty())
    plantRange(launch, guard, solver.solve(allOf(tests)).values, solver.solve(!allOf(tests)).values,
               experiment);
}

void noteLayout(const LaunchView &view, const Access &access, const Scenario &scenario,
                int64_t extent, Experiment &experiment) {
  const Experiment::Buffer &subject = experiment.buffers[experiment.subjectBuffer];
  // With twice the extent or more, the extent is that of one side.
  const int64_t spare = subject.bytes / subject.elementBytes - extent;
  experiment.spareElements = spare > 0 && spare < extent ? spare : 0;
  const auto offsetIn = [&](int64_t block) {
    Assignment values = scenario.inputs;
    for (const Expr symbol : symbolsIn(access.offset, trait::Varying))
      values[symbol] = llvm::is_contained(view.launch.run->blockIndex, symbol) ? block : 0;
    return valueAt(access.offset, values).value_or(0);
  };
  experiment.descends = offsetIn(1) < offsetIn(0);
}

} // namespace dcu
