// Holds the analyser and the simulator against each other on generated programs. They share no
// reasoning, so a fault in either shows as a disagreement.
//
// DCU_LINT_SEEDS=FIRST-LAST runs other seeds than the usual ones.

#include "engine/Engine.h"
#include "runtime-verify/experiment/Judge.h"
#include "runtime-verify/extract/Prepare.h"
#include "runtime-verify/sim/Kernel.h"
#include "runtime-verify/sim/SimBackend.h"
#include "test/agreement/Generator.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <gtest/gtest.h>

namespace dcu::agreement {
namespace {

CompileOptions options() { return {.cacheDirectory = DCU_LINT_TEST_CACHE}; }

/// Watches every access, whatever the analyser has flagged.
struct AnyOverrun final : sim::CopiedObserver<AnyOverrun> {
  AnyOverrun() = default;
  void accessed(const sim::WaveId &, const sim::Access &access) override {
    seen |= access.outOfBounds != 0;
  }
  void add(const AnyOverrun &other) { seen |= other.seen; }
  bool seen = false;
};

template <typename T> T orThrow(llvm::Expected<T> value) {
  if (!value)
    throw std::runtime_error(llvm::toString(value.takeError()));
  return std::move(*value);
}

template <typename T> std::vector<uint8_t> bytesOf(T value) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof value>>(value);
  return {bytes.begin(), bytes.end()};
}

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
  llvm::SmallString<128> path;
  int descriptor = -1;
  if (llvm::sys::fs::createTemporaryFile("generated", "hip", descriptor, path))
    throw std::runtime_error("cannot create a temporary file");
  const llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << program.kernel << program.host;

  const FileReport report = analyzeFile({.path = std::string(path),
                                         .compile = options(),
                                         .checks = {"missing-bounds-check", "out-of-bounds"}});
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
  unsigned first = 1, last = 80;
  if (const char *range = std::getenv("DCU_LINT_SEEDS")) {
    const auto [from, to] = llvm::StringRef(range).split('-');
    ASSERT_TRUE(!from.getAsInteger(10, first) && !to.getAsInteger(10, last) && first <= last)
        << "DCU_LINT_SEEDS is not of the form 1-500";
  }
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
