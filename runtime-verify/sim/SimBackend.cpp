#include "runtime-verify/sim/SimBackend.h"

#include "runtime-verify/sim/Simulation.h"
#include "runtime-verify/sim/WaveSizes.h"
#include "runtime-verify/sim/observers/BarrierObserver.h"
#include "runtime-verify/sim/observers/BoundsObserver.h"
#include "runtime-verify/sim/observers/BranchObserver.h"
#include "runtime-verify/sim/observers/CoverageObserver.h"
#include "runtime-verify/sim/observers/LaneObserver.h"
#include "runtime-verify/sim/observers/RaceObserver.h"
#include "runtime-verify/sim/observers/SegmentObserver.h"

namespace dcu::sim {
namespace {

template <typename Watcher>
llvm::Expected<Observation> watch(Simulation &simulation, Watcher observer) {
  if (llvm::Error error = simulation.run(observer))
    return error;
  return Observation{observer.result()};
}

llvm::Expected<Observation> watchCoverage(Simulation &simulation,
                                          const PreparedExperiment &prepared) {
  const int subject = prepared.experiment.subjectBuffer;
  if (subject < 0 || subject >= std::ssize(prepared.buffers))
    return llvm::createStringError("the finding names no buffer whose elements could be counted");
  return watch(simulation,
               CoverageObserver(simulation.launch(), subject, prepared.subjectElementBytes));
}

llvm::Expected<Observation> observe(const PreparedExperiment &prepared, const RunLimits &limits) {
  if (prepared.question == Question::Timing)
    return llvm::createStringError("timing needs a device: the simulator has no clock or streams");
  if (prepared.question == Question::WaveSize)
    return compareWaveSizes(prepared, limits);

  llvm::Expected<Simulation> simulation =
      Simulation::create(prepared, limits, prepared.compile.target.wavefront);
  if (!simulation)
    return simulation.takeError();
  const Launch &launch = simulation->launch();
  const Experiment &experiment = prepared.experiment;
  switch (prepared.question) {
  case Question::Overrun:
    return watch(*simulation, BoundsObserver(launch, experiment.subjectBuffer));
  case Question::Coverage:
    return watchCoverage(*simulation, prepared);
  case Question::Divergence:
    return watch(*simulation, BranchObserver(launch));
  case Question::BarrierDivergence:
    return watch(*simulation, BarrierObserver(launch));
  case Question::SharedRace:
    return watch(*simulation,
                 RaceObserver(launch, experiment.isWrite, prepared.subjectElementBytes));
  case Question::Coalescing:
    return watch(*simulation, SegmentObserver());
  default:
    return watch(*simulation, LaneObserver());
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
