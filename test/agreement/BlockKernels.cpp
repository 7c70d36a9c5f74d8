#include "test/agreement/Draft.h"

namespace dcu::agreement {
namespace {

/// Declares `tile`, a shared array of `length` elements unless that slips.
void declareTile(Draft &draft, int length) {
  length = draft.slip<int>(length, {length - 1, length / 2});
  if (!draft.oneIn(3))
    return draft.line("__shared__ float tile[{0}];", length);
  draft.line("extern __shared__ float tile[];");
  draft.subject.sharedBytes = std::to_string(4 * length - draft.slip<int>(0, {1, 3 * length}));
}

void writeReduction(Draft &draft, int threads) {
  declareTile(draft, threads);
  const Text size = draft.pick({"blockDim.x", std::to_string(threads)});
  switch (draft.below(5)) {
  case 0:
    draft.enter(draft.slip("for (unsigned s = {0} / 2; s > 0; s >>= 1)",
                           {"for (unsigned s = {0}; s > 0; s >>= 1)",
                            "for (unsigned s = {0} / 2 + 1; s > 1; s >>= 1)"}),
                size);
    draft.enter(draft.slip("if (t < s)", {"if (t <= s)", "if (t < 2 * s)"}));
    return draft.access("tile", "t + s");
  case 1:
    draft.enter(
        draft.slip("for (int s = 1; s < {0}; s *= 2)", {"for (int s = 1; s <= {0}; s *= 2)"}),
        size);
    draft.enter(draft.slip("if (t % (2 * s) == 0 && t + s < {0})",
                           {"if (t % (2 * s) == 0)", "if (t % s == 0)", "if ((t & s) == 0)"}),
                size);
    return draft.access("tile", draft.pick({"t + s", "t | s", "t ^ s"}));
  case 2:
    draft.enter("for (int s = 1; s < {0}; s <<= 1)", size);
    draft.enter(draft.slip("if (t >= s)", {"if (t > 0)", "if (t + 1 >= s)", "if (t - s >= 0)"}));
    return draft.access("tile", "t - s");
  case 3:
    draft.enter("for (int s = 1, m = {0} / 2; m > 0; s *= 2, m /= 2)", size);
    draft.enter(draft.slip("if (t < m)", {"if (t <= m)"}));
    return draft.access("tile", draft.slip("s * (2 * t + 2) - 1", {"s * (2 * t + 3) - 1"}));
  default:
    draft.line("int left = {0};", size);
    draft.enter("while (left > 1)");
    draft.line("const int half = {0};", draft.slip("(left + 1) / 2", {"left / 2 + left % 4"}));
    draft.closers.back() = "left = min(half, left - 1); }";
    draft.enter(draft.slip("if (t + half < left)", {"if (t < half)"}));
    return draft.access("tile", "t + half");
  }
}

void writeHalo(Draft &draft, int threads) {
  const int radius = 1 + draft.below(6);
  declareTile(draft, threads + 2 * radius);
  if (draft.oneIn(2)) {
    draft.enter(
        draft.slip("for (int j = -{0}; j <= {0}; ++j)", {"for (int j = -{0} - 1; j <= {0}; ++j)"}),
        radius);
    return draft.access("tile", format("t + {0} + j", radius));
  }
  draft.enter(draft.slip("for (int j = t; j < {0}; j += blockDim.x)",
                         {"for (int j = t; j - t < {0}; j += blockDim.x)"}),
              threads + 2 * radius);
  draft.line("const int from = blockIdx.x * blockDim.x + j - {0};", radius);
  draft.line("tile[j] = {0} ? data[from] : 0;",
             draft.slip("from >= 0 && from < a",
                        {"from < a", "from >= 0 || from < a", "from >= 0 && from <= a"}));
}

void writeSwizzle(Draft &draft, int threads) {
  const int columns = draft.pick<int>({8, 16});
  const int rows = threads / columns;
  draft.line("__shared__ float tile[{0}][{1}];", draft.slip<int>(rows, {rows - 1}), columns);
  draft.line("const int row = {0}, column = {1};",
             format(draft.pick({"t / {0}", "t >> {1}"}), columns, columns == 8 ? 3 : 4),
             format(draft.slip("t & ({0} - 1)", {"t & {0}", "t % ({0} + 1)"}), columns));
  draft.line(draft.slip(draft.pick({"tile[row][(column ^ row) % {0}] = 1;",
                                    "tile[row][(column + row) % {0}] = 1;"}),
                        {"tile[column][row] = 1;", "tile[row][column + row] = 1;",
                         "tile[row][column ^ {0}] = 1;"}),
             columns);
}

void writeLocal(Draft &draft, int) {
  const int length = draft.pick<int>({2, 3, 5, 12, 40});
  draft.line("float own[{0}] = {{};", length);
  draft.line("int used = 0;");
  switch (draft.below(4)) {
  case 0:
    draft.enter("for (int j = 0; j < a; ++j)");
    draft.line(draft.slip("if (used == {0}) used = 0;",
                          {"if (used > {0}) used = 0;", "if (j == {0}) used = 0;"}),
               length);
    draft.line("own[used++] = j;");
    break;
  case 1:
    draft.enter(draft.slip("for (int j = 0; j < a && used < {0}; ++j)",
                           {"for (int j = 0; j < a && used <= {0}; ++j)"}),
                length);
    draft.line(draft.slip("if (table[j & 63] > 0) own[used++] = j;",
                          {"if (table[j & 63] > 0) own[++used] = j;"}));
    break;
  case 2:
    draft.line("while (used < {0} && table[used] != k) ++used;",
               draft.slip<int>(length - 1, {length}));
    draft.access("own", "used");
    break;
  default:
    draft.subject.check +=
        format(draft.slip(" && b <= {0}", {" && b <= {0} + 1", " && c <= {0}"}), length);
    draft.rank = 2;
    draft.line("for (; used < b; ++used) own[used] = 1;");
    draft.line(
        draft.slip("if (used > 0) own[used - 1] = 2;", {"own[used - 1] = 2;", "own[used] = 2;"}));
  }
  draft.line("other[0] = own[t % 2];");
}

void writeVectors(Draft &draft, int) {
  const int width = draft.pick<int>({2, 4});
  draft.line("const {0} i = blockIdx.x * blockDim.x + t;", draft.indexType());
  const Text fits = draft.pick({"i < a / {0}", "{0} * i + {0} <= a", "i * {0} + {0} - 1 < a"});
  draft.enter("if ({0})", format(draft.slip(fits, {"{0} * i < a", "i <= a / {0}",
                                                   "i < (a + 1) / {0}", "{0} * i <= a - {0}"}),
                                 width));
  draft.line(
      draft.pick(
          {"((float{0} *)data)[i] = float{0}();",
           "{{ float{0} v = *reinterpret_cast<float{0} *>(&data[{0} * i]); other[0] = v.x; }",
           "reinterpret_cast<float{0} *>(data + {0} * i)->y = 1;"}),
      width);
  draft.leave();
  draft.enter(draft.slip("if (i < a % {0})", {"if (i <= a % {0})", "if (i < {0})"}), width);
  draft.access(
      "data",
      format(draft.pick({"a / {0} * {0} + i", "(a & ~({0} - 1)) + i", "a - 1 - i"}), width));
}

void writePerBlock(Draft &draft, int threads) {
  const int group = draft.pick<int>({threads, 16});
  draft.subject.lengths["data"] =
      format(draft.slip("(a + {0} - 1) / {0}", {"a / {0}", "(a + {0} - 2) / {0}"}), group);
  draft.line("const int i = blockIdx.x * blockDim.x + t;");
  draft.enter(draft.slip("if (i < a && i % {0} == 0)",
                         {"if (i <= a && i % {0} == 0)", "if (i % {0} == 0)"}),
              group);
  draft.access("data", format("i / {0}", group));
}

/// A loop changes a variable in a way that is easy to take for a simpler one.
void writeIrregularLoop(Draft &draft, int) {
  draft.line("int at = t, step = 1;");
  draft.enter("for (int j = 0; j < {0}; ++j)", draft.pick({"3", "9", "b + 4"}));
  draft.line(draft.pick({"if (j % 2) continue;", "if (table[j] > 1) ++at;", "step = 3 - step;",
                         "if (j == 5) step = 2;", "step += j & 1;", "limit(at, 70);"}));
  draft.line(draft.slip("if (at >= a) break;", {"if (t + j >= a) break;", "if (at == a) break;",
                                                "if (at >= a) continue; at += step;"}));
  draft.access("data", "at");
  draft.line("at += {0};", draft.slip("step", {"step * k", "1 - step"}));
}

} // namespace

void writeBlockKernel(Draft &draft) {
  const int threads = draft.pick<int>({32, 48, 64, 128});
  draft.subject.block[0] = std::to_string(threads);
  draft.subject.grid[0] = format("(a + {0} - 1) / {0}", threads);
  draft.subject.lengths["data"] = "a";
  draft.line("const {0} t = threadIdx.x;", draft.indexType());
  draft.pick<void (*)(Draft &, int)>({writeReduction, writeReduction, writeHalo, writeSwizzle,
                                      writeLocal, writeVectors, writePerBlock,
                                      writeIrregularLoop})(draft, threads);
}

} // namespace dcu::agreement
