#include "test/sim/Simulate.h"

#include "runtime-verify/sim/Kernel.h"

namespace dcu::sim {

CompileOptions testOptions() { return {.cacheDirectory = DCU_LINT_TEST_CACHE}; }

std::string compileAndRun(const std::string &source, const Launch &launch, const Limits &limits) {
  CompileOptions options = testOptions();
  options.target.wavefront = launch.waveSize;
  llvm::Expected<Kernel> kernel = Kernel::compile({.source = source}, options);
  if (!kernel)
    return llvm::toString(kernel.takeError());
  Observer nobody;
  return llvm::toString(kernel->run(launch, limits, nobody).takeError());
}

} // namespace dcu::sim
