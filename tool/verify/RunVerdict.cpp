#include "tool/verify/RunVerdict.h"

#include "analysis/model/PlaceFields.h"
#include "runtime-verify/experiment/Faults.h"
#include "support/Json.h"
#include "tool/verify/Experiments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {

DCU_FIELDS(Verification, verdict, backend, device, reason, assumptions, evidence, drawing)
DCU_FIELDS(SeenFault, check, place, other, message, advice, note, verification)
DCU_FIELDS(RunVerdict, run, faults, comparesWaves, blamesGuesses, races)

namespace {

using llvm::formatv;

constexpr size_t MostLinesShown = 200;

/// The buffers with made-up values that the fault's addresses or guards are loaded from.
std::set<std::string> dataBehind(const Fault &fault, const RunPlan &plan,
                                 const PreparedExperiment &prepared) {
  std::set<std::string> names;
  for (const RunPlan::DataUse &use : plan.dataUses)
    for (const PreparedExperiment::Buffer &buffer : prepared.buffers)
      if (fault.isAt(use.access) && !use.buffer.empty() && buffer.name == use.buffer &&
          buffer.hasMadeUpValues)
        names.insert(buffer.name);
  return names;
}

/// Whether the source says that the fault's addresses or guards are loaded from such a buffer.
bool isLoaded(const Fault &fault, const RunPlan &plan,
              llvm::function_ref<bool(const std::string &)> isSource) {
  return llvm::any_of(plan.dataUses, [&](const RunPlan::DataUse &use) {
    return fault.isAt(use.access) && !use.buffer.empty() && isSource(use.buffer);
  });
}

/// The buffers to suspect where the source does not say which: integers before reals.
std::set<std::string> suspects(const Fault &fault, const PreparedExperiment &prepared) {
  std::set<std::string> names;
  for (const bool takesAll : {false, true})
    for (const auto [index, buffer] : llvm::enumerate(prepared.buffers))
      if (buffer.hasMadeUpValues && !buffer.name.empty() &&
          (takesAll ? names.empty()
                    : !buffer.numbers.isReal() && std::cmp_not_equal(index, fault.buffer)))
        names.insert(buffer.name);
  return names;
}

/// The buffers whose made-up pointers are null, or all lead to the place of a race.
std::set<std::string> holdersBehind(const Fault &fault, const PreparedExperiment &prepared) {
  const int holder = fault.buffer < 0 ? -1 : prepared.buffers[fault.buffer].holder;
  const bool isNowhere = fault.kind == Fault::Kind::Overrun && fault.name.empty();
  std::set<std::string> names;
  for (const auto [index, buffer] : llvm::enumerate(prepared.buffers))
    if (buffer.holdsPointers && buffer.hasMadeUpValues &&
        (isNowhere || std::cmp_equal(index, holder)))
      names.insert(buffer.name);
  return names;
}

/// What was made up for the run and may be all that is wrong; empty if the fault is the kernel's.
std::string doubtOf(const Fault &fault, const RunPlan &plan, const PreparedExperiment &prepared) {
  std::set<std::string> data = dataBehind(fault, plan, prepared);
  const auto isGiven = [&](const std::string &name) {
    return llvm::any_of(prepared.buffers, [&](const PreparedExperiment::Buffer &buffer) {
      return buffer.name == name && !buffer.hasMadeUpValues;
    });
  };
  // A pointer that the host swaps with another has a buffer of neither's name.
  if (data.empty() && (isLoaded(fault, plan, std::not_fn(isGiven)) ||
                       (fault.followsData && !isLoaded(fault, plan, isGiven))))
    data = suspects(fault, prepared);
  if (data.empty())
    data = holdersBehind(fault, prepared);
  if (!data.empty())
    return formatv("that may come from the made-up values in '{0}'; give real ones with {1}",
                   llvm::join(data, "', '"),
                   "--input " + *data.begin() + "=LO..HI, =iota, =@FILE.npy");
  const auto isUnread = [&](const RunPlan::DataUse &use) { return fault.isAt(use.access); };
  if (prepared.readsTextures && llvm::any_of(plan.dataUses, isUnread))
    return "that may come from the made-up texels";
  if (fault.kind == Fault::Kind::Overrun && fault.buffer >= 0 &&
      prepared.buffers[fault.buffer].hasMadeUpSize)
    return "the buffer's allocation is not in view";
  for (const std::string &name : prepared.guesses)
    if (!name.empty())
      return formatv("that may come from the made-up value of '{0}'", name);
  if (fault.followsReals)
    return formatv("that may come from the made-up value of '{0}'",
                   prepared.openReals.front().name);
  const bool needsRealLaunch =
      fault.kind != Fault::Kind::SharedRace && fault.kind != Fault::Kind::Barrier;
  if (!prepared.guesses.empty() || (!plan.launch.valid() && needsRealLaunch))
    return "that may come from the made-up launch";
  return fault.place.valid() && !fault.place.file.empty() ? "" : "that is in library code";
}

std::vector<std::string> linesOf(llvm::StringRef output) {
  std::vector<std::string> lines;
  for (; !output.empty() && lines.size() < MostLinesShown; output = output.split('\n').second)
    lines.push_back(output.split('\n').first.take_front(RunObservation::MostOutputBytes).str());
  if (!output.empty())
    lines.emplace_back("...");
  return lines;
}

void addFaults(const RunPlan &plan, const PreparedExperiment &prepared, const RunObservation &seen,
               RunVerdict &verdict) {
  std::string doubt;
  std::set<std::pair<Fault::Kind, std::string>> reported;
  for (const Fault &fault : seen.faults) {
    const FaultText text = describe(fault, prepared.elementBytesOf(fault.buffer, fault.bytes));
    if (const std::string why = doubtOf(fault, plan, prepared); !why.empty()) {
      if (doubt.empty())
        doubt = formatv("at line {0}, {1}, but {2}", fault.place.line, text.summary, why);
      continue;
    }
    // One wrong index or missing barrier tends to show at many lines.
    if (!reported.emplace(fault.kind, fault.name).second)
      continue;
    verdict.faults.push_back({text.check.str(), fault.place, fault.other, text.message,
                              text.advice.str(), text.note.str(),
                              toVerification({.outcome = Outcome::Confirmed,
                                              .device = verdict.run.device,
                                              .reason = text.summary,
                                              .assumptions = verdict.run.assumptions,
                                              .evidence = text.evidence})});
  }
  verdict.races = llvm::any_of(seen.faults, [](const Fault &fault) { return fault.isRace(); });
  verdict.run.drawing = linesOf(seen.output);
  if (!doubt.empty() || !seen.failure.empty()) {
    verdict.run.verdict = "inconclusive";
    verdict.run.reason = doubt.empty() ? seen.failure : doubt;
    // Few threads have no race to show, whatever the data.
    const auto isRaceOfData = [](const Fault &fault) {
      return fault.followsData && fault.isRace();
    };
    verdict.blamesGuesses = verdict.faults.empty() && llvm::none_of(seen.faults, isRaceOfData) &&
                            (!prepared.guesses.empty() || (seen.isTooLarge && doubt.empty()));
  }
}

} // namespace

