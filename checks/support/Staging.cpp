#include "checks/support/Staging.h"

#include "checks/support/Evidence.h"

namespace dcu {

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
    Assignment inputs = values;
    inputs.remove_if([&](const auto &value) {
      return value.first.has(trait::Varying) &&
             !symbolsIn(access.offset, trait::Loaded).contains(value.first);
    });
    const Solution reached = solver.solve(Scenario(inputs)(access.guard));
    for (const auto &[symbol, value] : reached.values)
      needed[symbol] = value;
  }
  for (const Expr expr : {access.guard, access.offset})
    for (const Expr loaded : symbolsIn(expr, trait::Loaded)) {
      const std::string name = bufferBehind(launch, *loaded.symbol());
      const auto value = static_cast<double>(needed.lookup(loaded));
      for (Experiment::Buffer &buffer : experiment.buffers)
        if (buffer.name == name && needed.contains(loaded))
          buffer.contents = {Experiment::Contents::Kind::Range, value, value};
    }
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
