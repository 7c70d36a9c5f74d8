// `bank-conflict`: the lanes of a wave ask one bank of shared memory for several words at once.

#include "analysis/model/Banks.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/MadeUpBlock.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using llvm::formatv;

constexpr unsigned SevereDegree = 8;
constexpr unsigned SevereDegreeInLoop = 4;
constexpr int64_t MostPadding = 8;
/// Different accesses of one array that are looked at.
constexpr size_t MaxAccesses = 64;

/// What the first wave of a block does in one access.
struct Pattern {
  const Access *access;
  std::vector<std::optional<int64_t>> offsets;
  /// What one instruction moves: a record that is not aligned to its size goes in parts.
  int64_t bytes;
  /// How often the access stands in the run, as in an unrolled loop.
  unsigned copies = 1;
};

struct Padding {
  int64_t rowBytes = 0;
  int64_t bytes = 0;
  unsigned degree = 0;
};

class BankCheck {
public:
  BankCheck(const Target &target, const LaunchView &view, const BlockLanes &block,
            const Buffer &array)
      : target(target), view(view), block(block), array(array) {
    llvm::DenseMap<std::tuple<const Place *, Expr, int>, size_t> known;
    for (const Access &access : view.launch.run->accesses) {
      if (access.buffer != &array || !access.offset.has(trait::Thread) ||
          access.offset.has(trait::Unreadable) || access.isInAssembly)
        continue;
      const auto [entry, isNew] = known.try_emplace(
          {access.site->place, access.offset - access.offset.constantPart(), access.isWrite},
          patterns.size());
      if (!isNew && entry->second < patterns.size())
        ++patterns[entry->second].copies;
      else if (patterns.size() < MaxAccesses)
        patterns.push_back(patternOf(access));
    }
  }

  std::optional<Finding> find() const {
    const auto worst = std::ranges::max_element(
        patterns, {}, [&](const Pattern &one) { return degreeOf(one, {}); });
    if (worst == patterns.end() || degreeOf(*worst, {}) < 2)
      return std::nullopt;
    const Access &access = *worst->access;
    const Launch &launch = view.launch;
    const unsigned degree = degreeOf(*worst, {});
    const std::optional<Padding> padding = paddingFor(access, degree);
    const bool repeats =
        worst->copies > 2 ||
        llvm::any_of(launch.run->loops, [&](const Loop &loop) { return isInLoop(access, loop); });
    Finding finding = findingAt(*access.site, launch);
    const bool isSevere =
        view.isStandIn()
            ? degree >= SevereDegree && padding
            : degree >= SevereDegree || (degree >= SevereDegreeInLoop && repeats && padding);
    finding.severity = isSevere && isMadeByMostThreads(access) ? Severity::Warning : Severity::Note;
    finding.confidence = view.isStandIn() ? Confidence::Likely : Confidence::Proven;
    finding.message = formatv("this {0} of shared '{1}' has a bank conflict of degree {2}",
                              access.isWrite ? "write" : "read", array.name, degree);
    finding.explanation = formatv(
        "lanes that are served together ask one of the {0} banks for {1} words, and take turns",
        target.banks, degree);
    finding.advice = "let neighbouring lanes use neighbouring elements";
    finding.witness = {{"degree", degree}, {"banks", target.banks}};
    if (padding) {
      const int64_t unit = elementBytesOf(launch, array, access.bytes);
      finding.advice =
          formatv("use rows of {0} elements instead of {1}, in the array and in its indices",
                  (padding->rowBytes + padding->bytes) / unit, padding->rowBytes / unit);
      finding.witness.insert(finding.witness.end(), {{"padding", padding->bytes / unit},
                                                     {"padded_degree", padding->degree}});
    }
    finding.cause = *array.site->place;
    finding.notes.push_back({*array.site->place, formatv("'{0}' is declared here", array.name)});
    finding.experiment = experimentOf(launch, block.values(), access.site, &array);
    if (finding.experiment)
      finding.experiment->isWrite = access.isWrite;
    return finding;
  }

private:
  Pattern patternOf(const Access &access) const {
    constexpr int64_t Word = 4;
    Pattern pattern{&access, {}, std::min(access.bytes, std::max(access.alignment, Word))};
    Tape tape = block.tapeOf({withoutUnreadable(access.guard), access.offset});
    for (int64_t lane = 0; lane < std::min<int64_t>(target.wavefront, block.threads()); ++lane) {
      block.evaluate(tape, lane);
      const bool takesPart = tape.holds(0) && tape.result(1).isPoint() && tape.result(1).low >= 0;
      pattern.offsets.push_back(takesPart ? std::optional(tape.result(1).low) : std::nullopt);
    }
    return pattern;
  }

