#include "runtime-verify/sim/FindFaults.h"

#include "runtime-verify/experiment/Contents.h"
#include "runtime-verify/sim/Simulation.h"
#include "runtime-verify/sim/observers/FaultObserver.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu::sim {
namespace {

using Contents = Experiment::Contents;

/// The share of the time limit in which blocks still start, unless the output is wanted.
constexpr int SampleShare = 10;
constexpr int64_t MostGrownBytes = int64_t{256} << 20;

struct Trial {
  RunObservation seen;
  std::map<int, int64_t> reach;
  uint64_t blocksRun = 0, blocks = 0;
};

/// A run cannot tell whether the value from an idle lane is used. A read that came too early is one
/// fault, and the race tells more of it.
void dropEchoes(std::vector<Fault> &faults) {
  const std::vector<Fault> all = faults;
  std::erase_if(faults, [&](const Fault &fault) {
    return fault.kind == Fault::Kind::IdleLane ||
           (fault.kind == Fault::Kind::UnwrittenRead && llvm::any_of(all, [&](const Fault &race) {
              return race.isRace() && race.name == fault.name && race.isAt(fault.place);
            }));
  });
}

llvm::Expected<Trial> runOnce(const PreparedExperiment &prepared, const RunLimits &limits) {
  llvm::Expected<Simulation> simulation =
      Simulation::create(prepared, limits, prepared.compile.target.wavefront);
  if (!simulation)
    return simulation.takeError();
  FaultObserver observer(simulation->launch());
  const std::chrono::milliseconds time = limits.time;
  Trial trial{.blocks = simulation->launch().blocks()};
  llvm::Error failure =
      simulation->runFor(prepared.keepsBuffers ? 2 * time : time / SampleShare, observer)
          .moveInto(trial.blocksRun);
  trial.seen = observer.result();
  trial.reach = observer.reach();
  trial.seen.failure = toString(std::move(failure));
  if (prepared.keepsBuffers && trial.seen.failure.empty())
    trial.seen.buffers = simulation->contents();
  if (prepared.question == Question::AnyFault)
    dropEchoes(trial.seen.faults);
  return trial;
}

/// A size that was made up and proves too small is no fault of the kernel's.
bool growBuffers(PreparedExperiment &prepared, const Trial &trial) {
  bool hasGrown = false;
  for (const auto &[index, end] : trial.reach)
    if (PreparedExperiment::Buffer &buffer = prepared.buffers[index];
        buffer.hasMadeUpSize && end > buffer.bytes && end <= MostGrownBytes) {
      buffer.bytes = end;
      hasGrown = true;
    }
  return hasGrown;
}

/// False if no buffer holds made-up numbers.
bool refill(PreparedExperiment &prepared, const Contents &contents) {
  bool hasChanged = false;
  for (PreparedExperiment::Buffer &buffer : prepared.buffers)
    if (buffer.hasMadeUpValues)
      hasChanged |= !llvm::errorToBool(setContents(buffer, contents).takeError());
  return hasChanged;
}

/// Distinct values keep threads apart, and zeros keep them in bounds. Zeros say nothing of a race,
/// since all would store the same.
void tryOtherData(PreparedExperiment prepared, const RunLimits &limits,
                  std::vector<Fault> &faults) {
  prepared.keepsBuffers = false;
  for (const Contents::Kind kind : {Contents::Kind::Range, Contents::Kind::Iota}) {
    const auto isOpen = [&](const Fault &fault) {
      return !fault.followsData && (kind == Contents::Kind::Iota || !fault.isRace());
    };
    if (llvm::none_of(faults, isOpen) || !refill(prepared, {kind}))
      continue;
    const Trial again = llvm::expectedToOptional(runOnce(prepared, limits)).value_or(Trial());
    for (Fault &fault : llvm::make_filter_range(faults, isOpen))
      fault.followsData = llvm::none_of(again.seen.faults, [&](const Fault &other) {
        return other.kind == fault.kind && other.isAt(fault.place);
      });
  }
}

} // namespace

llvm::Expected<Observation> findFaults(PreparedExperiment prepared, RunLimits limits) {
  limits.threads = 1;
  const bool isWholeKernel = prepared.question == Question::AnyFault;
  llvm::Expected<Trial> trial = runOnce(prepared, limits);
  if (trial && isWholeKernel && trial->seen.failure.empty() && growBuffers(prepared, *trial))
    trial = runOnce(prepared, limits);
  if (!trial)
    return trial.takeError();
  if (isWholeKernel)
    tryOtherData(prepared, limits, trial->seen.faults);
  for (Fault &fault : trial->seen.faults)
    for (Place *place : {&fault.place, &fault.other})
      place->file = prepared.extract.files[place->file];
  Observation seen;
  if (trial->seen.failure.empty() && trial->blocksRun < trial->blocks) {
    seen.assumptions.push_back(llvm::formatv("the launch is large, so the run covers only {0} of "
                                             "its {1} blocks, with the last among them",
                                             trial->blocksRun, trial->blocks));
    seen.evidence.emplace_back("blocks_run", static_cast<int64_t>(trial->blocksRun));
  }
  seen.result = std::move(trial->seen);
  return seen;
}

} // namespace dcu::sim
