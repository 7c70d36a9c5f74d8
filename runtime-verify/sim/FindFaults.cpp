#include "runtime-verify/sim/FindFaults.h"

#include "runtime-verify/experiment/Contents.h"
#include "runtime-verify/sim/Simulation.h"
#include "runtime-verify/sim/machine/TooLargeError.h"
#include "runtime-verify/sim/observers/FaultObserver.h"
#include "runtime-verify/sim/observers/OutputObserver.h"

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

void noteFailure(llvm::Error failure, RunObservation &seen) {
  seen.isTooLarge = failure.isA<TooLargeError>();
  seen.failure = toString(std::move(failure));
}

Trial runOnce(Simulation &simulation, const PreparedExperiment &prepared, const RunLimits &limits) {
  FaultObserver observer(simulation.launch());
  const std::chrono::milliseconds time = limits.time;
  Trial trial{.blocks = simulation.launch().blocks()};
  llvm::Error failure =
      simulation.runFor(prepared.keepsBuffers ? 2 * time : time / SampleShare, observer)
          .moveInto(trial.blocksRun);
  trial.seen = observer.result();
  trial.reach = observer.reach();
  noteFailure(std::move(failure), trial.seen);
  if (prepared.keepsBuffers && trial.seen.failure.empty())
    trial.seen.buffers = simulation.contents();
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

/// Runs the blocks that showed `faults` again, and marks those of them that are gone.
void markGone(Simulation &simulation, const PreparedExperiment &changed, const Trial &trial,
              llvm::ArrayRef<Fault *> faults, bool Fault::*mark) {
  uint64_t blocks = 0;
  for (const Fault *fault : faults)
    if (std::cmp_less(fault->block + 1, trial.blocks))
      blocks = std::max<uint64_t>(blocks, fault->block + 1);
    else if (fault->isAcrossBlocks)
      blocks = std::max(blocks, trial.blocksRun);
  std::vector<Fault> again;
  if (!llvm::errorToBool(simulation.load(changed))) {
    FaultObserver observer(simulation.launch());
    llvm::consumeError(simulation.runFirst(blocks, observer));
    again = observer.result().faults;
  }
  for (Fault *fault : faults)
    fault->*mark = llvm::none_of(again, [&](const Fault &other) {
      return other.kind == fault->kind && other.isAt(fault->place);
    });
}

std::vector<Fault *> thoseOf(std::vector<Fault> &faults, llvm::function_ref<bool(Fault &)> isOpen) {
  const auto open = llvm::make_pointer_range(llvm::make_filter_range(faults, isOpen));
  return {open.begin(), open.end()};
}

/// Distinct values keep threads apart, and zeros keep them in bounds. Zeros say nothing of a race,
/// since all would store the same.
void tryOtherData(Simulation &simulation, PreparedExperiment prepared, Trial &trial) {
  for (const Contents::Kind kind : {Contents::Kind::Range, Contents::Kind::Iota}) {
    const std::vector<Fault *> open = thoseOf(trial.seen.faults, [&](const Fault &fault) {
      return !fault.followsData && (kind == Contents::Kind::Iota || !fault.isRace());
    });
    if (!open.empty() && refill(prepared, {kind}))
      markGone(simulation, prepared, trial, open, &Fault::followsData);
  }
}

/// Equal reals make empty ranges and tolerances as wide as the data, so they are told apart, in
/// both orders.
void tryOtherReals(Simulation &simulation, PreparedExperiment prepared, Trial &trial) {
  constexpr std::array Values{0.001, 30.0, 2.0, 0.125, 7.0};
  for (const size_t first : {0, 1}) {
    const std::vector<Fault *> open = thoseOf(trial.seen.faults, [](const Fault &fault) {
      return !fault.followsData && !fault.followsReals;
    });
    if (open.empty() || prepared.openReals.empty())
      return;
    for (const auto [index, real] : llvm::enumerate(prepared.openReals))
      real.type.write(Values[(first + index) % Values.size()],
                      &prepared.arguments[real.argument].bytes[real.at]);
    markGone(simulation, prepared, trial, open, &Fault::followsReals);
  }
}

/// Kernels copy a tile's unwritten border, and compute on it in threads that store nothing. Such
/// reads are dropped if the output is the same for zeros, NaNs and large numbers in their place.
void dropHarmlessReads(Simulation &simulation, const PreparedExperiment &prepared, Trial &trial) {
  const auto isOfShared = [](const Fault &fault) {
    return fault.kind == Fault::Kind::UnwrittenRead && fault.buffer < 0;
  };
  const auto outputWith = [&](uint8_t byte) -> std::optional<size_t> {
    OutputObserver observer;
    simulation.fillSharedWith(byte);
    const bool hasFailed = llvm::errorToBool(simulation.load(prepared)) ||
                           llvm::errorToBool(simulation.runFirst(trial.blocksRun, observer));
    simulation.fillSharedWith(0);
    return hasFailed ? std::nullopt : observer.digest(simulation.launch());
  };
  if (!trial.seen.failure.empty() || llvm::none_of(trial.seen.faults, isOfShared))
    return;
  if (const auto plain = outputWith(0);
      plain && plain == outputWith(0xff) && plain == outputWith(0x4b))
    std::erase_if(trial.seen.faults, isOfShared);
}

} // namespace

llvm::Expected<Observation> findFaults(PreparedExperiment prepared, RunLimits limits) {
  limits.threads = 1;
  const bool isWholeKernel = prepared.question == Question::AnyFault;
  llvm::Expected<Simulation> simulation =
      Simulation::create(prepared, limits, prepared.compile.target.wavefront);
  if (!simulation) {
    RunObservation nothing;
    noteFailure(simulation.takeError(), nothing);
    if (isWholeKernel && nothing.isTooLarge)
      return Observation{nothing};
    return llvm::createStringError(nothing.failure);
  }
  Trial trial = runOnce(*simulation, prepared, limits);
  if (isWholeKernel && trial.seen.failure.empty() && growBuffers(prepared, trial)) {
    if (llvm::Error error = simulation->load(prepared))
      return error;
    trial = runOnce(*simulation, prepared, limits);
  }
  if (isWholeKernel) {
    prepared.keepsBuffers = false;
    dropHarmlessReads(*simulation, prepared, trial);
    tryOtherData(*simulation, prepared, trial);
    tryOtherReals(*simulation, prepared, trial);
  }
  for (Fault &fault : trial.seen.faults)
    for (Place *place : {&fault.place, &fault.other})
      place->file = prepared.extract.files[place->file];
  Observation seen;
  if (trial.seen.failure.empty() && trial.blocksRun < trial.blocks) {
    seen.assumptions.push_back(llvm::formatv("the launch is large, so the run covers only {0} of "
                                             "its {1} blocks, with the last among them",
                                             trial.blocksRun, trial.blocks));
    seen.evidence.emplace_back("blocks_run", static_cast<int64_t>(trial.blocksRun));
  }
  seen.result = std::move(trial.seen);
  return seen;
}

} // namespace dcu::sim