RunVerdict judgeRun(const RunPlan &plan, const PreparedExperiment &prepared,
                    const Observation &observation) {
  RunVerdict verdict{toVerification({.device = observation.device,
                                     .reason = "no fault was seen",
                                     .assumptions = prepared.assumptions,
                                     .evidence = observation.evidence})};
  llvm::append_range(verdict.run.assumptions, observation.assumptions);
  verdict.run.verdict = "clean";
  if (const auto *seen = std::get_if<RunObservation>(&observation.result))
    addFaults(plan, prepared, *seen, verdict);
  if (const auto *waves = std::get_if<HazardObservation>(&observation.result)) {
    verdict.comparesWaves = true;
    verdict.run.reason = waves->summary;
    if (waves->seen)
      verdict.faults.push_back(
          {.check = "warp-size-assumption",
           .place = plan.place,
           .message = "the kernel's output depends on the size of a wave",
           .advice =
               "look for a 32 that stands for the wave's size, and for a shuffle with no width",
           .verification = verdict.run});
  }
  for (SeenFault &fault : verdict.faults)
    fault.verification.verdict = nameOf(Outcome::Confirmed);
  if (!verdict.faults.empty()) {
    const SeenFault &first = verdict.faults.front();
    verdict.run.verdict = "faulty";
    verdict.run.reason = formatv("at line {0}, {1}", first.place.line, first.verification.reason);
  }
  return verdict;
}

std::string packVerdict(const RunVerdict &verdict) { return pack(verdict); }

RunVerdict unpackVerdict(llvm::StringRef bytes, llvm::StringRef cause) {
  return llvm::expectedToOptional(unpack<RunVerdict>(bytes))
      .value_or(RunVerdict{inconclusive("", cause)});
}

} // namespace dcu