  unsigned degreeOf(const Pattern &pattern, const Padding &padding) const {
    std::vector<std::optional<int64_t>> offsets = pattern.offsets;
    for (std::optional<int64_t> &offset : offsets)
      if (offset && padding.rowBytes > 0)
        *offset += *offset / padding.rowBytes * padding.bytes;
    return conflictDegree(target, offsets, pattern.bytes, pattern.access->isWrite);
  }

  /// The least that at least halves the conflict, for all the array's accesses together.
  std::optional<Padding> paddingFor(const Access &access, unsigned degree) const {
    int64_t step = elementBytesOf(view.launch, array, access.bytes);
    for (const Pattern &pattern : patterns)
      step = std::max(step, pattern.bytes);
    std::optional<Padding> best;
    for (const Term term : termsOf(view.scenarios().front()(access.offset))) {
      const int64_t rowBytes = std::abs(term.coefficient);
      for (int64_t count = 1; term.atom.has(trait::Thread) && rowBytes >= 4 * step &&
                              rowBytes % step == 0 && count <= MostPadding;
           ++count) {
        Padding padding{rowBytes, count * step};
        for (const Pattern &pattern : patterns)
          padding.degree = std::max(padding.degree, degreeOf(pattern, padding));
        if (padding.degree <= (best ? best->degree - 1 : degree / 2))
          best = padding;
      }
    }
    return best;
  }

  bool isMadeByMostThreads(const Access &access) const {
    Tape tape = block.tapeOf(withoutUnreadable(access.guard));
    int64_t threads = 0;
    for (int64_t thread = 0; thread < block.threads(); ++thread) {
      block.evaluate(tape, thread);
      threads += tape.holds();
    }
    return 2 * threads >= block.threads();
  }

  const Target &target;
  const LaunchView &view;
  const BlockLanes &block;
  const Buffer &array;
  std::vector<Pattern> patterns;
};

} // namespace

void checkBankConflict(CheckContext &context) {
  std::set<std::pair<Place, Place>> reported;
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    if (run.sharedArrays.empty() || view->scenarios().empty())
      continue;
    const std::optional<Scenario> scenario =
        view->isStandIn() ? withMadeUpBlock(context, *view) : view->scenarios().front();
    const std::optional<BlockLanes> block =
        scenario ? BlockLanes::inMiddle(*view, *scenario) : std::nullopt;
    for (const Buffer *array : run.sharedArrays) {
      const std::pair key(*run.place, *array->site->place);
      std::optional<Finding> finding =
          block && !reported.contains(key)
              ? BankCheck(context.program.target, *view, *block, *array).find()
              : std::nullopt;
      if (!finding)
        continue;
      // The pattern of an index with an input in it is the witness's choice.
      if (!(view->isStandIn() || view->launch.threadsPerBlock().isConstant()) ||
          llvm::any_of(run.accesses, [&](const Access &access) {
            return *access.site->place == finding->place && access.offset.has(trait::Input);
          }))
        finding->severity = Severity::Note;
      if (finding->severity != Severity::Note)
        reported.insert(key);
      else if (view->isStandIn())
        continue;
      context.report("bank-conflict", std::move(*finding));
    }
  }
}

} // namespace dcu
