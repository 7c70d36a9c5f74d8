#include "analysis/frontend/parse/Warmup.h"
#include "engine/Engine.h"
#include "tool/Driver.h"
#include "tool/verify/VerifyCommand.h"

#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

namespace {

void warmUp(llvm::ArrayRef<const dcu::AnalysisRequest *> requests) {
  // One worker shares nothing, and would have to map the same pages again.
  if (requests.size() == 1)
    return;
  for (const dcu::AnalysisRequest *request : requests)
    dcu::warmUpFor(request->path, request->compile);
}

} // namespace

int main(int argc, const char **argv) {
  const dcu::Services services{.analyzer = {.analyze = dcu::analyzeFile, .prepare = warmUp},
                               .verify = dcu::runVerify};
  const int status =
      dcu::runTool(llvm::ArrayRef(argv, argc).drop_front(), services, llvm::outs(), llvm::errs());
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::errs() << "dcu-lint: error: cannot write the report: " << error.message() << '\n';
    std::_Exit(2);
  }
  // Taking LLVM's static objects apart would only cost time.
  std::_Exit(status);
}
