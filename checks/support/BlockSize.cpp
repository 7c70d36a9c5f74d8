#include "checks/support/BlockSize.h"

namespace dcu {

std::optional<int64_t> largestBlockOf(CheckContext &context, const LaunchView &view) {
  const Expr size = view.launch.threadsPerBlock();
  if (size.isConstant() || view.isStandIn() || size.has(trait::Unreadable) || view.doubts(size))
    return size.constant();
  Substitution onDevice;
  for (const Expr property : symbolsIn(size, trait::DeviceProperty))
    onDevice.bind(property, property.symbol()->typical.value_or(1));
  const Expr threads = onDevice(size);
  const Expr happens = onDevice(view.happens());
  const Solution some = threads.usualRange().high <= context.program.target.maxThreadsPerBlock
                            ? context.solver.solve(happens && threads >= 1)
                            : Solution{};
  return some ? valueAt(threads, context.solver.minimize(happens, -threads, some).values)
              : std::nullopt;
}

} // namespace dcu
