#include "runtime-verify/sim/observers/HistoryWatch.h"

#include <cstring>

namespace dcu::sim {
namespace {

/// Reads of a larger buffer are remembered from its first write on, so that inputs cost nothing.
constexpr uint64_t AlwaysWatchedBytes = 1 << 20;

} // namespace

/// One instruction's pass over the cells that it touches.
class HistoryWatch::Visit {
public:
  Visit(const HistoryWatch &watch, const History &history, const WaveId &wave, const Access &access,
        FaultLog &log)
      : wave(wave), access(access), log(log), waveSize(watch.launch->waveSize),
        interval(watch.interval), blockStart(watch.blockStart),
        isShared(access.region.space == Region::Space::Shared),
        seesOtherBlocks(!isShared && !watch.ordersBlocks),
        firstWritten(isShared ? blockStart : history.startsUnwritten) {}

  void read(Shadow::Cell &cell, unsigned lane) {
    if (cell.write.interval < firstWritten) [[unlikely]]
      log.add(Fault::Kind::UnwrittenRead, access.line, access.line, &access.region,
              [&] { return faultOf(lane); });
    // Looking at a global value before an atomic update of it is a common way to save one.
    if (isUnordered(cell.write) && !(cell.write.isAtomic && (access.isAtomic || !isShared)) &&
        !access.writes) [[unlikely]]
      race(cell.write, /*otherWrites=*/true, lane);
    if (access.isAtomic)
      return;
    if (!isUnordered(cell.read))
      cell.read = touchOf(lane);
    else if (cell.read.interval == interval)
      cell.read.thread = Touch::Several;
  }

  void write(Shadow::Cell &cell, unsigned lane) {
    if (cell.write.interval >= firstWritten && changesNothing(lane)) {
      if (isUnordered(cell.write))
        cell.write = {interval, Touch::Agreed, access.line};
      return;
    }
    if ((isUnordered(cell.write) && !(cell.write.isAtomic && access.isAtomic)) ||
        clashesInWave(cell, lane))
      race(cell.write, /*otherWrites=*/true, lane);
    else if (isUnordered(cell.read) && (isShared || !access.isAtomic))
      race(cell.read, /*otherWrites=*/false, lane);
    // Atomics that follow may race with a plain store, but not with this one.
    const bool storeIsOpen =
        !cell.write.isAtomic &&
        (cell.write.interval == interval || (seesOtherBlocks && cell.write.interval != 0));
    if (!access.isAtomic || !storeIsOpen)
      cell.write = touchOf(lane);
  }

private:
  Touch touchOf(unsigned lane) const {
    return {interval, static_cast<uint16_t>(wave.firstThread + lane), access.line, access.isAtomic};
  }

  bool isOfThisWave(const Touch &touch) const { return touch.thread - wave.firstThread < waveSize; }

  bool isUnordered(const Touch &touch) const {
    if (touch.interval == interval)
      return (isShared || seesOtherBlocks) && !isOfThisWave(touch) && touch.thread != Touch::Agreed;
    return seesOtherBlocks && touch.interval != 0 && touch.interval < blockStart;
  }

  const void *valueOf(unsigned lane) const {
    if (access.stored)
      return access.stored + lane;
    return access.copied ? access.copied[lane] : nullptr;
  }

  bool holds(const void *bytes, unsigned lane) const {
    if (!bytes || !valueOf(lane))
      return false;
    return access.bytes == 4 ? !std::memcmp(bytes, valueOf(lane), 4)
                             : !std::memcmp(bytes, valueOf(lane), access.bytes);
  }

  bool changesNothing(unsigned lane) const {
    return holds(access.contents + access.offset(lane), lane);
  }

  /// Another lane stores to the same place now: another value, or the update of the same one.
  bool clashesInWave(const Shadow::Cell &cell, unsigned lane) const {
    if (cell.write.interval != interval || access.isAtomic || !valueOf(lane))
      return false;
    const unsigned other = cell.write.thread - wave.firstThread;
    return other < lane && (access.inBounds >> other & 1) &&
           access.pointers[other] == access.pointers[lane] &&
           (!holds(valueOf(other), lane) ||
            (cell.read.interval == interval && cell.read.line == access.line));
  }

  Fault faultOf(unsigned lane) const {
    return {.name = access.region.name,
            .buffer = access.region.buffer,
            .offset = access.offset(lane),
            .bytes = static_cast<int64_t>(access.bytes),
            .writes = access.writes,
            .block = static_cast<int64_t>(wave.block),
            .thread = wave.firstThread + lane};
  }

  /// It is logged at a write.
  void race(const Touch &other, bool otherWrites, unsigned lane) {
    const LineId otherLine = other.line;
    log.add(isShared ? Fault::Kind::SharedRace : Fault::Kind::GlobalRace,
            access.writes ? access.line : otherLine, access.writes ? otherLine : access.line,
            &access.region, [&] {
              Fault fault = faultOf(lane);
              fault.otherWrites = otherWrites;
              fault.otherThread = other.thread < Touch::Agreed ? other.thread : -1;
              fault.isAcrossBlocks = other.interval < blockStart;
              return fault;
            });
  }

  const WaveId &wave;
  const Access &access;
  FaultLog &log;
  const unsigned waveSize;
  const uint32_t interval, blockStart;
  const bool isShared, seesOtherBlocks;
  /// A cell whose latest write is older holds nothing.
  const uint32_t firstWritten;
};

void HistoryWatch::programStarted(const Program &program) {
  firstRegion = program.regions.data();
  ordersBlocks = program.ordersBlocks;
  for (const Region &region : program.regions)
    histories.push_back(
        {.startsUnwritten = region.buffer >= 0 && launch->buffers[region.buffer].isUnwritten});
}

void HistoryWatch::accessed(const WaveId &wave, const Access &access, FaultLog &log) {
  History &history = histories[&access.region - firstRegion];
  history.wasWritten |= access.writes;
  if (access.region.space == Region::Space::Private ||
      !(history.wasWritten || history.startsUnwritten || access.region.size <= AlwaysWatchedBytes))
    return;
  uint64_t allBits = access.bytes;
  forEachLane(access.inBounds, [&](unsigned lane) { allBits |= access.pointers[lane]; });
  history.shadow.fit(allBits);

  const unsigned shift = history.shadow.partShift();
  const uint64_t parts = access.bytes >> shift;
  Visit visit(*this, history, wave, access, log);
  const auto forEachCell = [&](auto touch) {
    uint64_t previous = 0;
    for (LaneMask left = access.inBounds; left; left &= left - 1) {
      const unsigned lane = firstLane(left);
      // A read by the next lane of the same place adds nothing.
      if (std::exchange(previous, access.pointers[lane]) == access.pointers[lane] && !access.writes)
        continue;
      for (uint64_t part = 0; part < parts; ++part)
        touch(history.shadow.at((access.offset(lane) >> shift) + part), lane);
    }
  };
  if (access.reads)
    forEachCell([&](Shadow::Cell &cell, unsigned lane) { visit.read(cell, lane); });
  if (access.writes)
    forEachCell([&](Shadow::Cell &cell, unsigned lane) { visit.write(cell, lane); });
}

} // namespace dcu::sim
