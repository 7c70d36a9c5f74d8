#include "analysis/frontend/parse/Warmup.h"

#include "analysis/frontend/parse/Compilation.h"
#include "analysis/frontend/parse/PrecompiledHeader.h"

namespace dcu {

void warmUpFor(llvm::StringRef path, const CompileOptions &options) {
  const auto compilation = llvm::expectedToOptional(Compilation::create(path, options));
  if (!compilation || !options.usePrecompiledHeaders)
    return;
  CompileJob job{.withStandardLibrary = true, .skipLibraryBodies = true, .useSdk = true};
  precompiledHeader((*compilation)->preludeFor(job), options.cacheDirectory);
  job.pass = Pass::Device;
  if ((*compilation)->needsDevicePass())
    precompiledHeader((*compilation)->preludeFor(job), options.cacheDirectory);
}

} // namespace dcu
