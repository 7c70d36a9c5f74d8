#include "runtime-verify/sim/SimBackend.h"

#include "runtime-verify/sim/FindFaults.h"
#include "runtime-verify/sim/Simulation.h"
#include "runtime-verify/sim/WaveSizes.h"
#include "runtime-verify/sim/observers/BankObserver.h"
#include "runtime-verify/sim/observers/BarrierObserver.h"
#include "runtime-verify/sim/observers/BoundsObserver.h"
#include "runtime-verify/sim/observers/BranchObserver.h"
#include "runtime-verify/sim/observers/CoverageObserver.h"
#include "runtime-verify/sim/observers/LaneObserver.h"
#include "runtime-verify/sim/observers/RaceObserver.h"
#include "runtime-verify/sim/observers/SegmentObserver.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu::sim {
namespace {

/// Enough for a figure that is much the same in every block.
constexpr std::chrono::seconds TimeForSample{1};

/// Whether the blocks that did not run could change only the counts, and not the answer.
bool isSettled(const Observation &seen) {
  if (const auto *overrun = std::get_if<OverrunObservation>(&seen.result))
    return overrun->threads > 0;
  if (const auto *divergence = std::get_if<DivergenceObservation>(&seen.result))
    return divergence->splitWaves > 0;
  if (const auto *hazard = std::get_if<HazardObservation>(&seen.result))
    return hazard->seen;
  return std::holds_alternative<LaneObservation>(seen.result);
}

template <typename Watcher>
llvm::Expected<Observation> watch(Simulation &simulation, std::chrono::milliseconds time,
                                  Watcher observer) {
  llvm::Expected<uint64_t> blocks = simulation.runFor(time, observer);
  if (!blocks)
    return blocks.takeError();
  Observation seen{observer.result()};
  if (*blocks == simulation.launch().blocks())
    return seen;
  const std::string part =
      llvm::formatv("only {0} of its {1} blocks", *blocks, simulation.launch().blocks());
  if (!isSettled(seen))
    return llvm::createStringError("the launch is too large: there was time for " + part);
  seen.assumptions.push_back("the launch is large, so the counts cover " + part);
  seen.evidence.emplace_back("blocks_run", static_cast<int64_t>(*blocks));
  return seen;
}

llvm::Expected<Observation> watchCoverage(Simulation &simulation, std::chrono::milliseconds time,
                                          const PreparedExperiment &prepared) {
  const int subject = prepared.experiment.subjectBuffer;
  if (subject < 0 || subject >= std::ssize(prepared.buffers))
    return llvm::createStringError("the finding names no buffer whose elements could be counted");
  return watch(simulation, time,
               CoverageObserver(simulation.launch(), subject, prepared.subjectElementBytes));
}

llvm::Expected<Observation> observe(const PreparedExperiment &prepared, const RunLimits &limits) {
  if (prepared.question == Question::Timing)
    return llvm::createStringError("timing needs a device: the simulator has no clock or streams");
  if (prepared.question == Question::Launch)
    return llvm::createStringError("only a device can refuse a launch");
  if (prepared.question == Question::WaveSize)
    return compareWaveSizes(prepared, limits);
  if (prepared.question >= Question::AnyFault)
    return findFaults(prepared, limits);

  llvm::Expected<Simulation> simulation =
      Simulation::create(prepared, limits, prepared.compile.target.wavefront);
  if (!simulation)
    return simulation.takeError();
  const Launch &launch = simulation->launch();
  const Experiment &experiment = prepared.experiment;
  // The rest of the time is for the blocks that have started.
  const auto time = std::chrono::milliseconds(limits.time) * 3 / 4;
  switch (prepared.question) {
  case Question::Overrun:
    return watch(*simulation, time, BoundsObserver(launch, experiment.subjectBuffer));
  case Question::Coverage:
    return watchCoverage(*simulation, time, prepared);
  case Question::Divergence:
    return watch(*simulation, time, BranchObserver(launch));
  case Question::BarrierDivergence:
    return watch(*simulation, time, BarrierObserver(launch));
  case Question::SharedRace:
    return watch(*simulation, time,
                 RaceObserver(launch, experiment.isWrite, prepared.subjectElementBytes));
  case Question::Coalescing:
    return watch(*simulation, time, SegmentObserver());
  case Question::Banks:
    return watch(*simulation, time, BankObserver(prepared.compile.target, experiment.isWrite));
  default:
    return watch(*simulation, std::min<std::chrono::milliseconds>(time, TimeForSample),
                 LaneObserver());
  }
}

class SimBackend final : public Backend {
public:
  llvm::StringRef name() const override { return "sim"; }

  llvm::Expected<Observation> run(const PreparedExperiment &prepared,
                                  const RunLimits &limits) override {
    llvm::Expected<Observation> seen = observe(prepared, limits);
    if (seen)
      seen->device = prepared.question == Question::WaveSize
                         ? "simulator, waves 32 and 64"
                         : "simulator, wave " + std::to_string(prepared.compile.target.wavefront);
    return seen;
  }
};

} // namespace
} // namespace dcu::sim

std::unique_ptr<dcu::Backend> dcu::makeSimBackend() { return std::make_unique<sim::SimBackend>(); }
