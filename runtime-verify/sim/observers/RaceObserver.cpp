#include "runtime-verify/sim/observers/RaceObserver.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu::sim {

RaceObserver::RaceObserver(const Launch &launch, bool flaggedWrites, uint64_t elementBytes)
    : flaggedWrites(flaggedWrites), elementBytes(elementBytes),
      announced(launch.threadsPerBlock()) {}

void RaceObserver::flaggedAccess(const WaveId &wave, const FlaggedAccess &access) {
  reached = true;
  forEachLane(access.lanes, [&](unsigned lane) {
    announced[wave.firstThread + lane] = {interval, access.pointers[lane], access.bytes};
  });
}

void RaceObserver::accessed(const WaveId &wave, const Access &access) {
  if (access.region.space != Region::Space::Shared)
    return;
  bytes.resize(std::max<size_t>(bytes.size(), access.region.frameOffset + access.region.size));
  const bool mayBeFlagged = flaggedWrites ? access.writes : access.reads;
  forEachLane(access.inBounds, [&](unsigned lane) {
    const Announced &mark = announced[wave.firstThread + lane];
    Touch now{.thread = static_cast<uint16_t>(wave.firstThread + lane),
              .wave = static_cast<uint16_t>(wave.index),
              .writes = access.writes,
              .isAtomic = access.isAtomic,
              .isFlagged = mayBeFlagged && mark.interval == interval &&
                           access.pointers[lane] - mark.start < mark.bytes};
    for (uint64_t byte = 0; byte < access.bytes; ++byte) {
      if (access.stored)
        now.value = static_cast<uint8_t>(access.stored[lane] >> 8 * byte);
      touch(now, wave.block, access.region, access.offset(lane) + byte);
    }
  });
}

void RaceObserver::touch(const Touch &now, uint64_t block, const Region &region, uint64_t offset) {
  History &history = bytes[region.frameOffset + offset];
  if (std::exchange(history.interval, interval) != interval)
    history.touches.clear();

  // Of touches that differ only in their thread, two are enough to find any race: those of two
  // waves, or failing that, of two threads.
  unsigned alike = 0, alikeInThisWave = 0;
  bool isRepeat = false;
  for (const Touch &before : history.touches) {
    const bool conflicts = before.thread != now.thread && (before.writes || now.writes) &&
                           !(before.isAtomic && now.isAtomic) &&
                           (now.value < 0 || before.value != now.value);
    if (conflicts && (now.isFlagged || before.isFlagged) &&
        (!best || std::pair(before.wave == now.wave, block) < best->rank()))
      report({block, now.isFlagged ? now : before, now.isFlagged ? before : now, region.name,
              static_cast<int64_t>(offset / elementBytes)});
    if (before.value == now.value && before.writes == now.writes &&
        before.isAtomic == now.isAtomic && before.isFlagged == now.isFlagged) {
      ++alike;
      alikeInThisWave += before.wave == now.wave;
      isRepeat |= before.thread == now.thread;
    }
  }
  if (!isRepeat && (alike < 2 || (alike == 2 && !alikeInThisWave)))
    history.touches.push_back(now);
}

void RaceObserver::report(const Race &race) {
  if (!best || race.rank() < best->rank())
    best = race;
}

void RaceObserver::add(const RaceObserver &other) {
  reached |= other.reached;
  if (other.best)
    report(*other.best);
}

Observation RaceObserver::result() const {
  if (!best)
    return {HazardObservation{false, reached ? "no other thread's access conflicted with this one"
                                             : "no thread made the access"}};
  const auto verb = [](const Touch &touch) { return touch.writes ? "writes" : "reads"; };
  const auto noun = [](const Touch &touch) { return std::string(touch.writes ? "write" : "read"); };
  return {.result = HazardObservation{true, llvm::formatv(
                                                "in block {0}, thread {1} {2} element {3} of "
                                                "'{4}' and thread {5} {6} it, with no barrier "
                                                "between{7}",
                                                best->block, best->flagged.thread,
                                                verb(best->flagged), best->index, best->array,
                                                best->other.thread, verb(best->other),
                                                best->isInOneWave() ? " (both in one wave)" : "")},
          .evidence = {{"block", static_cast<int64_t>(best->block)},
                       {"buffer", best->array},
                       {"index", best->index},
                       {"thread", int64_t{best->flagged.thread}},
                       {"access", noun(best->flagged)},
                       {"other_thread", int64_t{best->other.thread}},
                       {"other_access", noun(best->other)},
                       {"same_wave", best->isInOneWave()}}};
}

} // namespace dcu::sim
