#include "analysis/solver/Prover.h"
#include "analysis/model/Arena.h"
#include "analysis/solver/Tape.h"

#include <gtest/gtest.h>

#include <random>

namespace dcu {
namespace {

bool isSize(Expr expr) { return !expr.has(trait::Varying); }

class Proofs : public testing::Test {
protected:
  static Expr size(const char *name) { return makeInput(name, {0, INT32_MAX}); }
  static Expr position(Symbol::Kind kind, int64_t high = INT32_MAX) {
    return makeSymbol({.kind = kind, .range = {0, high}});
  }
  bool isInside(Expr facts, Expr index, Expr length) {
    return prover.provesNotNegative(facts, index) &&
           prover.provesNotNegative(facts, length - 1 - index);
  }
  /// `index` fits `length`, and the prover does not claim that it fits one element less.
  void expectExactFit(Expr facts, Expr index, Expr length) {
    EXPECT_TRUE(isInside(facts, index, length)) << toString(index);
    EXPECT_FALSE(isInside(facts, index, length - 1)) << toString(index);
  }
  std::string lengthFor(Expr facts, Expr index) {
    const std::optional<Expr> bound = prover.upperBound(facts, index + 1, isSize);
    return bound ? toString(*bound) : "none";
  }

  Arena arena;
  Prover prover;
  const Expr n = size("n"), c = size("c"), h = size("h"), w = size("w");
  const Expr thread = position(Symbol::Kind::ThreadIndex, 255);
  const Expr block = position(Symbol::Kind::BlockIndex);
  const Expr i = block * 256 + thread;
  const Expr j = position(Symbol::Kind::DeviceCounter), k = position(Symbol::Kind::DeviceCounter),
             l = position(Symbol::Kind::DeviceCounter);
};

TEST_F(Proofs, RowMajorIndicesOfAnyRank) {
  expectExactFit(i < w && j < h, j * w + i, w * h);
  expectExactFit(i < w && j < h && k < c && l < n, ((l * c + k) * h + j) * w + i, n * c * h * w);
  expectExactFit(i < w + 2 && j < h + 2, j * (w + 2) + i, (w + 2) * (h + 2));
  EXPECT_FALSE(isInside(i < w && j < h, j * h + i, w * h));
}

TEST_F(Proofs, IndicesThatAreTakenApart) {
  const Expr x = i % w, y = i / w % h, z = i / w / h % c, batch = i / w / h / c;
  expectExactFit(i < n * c * h * w, ((batch * h + y) * w + x) * c + z, n * c * h * w);
  expectExactFit(i < n * c * h * w, i / (c * h * w), n);
  expectExactFit(i < w * h, i % w * h + i / w, w * h);
  expectExactFit(i < w * h, (i - i / w * w) * h + i / w, w * h);
  expectExactFit(i / w < h, i, w * h);
}

TEST_F(Proofs, StridesTilesAndReductions) {
  const Expr strided = i + k * n * 256;
  expectExactFit(block < n && strided < w, strided, w);
  expectExactFit(block < (n + 255) / 256, i, (n + 255) / 256 * 256);
  expectExactFit(block < (n + 255) / 256 && equal(n % 256, 0), i, n);
  EXPECT_FALSE(isInside(block < (n + 255) / 256, i, n));
  expectExactFit(k * 256 < w && j < h && equal(w % 256, 0), j * w + k * 256 + thread, w * h);
  const Expr half = (n / 2) >> k;
  expectExactFit(thread < half, thread + half, n);
  expectExactFit(equal(thread % 8, 0), thread + 7, 256);
}

TEST_F(Proofs, VectorsClampsAndChoices) {
  expectExactFit(i < n / 4, i * 4 + 3, n);
  expectExactFit(n >= 1, maximum(0, minimum(i - 3, n - 1)), n);
  expectExactFit(i < n, select(equal(i, 0), n - 1, i - 1), n);
  expectExactFit(i < n && (equal(k, 0) || i + k < n), i + k, n);
  expectExactFit(i < n && !equal(i, n - 1), i + 1, n);
  expectExactFit(n >= 1, i & (n - 1), n);
}

TEST_F(Proofs, BoundsAreInTheCallersNames) {
  EXPECT_EQ(lengthFor(i < n && block < (n + 255) / 256, i + 1), "n + 1");
  EXPECT_EQ(lengthFor(i < w && j < h, j * w + i), "h*w");
  EXPECT_EQ(lengthFor(block < n, i), "256*n");
  EXPECT_EQ(lengthFor(i < n * w, i / w), "n");
  EXPECT_EQ(lengthFor(i < n, i + k), "none");
}

/// Formulas over symbols with ranges so small that every value can be tried.
class SmallFormulas : public testing::Test {
protected:
  int pick(int count) { return static_cast<int>(random() % count); }
  Expr value(int depth) {
    if (depth == 0)
      return pick(4) == 0 ? Expr(pick(7) - 2) : symbols[pick(4)];
    const Expr a = value(depth - 1), b = value(pick(depth));
    const Expr divisor = pick(2) ? Expr(2 + pick(3)) : symbols[1];
    const Expr choices[] = {a + b,       a - b,       a * b,         a * divisor + b,
                            a / divisor, a % divisor, minimum(a, b), maximum(a, b),
                            a & b,       a ^ (b & 3), a >> (b & 1),  select(a < b, b + 1, a * 2)};
    return choices[pick(std::size(choices))];
  }
  Expr fact() {
    const Expr a = value(pick(3)), b = value(pick(2));
    const Expr choices[] = {a < b, a <= b, equal(a, b), !equal(a, b), a < b || value(1) < 1};
    return choices[pick(std::size(choices))];
  }
  bool holdsEverywhere(Expr condition, size_t from, Assignment &values) {
    if (from == std::size(symbols)) {
      Tape tape(condition);
      tape.set(values);
      tape.evaluate();
      return tape.result().high == 1;
    }
    for (int64_t one = symbols[from].range().low; one <= symbols[from].range().high; ++one)
      if (values[symbols[from]] = one; !holdsEverywhere(condition, from + 1, values))
        return false;
    return true;
  }

  Arena arena;
  const Expr symbols[4] = {makeInput("a", {-2, 4}), makeInput("b", {1, 4}),
                           makeSymbol({.kind = Symbol::Kind::ThreadIndex, .range = {0, 5}}),
                           makeSymbol({.kind = Symbol::Kind::DeviceCounter, .range = {0, 3}})};
  std::mt19937 random{20261227}; // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
};

TEST_F(SmallFormulas, NoProofAndNoBoundIsWrong) {
  unsigned proofs = 0;
  for (int round = 0; round < 800; ++round) {
    Prover prover;
    const Expr facts = fact() && fact() && fact();
    const Expr subject = value(1 + pick(2));
    Expr claim = 1;
    if (prover.provesNotNegative(facts, subject))
      claim = subject >= 0;
    proofs += !claim.is(1);
    if (const std::optional<Expr> bound = prover.upperBound(facts, subject, isSize))
      claim = claim && subject <= *bound;
    Assignment values;
    ASSERT_TRUE(holdsEverywhere(!facts || claim, 0, values))
        << toString(facts) << " does not give " << toString(claim);
  }
  EXPECT_GT(proofs, 100U);
}

} // namespace
} // namespace dcu
