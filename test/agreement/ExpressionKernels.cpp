#include "test/agreement/Draft.h"

#include "llvm/ADT/STLExtras.h"

namespace dcu::agreement {
namespace {

constexpr int Threads = 32;
constexpr int Blocks = 3;
constexpr int Rounds = 6;
constexpr int64_t LargestValue = 1 << 14;

/// An expression of type `int`, and its value in each block, thread and round.
struct Term {
  Text text;
  std::vector<int64_t> values;
};

Term leaf(Text text, llvm::function_ref<int64_t(int64_t)> valueAt) {
  Term term{std::move(text)};
  for (int64_t point = 0; point < int64_t{Blocks} * Threads * Rounds; ++point)
    term.values.push_back(valueAt(point));
  return term;
}

struct Form {
  /// In `{0}` and `{1}`, and the small positive constant `{2}`.
  const char *pattern;
  int64_t (*apply)(int64_t, int64_t, int64_t);
};

#define FORM(pattern, value)                                                                       \
  {pattern,                                                                                        \
   []([[maybe_unused]] int64_t x, [[maybe_unused]] int64_t y,                                      \
      [[maybe_unused]] int64_t c) -> int64_t { return value; }}
constexpr Form Forms[] = {
    FORM("({0} + {1})", x + y),
    FORM("({0} - {1})", x - y),
    FORM("({0} - {2})", x - c),
    FORM("({2} - {0})", c - x),
    FORM("({0} * {2} + {1})", (x * c) + y),
    FORM("({0} * {1})", (x * y)),
    FORM("({0} / {2})", x / c),
    FORM("({0} % {2})", x % c),
    FORM("({0} / -{2})", x / -c),
    FORM("({0} % -{2})", x % -c),
    FORM("({0} / (abs({1}) + 1))", x / (std::abs(y) + 1)),
    FORM("({0} % (abs({1}) + 1))", x % (std::abs(y) + 1)),
    FORM("({0} >> {2} % 4)", x >> c % 4),
    FORM("({0} * (1 << ({1} & 3)))", (x * (1 << (y & 3)))),
    FORM("({0} >> ({1} & 3))", x >> (y & 3)),
    FORM("({0} & {2})", (x & c)),
    FORM("({0} & ~{2})", x & ~c),
    FORM("({0} & {1})", (x & y)),
    FORM("({0} | {1})", x | y),
    FORM("({0} ^ {1})", x ^ y),
    FORM("(~{0})", ~x),
    FORM("min({0}, {1})", std::min(x, y)),
    FORM("max({0}, {1})", std::max(x, y)),
    FORM("abs({0})", std::abs(x)),
    FORM("({0} < {2} ? {1} : {0})", x < c ? y : x),
    FORM("({0} % 2 == 1 ? {1} : {2})", x % 2 == 1 ? y : c),
    FORM("((unsigned){0} < {2}u ? {2} : {1})", static_cast<uint32_t>(x) < c ? c : y),
    FORM("int((unsigned){0} % {2}u)", static_cast<uint32_t>(x) % c),
    FORM("int((unsigned){0} >> 27)", static_cast<uint32_t>(x) >> 27),
    FORM("int(min((unsigned){0}, {2}u))", std::min<int64_t>(static_cast<uint32_t>(x), c)),
    FORM("int((unsigned char){0})", static_cast<uint8_t>(x)),
    FORM("int((signed char)({0} * {2}))", static_cast<int8_t>(x *c)),
    FORM("(bool({0}) + !{1})", (x != 0) + (y == 0)),
    FORM("int({0} * 0.5f)", x / 2),
    FORM("int(floorf({0} / 4.0f))", x >> 2),
    FORM("__popc({0})", std::popcount(static_cast<uint32_t>(x)))};

Term randomTerm(Draft &draft, int depth) {
  if (depth == 0) {
    const int which = draft.below(4);
    return which == 0   ? leaf("j", [](int64_t point) { return point % Rounds; })
           : which == 1 ? leaf("g", [](int64_t point) { return point / Rounds / Threads; })
                        : leaf("t", [](int64_t point) { return point / Rounds % Threads; });
  }
  const Form &form = Forms[draft.below(std::size(Forms))];
  const Term x = randomTerm(draft, depth - 1);
  const Term y = randomTerm(draft, draft.below(depth));
  const int constant = draft.pick<int>({1, 2, 3, 4, 5, 7, 8, 15, 16, 31});
  const Term term = leaf(format(form.pattern, x.text, y.text, constant), [&](int64_t point) {
    return form.apply(x.values[point], y.values[point], constant);
  });
  const auto isSmall = [](int64_t value) { return std::abs(value) < LargestValue; };
  return llvm::all_of(term.values, isSmall) ? term : x;
}

} // namespace

void writeExpressionKernel(Draft &draft) {
  const Term index = randomTerm(draft, 1 + draft.below(3));
  const Term tested = draft.oneIn(3) ? index : randomTerm(draft, draft.below(3));
  const int64_t limit = draft.pick(tested.values);
  const Text relation = draft.pick({"<=", ">=", "==", "!= 1 +", "<= 9999 +"});
  const Text test = format("x {0} {1}", relation, limit);
  std::map<int64_t, bool> passes;
  std::vector<int64_t> reached;
  for (const auto [value, x] : llvm::zip(index.values, tested.values)) {
    if (!passes.contains(x))
      passes[x] = evaluate(test, {{"x", x}});
    if (passes[x])
      reached.push_back(value);
  }
  const auto [least, most] = std::ranges::minmax(reached);
  // With room at one end, a prover that is loose there still has to be right at the other.
  const int64_t before = draft.slip<int64_t>(draft.pick<int64_t>({0, 300}), {-1});
  const int64_t after = draft.slip<int64_t>(draft.pick<int64_t>({0, 300}), {-1});
  draft.subject.block[0] = std::to_string(Threads);
  draft.subject.grid[0] = std::to_string(Blocks);
  draft.subject.lengths["data"] = std::to_string(before + most - least + 1 + after);
  draft.line("const int t = threadIdx.x, g = blockIdx.x;");
  draft.enter("for (int j = 0; j < {0}; ++j)", Rounds);
  draft.line("const int x = {0};", tested.text);
  draft.line("if ({0}) data[{1} + {2}] = 1;", test, index.text, before - least);
  draft.dependsOnSizes = false;
}

} // namespace dcu::agreement
