#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

#include <map>

namespace dcu::sim {

/// The first fault of each kind at each line, in each region.
class FaultLog {
public:
  /// `describe` is called only for the first, since a fault tends to come in every thread.
  template <typename Describe>
  Fault &add(Fault::Kind kind, LineId line, LineId otherLine, const Region *region,
             Describe describe) {
    const auto [entry, isNew] = faults.try_emplace({line, kind, region});
    if (isNew) {
      entry->second = describe();
      entry->second.kind = kind;
      entry->second.place = placeOf(line);
      entry->second.other = otherLine == line ? Place() : placeOf(otherLine);
    }
    return entry->second;
  }

  void start(const Program &program) { lines = program.lines; }
  auto all() const { return llvm::make_second_range(faults); }

private:
  Place placeOf(LineId line) const { return {lines[line].file, lines[line].number}; }

  std::vector<SourceLine> lines;
  std::map<std::tuple<LineId, Fault::Kind, const Region *>, Fault> faults;
};

} // namespace dcu::sim
