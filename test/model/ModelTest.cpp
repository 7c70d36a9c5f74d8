#include "analysis/model/Arena.h"
#include "analysis/model/Target.h"
#include "analysis/solver/Linear.h"
#include "analysis/solver/Solver.h"
#include "analysis/solver/Z3Solver.h"
#include "analysis/summary/Encoding.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace dcu {
namespace {

constexpr Interval Small{-6, 9};

/// An expression, and the same in plain C++.
struct Formula {
  Expr expr;
  std::function<int64_t(int64_t, int64_t)> compute;
};

class Model : public testing::Test {
protected:
  Arena arena;
  const Expr x = makeSymbol({.kind = Symbol::Kind::ThreadIndex, .name = "x", .range = Small});
  const Expr y = makeSymbol({.kind = Symbol::Kind::BlockIndex, .name = "y", .range = {0, 12}});
  std::mt19937 random{20240607}; // NOLINT(bugprone-random-generator-seed): repeatable on purpose.

  int64_t pick(int64_t count) { return static_cast<int64_t>(random() % count); }

  Formula leaf() {
    const int64_t constant = pick(17) - 8;
    const Formula leaves[] = {{x, [](int64_t first, int64_t) { return first; }},
                              {y, [](int64_t, int64_t second) { return second; }},
                              {constant, [=](int64_t, int64_t) { return constant; }}};
    return leaves[pick(3)];
  }

  Formula formula(int depth) {
    if (depth == 0)
      return leaf();
    const Formula a = formula(depth - 1);
    const Formula b = formula(depth - 1);
    const int64_t k = pick(7) + 1;
    // `operation` is applied both to expressions and to numbers.
    const auto both = [&](auto operation) {
      return Formula{operation(a.expr, b.expr), [=](int64_t first, int64_t second) {
                       return int64_t{
                           operation(a.compute(first, second), b.compute(first, second))};
                     }};
    };
    switch (pick(13)) {
    case 0:
      return both([](auto l, auto r) { return l + r; });
    case 1:
      return both([](auto l, auto r) { return l - r; });
    case 2:
      return both([](auto l, auto r) { return l * r; });
    case 3:
      return both([k](auto l, auto r) { return (l * k + r) / k; });
    case 4:
      return both([k](auto l, auto r) { return (l * k + r) % k; });
    case 5:
      return both([k](auto l, auto) { return l >> k % 3; });
    case 6:
      return both([](auto l, auto r) { return l & r; });
    case 7:
      return both([](auto l, auto r) { return (l * 4) ^ r; });
    case 8:
      return both([](auto l, auto r) { return l | r; });
    case 9:
      return both([](auto l, auto r) { return l < r; });
    case 10:
      return both([](auto l, auto r) { return !l || (l <= r && r); });
    case 11:
      return {select(a.expr < b.expr, a.expr, b.expr + k), [=](int64_t first, int64_t second) {
                const int64_t l = a.compute(first, second);
                const int64_t r = b.compute(first, second);
                return l < r ? l : r + k;
              }};
    default:
      return {maximum(a.expr, b.expr), [=](int64_t first, int64_t second) {
                return std::max(a.compute(first, second), b.compute(first, second));
              }};
    }
  }

  Assignment at(int64_t first, int64_t second) const {
    Assignment values;
    values[x] = first;
    values[y] = second;
    return values;
  }

