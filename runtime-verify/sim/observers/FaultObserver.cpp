#include "runtime-verify/sim/observers/FaultObserver.h"

#include "runtime-verify/sim/observers/Printf.h"

namespace dcu::sim {

void FaultObserver::programStarted(const Program &started) {
  program = &started;
  log.start(started);
  history.programStarted(started);
}

void FaultObserver::blockStarted() {
  addresses.blockStarted();
  barriers.blockStarted();
  history.blockStarted();
}

void FaultObserver::entered(const WaveId &wave, const Block &block, LaneMask lanes) {
  if (block.exit == Block::Exit::Barrier)
    barriers.arrived(wave, block, lanes);
}

void FaultObserver::accessed(const WaveId &wave, const Access &access) {
  addresses.accessed(wave, access, log);
  history.accessed(wave, access, log);
  if (!access.outOfBounds || access.region.buffer < 0)
    return;
  int64_t &end = farthest[access.region.buffer];
  forEachLane(access.outOfBounds, [&](unsigned lane) {
    end = std::max<int64_t>(end, access.offset(lane) + static_cast<int64_t>(access.bytes));
  });
}

void FaultObserver::shuffledIdleLane(const WaveId &wave, LineId line, unsigned lane,
                                     unsigned source) {
  log.add(Fault::Kind::IdleLane, line, line, nullptr, [&] {
    return Fault{.block = static_cast<int64_t>(wave.block),
                 .thread = wave.firstThread + lane,
                 .otherThread = wave.firstThread + source};
  });
}

void FaultObserver::printed(llvm::ArrayRef<uint64_t> arguments) {
  if (output.size() <= RunObservation::MostOutputBytes)
    output += formatPrintf(*program, arguments);
}

void FaultObserver::barrierReleased(uint64_t block) {
  barriers.released(block, log);
  history.barrierReleased();
}

void FaultObserver::add(const FaultObserver &other) {
  log = other.log;
  output = other.output;
  farthest = other.farthest;
}

RunObservation FaultObserver::result() const {
  RunObservation seen{.output = output};
  llvm::append_range(seen.faults, log.all());
  return seen;
}

} // namespace dcu::sim
