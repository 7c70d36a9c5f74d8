// No wrong proof: the simulator runs what the analysis has judged. A kernel that is `proved` must
// not overrun, nor one that is `conditional` when its buffers are just as long as it asks.
//
// DCU_LINT_SEEDS=FIRST-LAST runs other seeds than the usual ones. A seed is one kernel.

#include "test/agreement/Harness.h"
#include "test/agreement/Subject.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

#include <regex>

namespace dcu::agreement {
namespace {

constexpr unsigned KernelsInFile = 50;
constexpr int64_t LongestBuffer = 1 << 20;
/// A slip can make a loop endless.
constexpr uint64_t StepsInBlock = 100'000;

/// One run of a subject.
struct Trial {
  Values values;
  Values lengths;
  sim::Launch launch;
};

/// Empty if the host would not launch with `values`.
std::optional<Trial> trialOf(const Subject &subject, const Values &values) {
  if (!evaluate(subject.check, values))
    return std::nullopt;
  Trial trial{values};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string suffix = {'.', "xyz"[axis]};
    trial.values["gridDim" + suffix] = trial.launch.grid[axis] =
        evaluate(subject.grid[axis], values);
    trial.values["blockDim" + suffix] = trial.launch.block[axis] =
        evaluate(subject.block[axis], values);
  }
  trial.launch.dynamicSharedBytes = evaluate(subject.sharedBytes, values);
  for (const auto &[name, length] : subject.lengths)
    trial.lengths[name] = evaluate(length, values);
  if (*llvm::min_element(trial.launch.grid) < 1 ||
      *llvm::min_element(llvm::make_second_range(trial.lengths)) < 0)
    return std::nullopt;
  return trial;
}

/// Gives the caller's buffers just what `requirements` ask. False if the trial breaks one.
bool meet(Trial &trial, const Subject &subject, llvm::ArrayRef<std::string> requirements) {
  static const std::regex Length("'(\\w+)' has at least (.*) (element|byte)s?");
  static const std::regex Signs("'.*' (is|are) not negative");
  const bool isCallers = subject.host >= Subject::Host::Passes;
  for (auto &[name, length] : trial.lengths)
    length = isCallers ? 0 : length;
  for (const std::string &requirement : requirements) {
    if (std::smatch parts; std::regex_match(requirement, parts, Length)) {
      const int64_t count = evaluate(parts.str(2), trial.values);
      const int64_t bytes = parts[3] == "byte" ? count : 4 * count;
      const auto length = trial.lengths.find(parts[1]);
      if (length == trial.lengths.end() ? bytes > int64_t(trial.launch.dynamicSharedBytes)
                                        : !isCallers && bytes > 4 * length->second)
        return false;
      if (length != trial.lengths.end())
        length->second = std::max(length->second, (bytes + 3) / 4);
    } else if (std::regex_match(requirement, Signs)) {
      for (llvm::StringRef rest = requirement; rest.contains('\'');) {
        const auto [quoted, after] = rest.split('\'').second.split('\'');
        if (evaluate(quoted, trial.values) < 0)
          return false;
        rest = after;
      }
    } else if (!evaluate(requirement, trial.values)) {
      return false;
    }
  }
  return *llvm::max_element(llvm::make_second_range(trial.lengths)) <= LongestBuffer;
}

bool overruns(const sim::Kernel &kernel, Trial trial) {
  std::vector<std::vector<int32_t>> memory;
  for (const char *name : {"data", "other", "table"})
    pass(trial.launch, memory.emplace_back(trial.lengths[name]));
  // Loaded indices lie on both sides of each limit.
  for (auto [position, entry] : llvm::enumerate(memory.back()))
    entry =
        (position % 5 == 4 ? 0 : trial.values[{"abcd"[position % 5]}]) + int(position / 5 % 3) - 1;
  for (const char *name : {"a", "b", "c", "d", "k"})
    trial.launch.arguments.push_back(bytesOf<int32_t>(trial.values[name]));
  AnyOverrun observer;
  llvm::Expected<uint64_t> ran =
      kernel.run(trial.launch, {.stepsPerBlock = StepsInBlock, .workers = 1}, observer);
  if (const std::string error = llvm::toString(ran.takeError());
      !error.empty() && !error.starts_with("the kernel did not end"))
    throw std::runtime_error(error);
  return observer.seen;
}

struct Tally {
  std::map<Bounds, unsigned> kernels;
  unsigned runsOfClaims = 0;
  unsigned otherRuns = 0;
  unsigned overrunning = 0;
};

void check(const Subject &subject, const KernelVerdict &verdict, const sim::Kernel &kernel,
           Tally &tally) {
  const bool isClaimed =
      verdict.bounds() == Bounds::Proved || verdict.bounds() == Bounds::Conditional;
  ++tally.kernels[verdict.bounds()];
  for (const Values &values : subject.trials) {
    std::optional<Trial> trial = trialOf(subject, values);
    try {
      if (!trial || (isClaimed && !meet(*trial, subject, verdict.requirements)))
        continue;
    } catch (const std::domain_error &) {
      continue;
    }
    ++(isClaimed ? tally.runsOfClaims : tally.otherRuns);
    if (!overruns(kernel, *trial))
      continue;
    ++tally.overrunning;
    std::string with;
    for (const Values &numbers : {trial->values, trial->lengths})
      for (const auto &[name, value] : numbers)
        with += " " + name + "=" + std::to_string(value);
    EXPECT_FALSE(isClaimed) << subject.name << " is " << nameOf(verdict.bounds()).str() << " ["
                            << llvm::join(verdict.requirements, "; ") << "] but overruns with"
                            << with << "\n"
                            << subject.kernel << subject.launcher;
    return;
  }
}

void checkFile(unsigned first, unsigned last, Tally &tally) {
  std::vector<Subject> subjects;
  std::string kernels = Helpers;
  std::string launchers = "#include <cassert>\n#include <cstdlib>\n";
  for (unsigned seed = first; seed <= last; ++seed) {
    kernels += subjects.emplace_back(generateSubject(seed)).kernel;
    launchers += subjects.back().launcher;
  }
  const FileReport report = analyzeText(kernels + launchers);
  ASSERT_EQ(report.compileErrors, 0U) << llvm::join(report.reasons, "\n");
  const auto compiled = orThrow(sim::Kernel::compileEach({.source = kernels}, options()));
  ASSERT_EQ(compiled.size(), subjects.size());
  for (const auto &[subject, kernel] : llvm::zip(subjects, compiled)) {
    const auto verdict =
        std::ranges::find(report.kernelVerdicts, subject.name, &KernelVerdict::name);
    ASSERT_NE(verdict, report.kernelVerdicts.end()) << subject.kernel;
    EXPECT_NO_THROW(check(subject, *verdict, kernel, tally)) << subject.kernel << subject.launcher;
  }
}

TEST(Proofs, NothingProvedOrConditionalOverruns) {
  const auto [first, last] = seedsOr(1, 1000);
  Tally tally;
  for (unsigned seed = first; seed <= last; seed += KernelsInFile)
    checkFile(seed, std::min(seed + KernelsInFile - 1, last), tally);
  const unsigned count = last - first + 1;
  std::printf("%u kernels: %u proved, %u conditional, %u undecided, %u faulty; %u overrun\n"
              "%u launches of the proved and conditional ones were run, and %u of the others\n",
              count, tally.kernels[Bounds::Proved], tally.kernels[Bounds::Conditional],
              tally.kernels[Bounds::Undecided], tally.kernels[Bounds::Faulty], tally.overrunning,
              tally.runsOfClaims, tally.otherRuns);
  if (count >= 500) {
    EXPECT_GT(tally.overrunning, count / 5) << "too few faults to catch a wrong proof";
    EXPECT_GT(tally.kernels[Bounds::Proved], count / 10) << "too few proofs to test";
    EXPECT_GT(tally.kernels[Bounds::Conditional], count / 20) << "too few conditions to test";
  }
}

} // namespace
} // namespace dcu::agreement
