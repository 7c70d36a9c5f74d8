#include "fixes/SourceMender.h"

#include "analysis/model/FileReport.h"
#include "checks/support/Gap.h"
#include "fixes/GridFix.h"
#include "fixes/GuardFix.h"
#include "fixes/LaunchBoundsFix.h"
#include "fixes/WaitFix.h"
#include "fixes/WaveFix.h"

namespace dcu {
namespace {

std::vector<Fix> listOf(std::optional<Fix> fix) {
  return fix ? std::vector{std::move(*fix)} : std::vector<Fix>();
}

class SourceMender : public Mender {
public:
  SourceMender(const ParsedFile &parsed, const CompileOptions &options, FileReport &report)
      : parsed(parsed), options(options), report(report) {}

  std::vector<Fix> guard(CheckContext &context, const LaunchView &view, const Access &access,
                         unsigned axis) override {
    const Traits axes = trait::axis(axis) | unguardedAxes(context, view, access);
    return listOf(guardFix(trees(), context, view, axes));
  }

  std::vector<Fix> roundUp(CheckContext &context, const LaunchView &view,
                           llvm::ArrayRef<Gap> gaps) override {
    const std::string &launcher = chainOf(view.launch.site).front()->place->file;
    if (llvm::is_contained(parsed.filesRead, launcher))
      return listOf(gridFix(trees(), trees().host, context, view, gaps));
    std::optional<Fix> fix;
    llvm::consumeError(parseFile(launcher, options, [&](const ParsedFile &other) {
      llvm::append_range(report.filesRead, other.filesRead);
      fix = gridFix(trees(), Syntax(other.host), context, view, gaps);
    }));
    return listOf(std::move(fix));
  }

  std::vector<Fix> wait(CheckContext &context, const Site &reading, const Site &launched,
                        llvm::ArrayRef<HostEvent> events, size_t position) override {
    return listOf(waitFix(trees().host, context.program, reading, launched, events, position));
  }

  std::vector<Fix> suitWaves(CheckContext &context, const LaunchView &view) override {
    if (!waves)
      waves.emplace(trees().device, context);
    return listOf(waves->fixFor(view));
  }

  std::vector<Fix> declareBound(CheckContext &context, const LaunchView &view) override {
    return listOf(launchBoundsFix(trees(), context, view));
  }

private:
  Trees trees() {
    if (!host) {
      host.emplace(parsed.host);
      if (parsed.device)
        device.emplace(*parsed.device);
    }
    return {*host, device ? *device : *host, !parsed.lostLaunches.empty()};
  }

  const ParsedFile &parsed;
  const CompileOptions &options;
  FileReport &report;
  std::optional<Syntax> host;
  std::optional<Syntax> device;
  std::optional<WaveFixes> waves;
};

} // namespace

std::unique_ptr<Mender> makeMender(const ParsedFile &parsed, const CompileOptions &options,
                                   FileReport &report) {
  return std::make_unique<SourceMender>(parsed, options, report);
}

} // namespace dcu
