#pragma once

#include "analysis/model/Place.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace dcu {

/// Named figures, in the order that they are shown. The names are the JSON report's.
using Evidence =
    std::vector<std::pair<std::string, std::variant<bool, int64_t, double, std::string>>>;

/// What the flagged access did outside its object.
struct OverrunObservation {
  /// Distinct threads that were out of bounds.
  int64_t threads = 0;
  /// Whether any thread made the access, in bounds or not.
  bool reached = false;
  /// The lowest and the highest byte touched outside the object, counted from its start.
  int64_t firstByte = 0;
  int64_t lastByte = 0;
  int64_t objectBytes = 0;
};

/// The subject buffer's elements that the kernel wrote; those that it read, if it wrote none.
struct CoverageObservation {
  int64_t elements = 0;
  int64_t untouched = 0;
  /// Both -1 if none was touched.
  int64_t firstTouched = -1;
  int64_t lastTouched = -1;
};

/// The threads that started, and the target's waves that hold them.
struct LaneObservation {
  int64_t threads = 0;
  int64_t waves = 0;
};

struct DivergenceObservation {
  /// Waves that the flagged branch split at least once, out of all the launch's waves.
  int64_t splitWaves = 0;
  int64_t totalWaves = 0;
  /// Each lane's arm at the first split of the first wave that split; -1 for an inactive lane.
  std::vector<int> laneArms;
  /// The launch's cost over that of the same work with lanes grouped by arm.
  std::optional<double> slowdown;
  /// Set when `slowdown` is a ratio of times: how far from 1 a ratio is by chance. Otherwise it
  /// is a ratio of instruction counts.
  std::optional<double> noise;
};

/// Medians of a launch timed on the host.
struct TimingObservation {
  double unsynchronizedMicroseconds = 0;
  double synchronizedMicroseconds = 0;
  /// What the wait adds when the device is idle.
  double idleWaitMicroseconds = 0;
};

/// The answer to a question that only one back end can answer, in that back end's words.
struct HazardObservation {
  bool seen = false;
  /// One line, in lower case and without a full stop.
  std::string summary;
};

/// Something wrong that a thread did, in any operation of a kernel.
struct Fault {
  enum class Kind { Overrun, Misaligned, UnwrittenRead, SharedRace, GlobalRace, Barrier, IdleLane };

  Kind kind = Kind::Overrun;
  /// Only their lines are known. `other` is the second access of a race, or the barrier that the
  /// thread went to instead; it is not valid if that is on the same line.
  Place place, other;
  /// Of the buffer or the variable; empty if the address lies in none.
  std::string name;
  /// Index into `PreparedExperiment::buffers`, or -1.
  int buffer = -1;
  int64_t objectBytes = 0;
  /// The first such access. `bytes` is the alignment that it lacks, or else its width.
  int64_t offset = 0;
  int64_t bytes = 1;
  bool writes = false;
  int64_t block = 0;
  int64_t thread = 0;
  /// How many threads overran.
  int64_t threads = 0;
  /// -1 for several.
  int64_t otherThread = -1;
  bool otherWrites = false;
  bool isAcrossBlocks = false;
  /// It went away when the buffers held other made-up values.
  bool followsData = false;
  /// It went away when the real arguments that are open had other values.
  bool followsReals = false;

  bool isRace() const { return kind == Kind::SharedRace || kind == Kind::GlobalRace; }
  bool isAt(const Place &line) const {
    return (line.file == place.file && line.line == place.line) ||
           (line.file == other.file && line.line == other.line);
  }
};

/// All that a run showed, with no operation singled out.
struct RunObservation {
  static constexpr size_t MostOutputBytes = 1 << 16;

  std::vector<Fault> faults;
  /// What the kernel printed.
  std::string output;
  /// Why the run ended early, if it did.
  std::string failure;
  /// That was a limit of time or memory.
  bool isTooLarge = false;
  /// The buffers' bytes afterwards, under `PreparedExperiment::keepsBuffers`.
  std::vector<std::string> buffers;
};

/// What one run saw. `judge` turns it into a verdict.
struct Observation {
  std::variant<OverrunObservation, CoverageObservation, LaneObservation, DivergenceObservation,
               TimingObservation, HazardObservation, RunObservation>
      result;
  /// What ran the kernel: a card's name, or a description of the simulator.
  std::string device;
  /// Further figures, added to those that follow from `result`.
  Evidence evidence;
  /// What a reader has to know to interpret the figures.
  std::vector<std::string> assumptions;
};

} // namespace dcu
