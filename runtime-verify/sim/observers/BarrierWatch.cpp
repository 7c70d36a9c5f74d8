#include "runtime-verify/sim/observers/BarrierWatch.h"

namespace dcu::sim {

void BarrierWatch::arrived(const WaveId &wave, const Block &barrier, LaneMask lanes) {
  waves[wave.index].barrier = &barrier;
  waves[wave.index].waiting = lanes;
}

void BarrierWatch::released(uint64_t block, FaultLog &log) {
  const Block &first = *llvm::find_if(waves, [](Wave &wave) { return wave.barrier; })->barrier;
  for (const auto [index, wave] : llvm::enumerate(waves)) {
    const bool isElsewhere = wave.barrier && wave.barrier != &first;
    if (const LaneMask astray = isElsewhere ? wave.waiting : wave.waiting & wave.absent)
      log.add(Fault::Kind::Barrier, isElsewhere ? first.line : wave.missed, wave.barrier->line,
              nullptr, [&] {
                return Fault{.block = static_cast<int64_t>(block),
                             .thread = static_cast<int64_t>(index * waveSize + firstLane(astray))};
              });
    if (~wave.waiting & ~wave.absent)
      wave.missed = first.line;
    wave.absent |= ~std::exchange(wave.waiting, 0);
    wave.barrier = nullptr;
  }
}

} // namespace dcu::sim