  static bool anyPoint(const std::function<bool(int64_t, int64_t)> &holds) {
    for (int64_t first = Small.low; first <= Small.high; ++first)
      for (int64_t second = 0; second <= 12; ++second)
        if (holds(first, second))
          return true;
    return false;
  }
};

TEST_F(Model, EqualPolynomialsAreOneNode) {
  EXPECT_EQ((x + 1) * (y + 2), Expr(2) + y * x + y + x * 2);
  EXPECT_EQ((y * 256 + 255) / 256, y);
  EXPECT_EQ(!(x < y), x >= y);
  EXPECT_EQ((x < 3 && y < 4) || (x < 3 && y >= 4), x < 3);
}

TEST_F(Model, LogarithmCountsDoublings) {
  const Expr doublings = logarithm(x + y);
  EXPECT_FALSE(anyPoint([&](int64_t first, int64_t second) {
    int64_t expected = 0;
    while (int64_t{1} << expected < first + second)
      ++expected;
    return valueAt(doublings, at(first, second)) != expected ||
           !doublings.range().contains(expected);
  }));
}

TEST_F(Model, RangesOfBitOperationsHoldEveryResultAndKeepHighBits) {
  EXPECT_EQ((Interval{0, 31} ^ Interval::point(64)), (Interval{64, 95}));
  const auto anyRange = [&] {
    const int64_t low = pick(80) - 4;
    return Interval{low, low + pick(12)};
  };
  for (int round = 0; round < 2000; ++round) {
    const Interval a = anyRange();
    const Interval b = anyRange();
    for (int64_t left = a.low; left <= a.high; ++left)
      for (int64_t right = b.low; right <= b.high; ++right)
        ASSERT_TRUE((a ^ b).contains(left ^ right) && (a | b).contains(left | right));
  }
}

TEST_F(Model, ADivisorThatIsAProductIsPrintedInBrackets) {
  EXPECT_EQ(toString(y / (x * x)), "y / (x*x)");
}

TEST_F(Model, SimplifyingKeepsValuesAndRanges) {
  for (int round = 0; round < 1500; ++round) {
    const Formula made = formula(3);
    const int64_t first = Small.low + pick(16);
    const int64_t second = pick(13);
    const int64_t expected = made.compute(first, second);
    if (made.expr.has(trait::Unknown))
      continue;
    ASSERT_EQ(valueAt(made.expr, at(first, second)), expected) << toString(made.expr);
    ASSERT_TRUE(Substitution(at(first, second))(made.expr).is(expected)) << toString(made.expr);
    ASSERT_TRUE(made.expr.range().contains(expected)) << toString(made.expr);
  }
}

TEST_F(Model, EverySolverAgreesWithEnumeration) {
  Solver solver;
  Z3Solver z3;
  int impossible = 0;
  for (int round = 0; round < 400; ++round) {
    const Formula a = formula(2);
    const Formula b = formula(2);
    const Formula c = formula(1);
    const Expr condition = a.expr < b.expr && equal(c.expr, a.expr);
    const auto holds = [&](int64_t first, int64_t second) {
      return a.compute(first, second) < b.compute(first, second) &&
             c.compute(first, second) == a.compute(first, second);
    };
    const bool possible = anyPoint(holds);
    impossible += !possible;
    const Solution solution = solver.solve(condition);
    ASSERT_EQ(solution.isImpossible(), !possible) << toString(condition);
    ASSERT_TRUE(!possible || holds(solution.values.lookup(x), solution.values.lookup(y)));
    ASSERT_FALSE(possible && isLinearlyImpossible(condition)) << toString(condition);
    ASSERT_FALSE(possible && round % 8 == 0 && z3.solve(condition).isImpossible());
  }
  EXPECT_GT(impossible, 50);
  EXPECT_LT(impossible, 350);
}

TEST_F(Model, LinearReasoningProvesAFlatIndexThatIsTakenApart) {
  const Expr i = makeInput("i");
  const Expr transposed = i % 1920 * 1080 + i / 1920;
  EXPECT_TRUE(isLinearlyImpossible(i < 1920 * 1080 && transposed >= 1920 * 1080));
  EXPECT_FALSE(isLinearlyImpossible(i <= 1920 * 1080 && transposed >= 1920 * 1080 - 1));
}

TEST_F(Model, Z3TruncatesAsCDoes) {
  const Solution solution = Z3Solver().solve(equal(x / 4, -1) && equal(x % 4, -1));
  ASSERT_TRUE(solution);
  EXPECT_EQ(solution.values.lookup(x), -5);
}

TEST_F(Model, MinimizeFindsBothEnds) {
  Solver solver;
  const Expr index = y * 16 + x;
  const Expr condition = x >= 0 && index >= 100;
  const Solution some = solver.solve(condition);
  EXPECT_EQ(valueAt(index, solver.minimize(condition, index, some).values), 100);
  EXPECT_EQ(valueAt(index, solver.minimize(condition, -index, some).values), 12 * 16 + 9);
}

TEST_F(Model, ALaunchSurvivesItsEncoding) {
  const Expr n = makeInput("元素 n");
  const Buffer buffer{Buffer::Kind::Device, "x", n * 4, 4};
  Launch launch{.kernelKey = "k(float *)", .sharedBytes = 0, .condition = equal(n % 4, 0)};
  launch.grid = {Quantity{(n + 63) / 64}, {1}, {1}};
  launch.block = {Quantity{64}, {1}, {1}};
  launch.arguments.assign(2, {.kind = Argument::Kind::Pointer, .number = {0}, .buffer = &buffer});
  const std::string text = encode(launch);

  const Launch copy = llvm::cantFail(decodeLaunch(text));
  EXPECT_EQ(toString(copy.grid[0].value), "(元素 n + 63) / 64");
  EXPECT_EQ(copy.arguments[0].buffer, copy.arguments[1].buffer);
  EXPECT_EQ(copy.arguments[0].buffer->bytes, inputsIn(copy.condition).front() * 4);
  EXPECT_TRUE(llvm::errorToBool(decodeLaunch(text.substr(0, text.size() / 2)).takeError()));
}

TEST(Targets, ProductsAndArchitecturesHaveTheirWavefronts) {
  EXPECT_EQ(findTarget("K100_AI")->name, "gfx928");
  EXPECT_EQ(findTarget("gfx928:sramecc+")->wavefront, 64U);
  EXPECT_EQ(findTarget("gfx1100")->wavefront, 32U);
  EXPECT_EQ(findTarget("sm_90a")->wavefront, 32U);
  EXPECT_FALSE(findTarget("gfx92"));
}

} // namespace
} // namespace dcu
