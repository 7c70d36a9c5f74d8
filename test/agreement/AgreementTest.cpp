// Holds the analyser and the simulator against each other on generated programs. They share no
// reasoning, so a fault in either shows as a disagreement.
//
// DCU_LINT_SEEDS=FIRST-LAST runs other seeds than the usual ones.

#include "runtime-verify/experiment/Judge.h"
#include "runtime-verify/extract/Prepare.h"
#include "runtime-verify/sim/SimBackend.h"
#include "support/Overlay.h"
#include "test/agreement/Generator.h"
#include "test/agreement/Harness.h"

#include <gtest/gtest.h>

namespace dcu::agreement {
namespace {

bool overrunsInSimulator(const Generated &program) {
  std::vector<uint8_t> data(program.elements * sizeof(float)), out(sizeof(float));
  const sim::Launch launch{.grid = program.grid,
                           .block = program.block,
                           .dynamicSharedBytes = static_cast<uint64_t>(program.dynamicSharedBytes),
                           .buffers = {{"data", data}, {"out", out}},
                           .arguments = {bytesOf(sim::pointerTo(0, program.skipped * 4)),
                                         bytesOf(sim::pointerTo(1)), bytesOf(program.sizes[0]),
                                         bytesOf(program.sizes[1]), bytesOf(program.sizes[2])}};
  AnyOverrun observer;
  const sim::Kernel kernel = orThrow(sim::Kernel::compile({.source = program.kernel}, options()));
  orThrow(kernel.run(launch, {.workers = 1}, observer));
  return observer.seen;
}

void expectReproduced(const Finding &finding) {
  ASSERT_TRUE(finding.experiment) << "no experiment for: " << finding.message;
  const PreparedExperiment prepared =
      orThrow(prepare(Question::Overrun, *finding.experiment, options()));
  const Verdict verdict = judge(prepared, orThrow(makeSimBackend()->run(prepared, {})));
  EXPECT_TRUE(verdict.outcome == Outcome::Confirmed)
      << "not reproduced: " << finding.message << "\n"
      << finding.explanation << "\n"
      << verdict.reason;
}

/// The analyser's one known blind spot here. It tries inputs of natural size, so it misses an
/// overrun that needs an input smaller than a constant side of the grid.
bool overrunsOnlyWithSmallInput(unsigned seed, const Generated &program) {
  return llvm::is_contained(program.gridIgnoresInput, true) &&
         !overrunsInSimulator(generate(seed, program.gridIgnoresInput));
}

struct Tally {
  unsigned faulty = 0;
  unsigned proven = 0;
  unsigned inBlindSpot = 0;
};

void checkAgreement(unsigned seed, const Generated &program, Tally &tally) {
  const Overlay overlay({{GeneratedPath, program.kernel + program.host}});
  FileReport report = analyzeText(program.kernel + program.host);
  llvm::erase_if(report.findings,
                 [](const Finding &one) { return one.check == "grid-floor-division"; });
  EXPECT_TRUE(report.status == FileStatus::Analyzed);
  for (const Finding &finding : report.findings)
    if (finding.confidence == Confidence::Proven) {
      ++tally.proven;
      expectReproduced(finding);
    }
  if (!overrunsInSimulator(program))
    return;
  ++tally.faulty;
  if (!report.findings.empty())
    return;
  ASSERT_TRUE(overrunsOnlyWithSmallInput(seed, program)) << "missed overrun";
  ++tally.inBlindSpot;
}

TEST(Agreement, ProvenOverrunsReproduceAndNoneIsMissed) {
  const auto [first, last] = seedsOr(1, 80);
  Tally tally;
  for (unsigned seed = first; seed <= last; ++seed) {
    const Generated program = generate(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + program.kernel + program.host);
    EXPECT_NO_THROW(checkAgreement(seed, program, tally));
  }
  const unsigned count = last - first + 1;
  std::printf("%u of %u programs overrun, %u of them in the blind spot; %u proven findings\n",
              tally.faulty, count, tally.inBlindSpot, tally.proven);
  if (count >= 50) {
    EXPECT_GT(tally.faulty, count / 5) << "the family has too few faulty programs to test anything";
    EXPECT_LT(tally.faulty, count * 4 / 5)
        << "the family has too few correct programs to test anything";
  }
}

} // namespace
} // namespace dcu::agreement
