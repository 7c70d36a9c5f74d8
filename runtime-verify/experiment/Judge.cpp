#include "runtime-verify/experiment/Judge.h"

#include "runtime-verify/experiment/Drawing.h"
#include "runtime-verify/experiment/Faults.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace dcu {
namespace {

using llvm::formatv;

std::string counted(int64_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Outcome outcomeIf(bool seen) { return seen ? Outcome::Confirmed : Outcome::NotReproduced; }

struct Judge {
  const PreparedExperiment &prepared;

  std::string subject() const {
    const std::string &name = prepared.experiment.subjectName;
    return name.empty() ? "the buffer" : "'" + name + "'";
  }

  Verdict operator()(const OverrunObservation &seen) const {
    const int64_t unit = prepared.subjectElementBytes;
    const int64_t elements = seen.objectBytes / unit;
    const bool writes = prepared.experiment.isWrite;
    Verdict verdict{.outcome = outcomeIf(seen.threads > 0)};
    verdict.evidence = {{"threads", seen.threads},
                        {"access", std::string(writes ? "write" : "read")},
                        {"buffer", prepared.experiment.subjectName}};
    if (!seen.reached && seen.threads == 0) {
      verdict.reason = "no thread made the access";
      return verdict;
    }
    verdict.evidence.emplace_back("elements", elements);
    const std::string buffer = subject() + " (" + counted(elements, "element") + ")";
    if (seen.threads == 0) {
      verdict.reason = "every thread stayed inside " + buffer;
      return verdict;
    }
    const int64_t first = llvm::divideFloorSigned(seen.firstByte, unit);
    const int64_t last = llvm::divideFloorSigned(seen.lastByte, unit);
    verdict.evidence.emplace_back("first_index", first);
    verdict.evidence.emplace_back("last_index", last);
    verdict.reason =
        formatv("{0} {1} outside {2}, {3} index {4}", counted(seen.threads, "thread"),
                writes ? "wrote" : "read", buffer, first == last ? "at" : "from", first);
    verdict.drawing = drawSpill(elements, first, last);
    return verdict;
  }

  Verdict operator()(const CoverageObservation &seen) const {
    // A stencil skips a border at both ends; a grid that is too small skips more at the far one.
    const Experiment &experiment = prepared.experiment;
    const int64_t atEnd = seen.elements - 1 - seen.lastTouched;
    const int64_t surplus = atEnd - experiment.spareElements - seen.firstTouched;
    const bool isLopsided =
        seen.lastTouched < 0 || (experiment.descends ? surplus < 0 : surplus > 0);
    Verdict verdict{.outcome = outcomeIf(seen.untouched > 0 && isLopsided)};
    verdict.evidence = {{"untouched_elements", seen.untouched},
                        {"elements", seen.elements},
                        {"buffer", prepared.experiment.subjectName}};
    if (seen.untouched == 0)
      verdict.reason = formatv("all {0} elements of {1} were processed", seen.elements, subject());
    else
      verdict.reason = formatv("{0} of the {1} elements of {2} {3} left untouched", seen.untouched,
                               seen.elements, subject(), seen.untouched == 1 ? "was" : "were");
    if (seen.untouched > 0 && seen.untouched <= experiment.spareElements)
      verdict.reason += ", past the end of the data";
    else if (seen.untouched > 0 && verdict.outcome != Outcome::Confirmed)
      verdict.reason += ", but no more at its end than at its start";
    else if (seen.untouched > 0 && seen.untouched == atEnd)
      verdict.reason += formatv(", from index {0}", seen.lastTouched + 1);
    return verdict;
  }

  Verdict operator()(const LaneObservation &seen) const {
    if (seen.waves == 0)
      return {.reason = "the launch starts no threads"};
    const int64_t lanes = seen.waves * prepared.compile.target.wavefront;
    const double share = static_cast<double>(seen.threads) / static_cast<double>(lanes);
    return {.outcome = outcomeIf(seen.threads < lanes),
            .reason = formatv("{0} used {1:P0} of the lanes of {2}",
                              counted(seen.threads, "thread"), share, counted(seen.waves, "wave")),
            .evidence = {{"lane_utilization", share},
                         {"threads", seen.threads},
                         {"total_waves", seen.waves},
                         {"idle_lanes", lanes - seen.threads}}};
  }

  Verdict operator()(const DivergenceObservation &seen) const {
    Verdict verdict{.outcome = outcomeIf(seen.splitWaves > 0)};
    verdict.evidence = {{"split_waves", seen.splitWaves}, {"total_waves", seen.totalWaves}};
    verdict.reason =
        formatv("the branch split {0} of {1}", seen.splitWaves, counted(seen.totalWaves, "wave"));
    if (seen.splitWaves == 0)
      return verdict;
    verdict.drawing = drawLanes(seen.laneArms, prepared.extract.marksSwitch);
    if (seen.slowdown)
      addCost(*seen.slowdown, seen.noise, verdict);
    return verdict;
  }

  static void addCost(double slowdown, std::optional<double> noise, Verdict &verdict) {
    verdict.evidence.emplace_back("slowdown", rounded(slowdown));
    verdict.evidence.emplace_back("slowdown_basis", std::string(noise ? "time" : "instructions"));
    verdict.reason +=
        formatv("; it took {0:F2}x the {1} of the same work with lanes grouped by arm", slowdown,
                noise ? "time" : "instructions");
    if (!noise)
      return;
    const bool isNoise = std::abs(slowdown - 1) <= *noise;
    verdict.evidence.emplace_back("noise", rounded(*noise));
    verdict.evidence.emplace_back("within_noise", isNoise);
    verdict.reason +=
        formatv(isNoise ? ", which is inside the noise of {0:P0}" : " (noise {0:P0})", *noise);
  }

  Verdict operator()(const TimingObservation &seen) const {
    const double missed = seen.synchronizedMicroseconds - seen.unsynchronizedMicroseconds;
    Verdict verdict{.outcome = outcomeIf(missed > 2 * seen.idleWaitMicroseconds)};
    verdict.evidence = {{"measured_us", seen.unsynchronizedMicroseconds},
                        {"actual_us", seen.synchronizedMicroseconds},
                        {"idle_wait_us", seen.idleWaitMicroseconds}};
    verdict.reason = formatv("one launch measured {0:F1} us without a wait, and {1:F1} us with one",
                             seen.unsynchronizedMicroseconds, seen.synchronizedMicroseconds);
    if (verdict.outcome != Outcome::Confirmed)
      verdict.reason +=
          formatv("; waiting for an idle device takes {0:F1} us", seen.idleWaitMicroseconds);
    return verdict;
  }

  Verdict operator()(const HazardObservation &seen) const {
    return {.outcome = outcomeIf(seen.seen), .reason = seen.summary};
  }

  Verdict operator()(const RunObservation &seen) const {
    for (const Fault &fault : seen.faults)
      if (FaultText text = describe(fault, prepared.elementBytesOf(fault.buffer, fault.bytes));
          questionFor(text.check) == prepared.question &&
          fault.isAt(prepared.experiment.operation) &&
          (prepared.experiment.subjectBuffer < 0 ||
           fault.buffer == prepared.experiment.subjectBuffer))
        return {.outcome = Outcome::Confirmed, .reason = text.summary, .evidence = text.evidence};
    if (!seen.failure.empty())
      return {.reason = seen.failure};
    return {.outcome = Outcome::NotReproduced, .reason = "no thread met the fault at this line"};
  }
};

} // namespace

Verdict judge(const PreparedExperiment &prepared, const Observation &observation) {
  Verdict verdict = std::visit(Judge{prepared}, observation.result);
  verdict.device = observation.device;
  verdict.assumptions = prepared.assumptions;
  llvm::append_range(verdict.assumptions, observation.assumptions);
  llvm::append_range(verdict.evidence, observation.evidence);
  return verdict;
}

} // namespace dcu
