#include "fixes/LaunchBoundsFix.h"

#include "checks/support/BlockSize.h"
#include "fixes/Insertion.h"

namespace dcu {

std::optional<Fix> launchBoundsFix(const Trees &trees, CheckContext &context,
                                   const LaunchView &view) {
  const KernelRun &run = *view.launch.run;
  const std::vector<const clang::FunctionDecl *> kernels = definitionsOf(trees.host, run);
  if (kernels.empty() || !kernels.front()->getLocation().isFileID())
    return std::nullopt;
  const clang::FunctionDecl &kernel = *kernels.front();
  const clang::SourceLocation name =
      kernel.getQualifier() ? kernel.getQualifierLoc().getBeginLoc() : kernel.getLocation();
  // A macro or another configuration may already give the kernel a bound.
  if (trees.host.words.varies({kernel.getBeginLoc(), kernel.getLocation()}))
    return std::nullopt;

  const int64_t limit = context.program.target.maxThreadsPerBlock;
  int64_t largest = 0;
  std::vector<const Launch *> launches;
  for (const LaunchView &other : context.launches())
    if (other.launch.run && *other.launch.run->place == *run.place) {
      launches.push_back(&other.launch);
      const Expr size = other.launch.threadsPerBlock();
      largest = std::max(largest, size.has(trait::DeviceProperty)
                                      ? limit
                                      : largestBlockOf(context, other).value_or(limit));
    }
  Fix fix;
  doubtOtherLaunches(fix, trees, launches);
  if (!fix.isSafe() || largest >= limit) {
    fix = {};
    largest = limit;
  }
  const std::string bound = "__launch_bounds__(" + std::to_string(largest) + ")";
  fix.message = "declare the kernel with " + bound;
  fix.edits = {editBefore(trees.host, name, bound + " ")};
  return fix;
}

} // namespace dcu
