#include "test/agreement/Draft.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu::agreement {
namespace {

/// One side of the array: its coordinate has to stay below its size.
struct Side {
  Text at;
  Text size;
  /// What a slip may put for the size.
  Text otherSize;
};

class GridWriter {
public:
  explicit GridWriter(Draft &draft) : draft(draft), subject(draft.subject) {}

  void write() {
    draft.rank = draft.pick<int>({1, 1, 1, 2, 2, 3, 4});
    for (int side = 0; side < draft.rank; ++side)
      sides.push_back({Text(1, "xyzw"[side]), Text(1, "abcd"[side]), Text(1, "bcda"[side])});
    if (draft.rank > 1 && draft.oneIn(4))
      coverFlat();
    else
      for (const Side &side : sides)
        cover(side);
    for (const Side &side : sides)
      if (draft.oneIn(draft.rank + 1))
        move(side);
    access();
  }

private:
  Text below(const Side &side) {
    const Text right = draft.pick({"{0} < {1}", "{0} < {1}", "{1} > {0}", "{0} + 1 <= {1}",
                                   "inside({0}, {1})", "(unsigned){0} < (unsigned){1}"});
    return format(draft.slip(right, {"{0} <= {1}", "{0} < {2}", "{0} != {1}", "{0} <= {1} - 1 + k",
                                     "(unsigned){0} <= {1} - 1", "(unsigned char){0} < {1}",
                                     "{0} - {1} < 1", "{0} / 2 <= ({1} - 1) / 2"}),
                  side.at, side.size, side.otherSize);
  }

  /// Takes the next axis of the grid for `count` items, `each` to a thread.
  Text takeAxis(const Text &count, int each = 1) {
    const int axis = axes++;
    threads = draft.rank == 1 ? draft.pick<int>({32, 64}) : draft.pick<int>({2, 4, 8});
    subject.block[axis] = std::to_string(threads);
    subject.grid[axis] = format(draft.pick({"({0} + {1} - 1) / {1}", "({0} + {1} - 1) / {1}",
                                            "({0}) / {1} + 1", "({0} - 1) / {1} + 1"}),
                                count, threads * each);
    name = "xyz"[axis];
    return format(draft.pick({"blockIdx.{0} * blockDim.{0} + threadIdx.{0}",
                              "threadIdx.{0} + blockIdx.{0} * {1}"}),
                  name, threads);
  }

  template <typename... Parts> void loop(const Text &pattern, const Parts &...parts) {
    draft.enter(pattern, parts...);
    draft.isInLoop = true;
  }

  void cover(const Side &side) {
    if (axes == 3 || (draft.rank > 1 && draft.oneIn(3)))
      return coverInThread(side);
    const Text type = draft.indexType();
    const auto &[at, size, otherSize] = side;
    const int form = draft.below(12);
    const Text position = takeAxis(size, form == 0 || form == 1 ? 3 : 1);
    Text &blocks = subject.grid[axes - 1];
    switch (form) {
    case 0:
      loop("for (int j{0} = 0; j{0} < 3; ++j{0})", at);
      draft.line(
          draft.pick({"{0} {1} = ({2}) * 3 + j{1};",
                      "{0} {1} = (blockIdx.{3} * 3 + j{1}) * blockDim.{3} + threadIdx.{3};"}),
          type, at, position, name);
      return draft.guard(below(side));
    case 1:
      draft.line("const int from{0} = blockIdx.{1} * {2}, to{0} = min(from{0} + {2}, {3});", at,
                 name, 3 * threads, draft.slip(size, {size + " + 1", otherSize}));
      return loop(
          draft.slip("for (int {0} = from{0} + threadIdx.{1}; {0} < to{0}; {0} += {2})",
                     {"for (int {0} = from{0} + threadIdx.{1}; {0} <= to{0}; {0} += {2})",
                      "for (int {0} = from{0} + threadIdx.{1} - 1; {0} < to{0}; {0} += {2})"}),
          at, name, threads);
    case 2:
    case 3:
      blocks = format(draft.pick({"2", "min({0}, 3)", "{0}"}), blocks);
      return loop("for ({0} {1} = {2}; {3}; {1} += blockDim.{4} * gridDim.{4})", type, at, position,
                  draft.slip(at + " < " + size, {at + " <= " + size, at + " < " + otherSize,
                                                 at + " - threadIdx." + name + " < " + size}),
                  name);
    case 4:
      draft.line("{0} {1} = {2};", type, at, position);
      draft.guard(below(side));
      draft.enter("do");
      draft.isInLoop = false;
      draft.closers.back() =
          format(draft.slip("} while (({0} += 50) < {1});",
                            {"} while (({0} += 50) <= {1});", "} while (({0} += 50) - 50 < {1});"}),
                 at, size);
      return;
    case 5:
      require(draft.slip(size + " > 0", {"1", otherSize + " > 0"}));
      draft.line("{0} {1} = {2};", type, at, position);
      return draft.line(draft.pick({"{0} = min({0}, ({2})({1}));", "if ({0} > {1}) {0} = {1};",
                                    "limit({0}, {1});", "{0} = {0} <= {1} ? {0} : {1};"}),
                        at, draft.slip(size + " - 1", {size, otherSize + " - 1"}), type);
    case 6:
      require(format(draft.slip("{0} % {1} == 0",
                                {"{0} % ({1} / 2) == 0", "{2} % {1} == 0", "({0} & {1}) == 0"}),
                     size, threads, otherSize));
      blocks = format(draft.slip("{0} / {1}", {"{0} / {1} + 1", "({0} + 1) / {1}"}), size, threads);
      return draft.line("{0} {1} = {2};", type, at, position);
    case 7:
      blocks =
          format(draft.slip("{0} / {1}", {"({0} + 1) / {1}", "max(1, {0} / {1})", "{2} / {1}"}),
                 size, threads, otherSize);
      return draft.line("{0} {1} = {2};", type, at, position);
    case 8:
      draft.line("{0} {1} = table[({2}) & 63];", type, at, position);
      return draft.guard(
          format(draft.slip("{0} >= 0 && {1}", {"{1}", "{0} >= -1 && {1}"}), at, below(side)));
    default:
      draft.line("{0} {1} = {2};", type, at, position);
      return draft.guard(below(side));
    }
  }

  void coverInThread(const Side &side) {
    const auto &[at, size, otherSize] = side;
    const Text end = draft.slip(size, {"(" + size + " + 1)", otherSize});
    switch (draft.below(6)) {
    case 0:
      return loop(draft.slip("for (int {0} = {1} - 1; {0} >= 0; --{0})",
                             {"for (int {0} = {1} - 1; {0} >= -1; --{0})"}),
                  at, end);
    case 1:
      return loop(
          draft.slip("for (int {0} = {1}; {0}-- > 0;)", {"for (int {0} = {1}; {0}-- >= 0;)"}), at,
          end);
    case 2:
      loop("for (int t{0} = 0; t{0} < {1}; t{0} += 4)", at, size);
      return loop(draft.slip("for (int {0} = t{0}; {0} < t{0} + 4 && {0} < {1}; ++{0})",
                             {"for (int {0} = t{0}; {0} < t{0} + 4; ++{0})"}),
                  at, end);
    case 3:
      loop("for (int t{0} = 0; t{0} < {1}; ++t{0})", at,
           format(draft.slip("{0} / 2", {"({0} + 1) / 2"}), end));
      loop("for (int u{0} = 0; u{0} < 2; ++u{0})", at);
      return draft.line("int {0} = 2 * t{0} + u{0};", at);
    case 4:
      loop("for (int {0} = 0;; ++{0})", at);
      return draft.line(draft.slip("if ({0} >= {1}) break;",
                                   {"if ({0} == {1}) continue; if ({0} > {1} + 1) break;"}),
                        at, end);
    default:
      return loop("for (int {0} = 0; {0} < {1}; {2})", at, end,
                  format(draft.pick({"++{0}", "{0} += 2", "{0} = 2 * {0} + 1"}), at));
    }
  }

  /// One index for the whole array, taken apart by `/` and `%`.
  void coverFlat() {
    draft.divides = true;
    const Text total = product();
    const Text type = draft.indexType();
    draft.line("{0} rest = {1};", type, takeAxis(total));
    draft.guard(below({"rest", "(" + total + ")", "(" + total + " + a)"}));
    const int form = draft.below(3);
    Text stride = "1";
    for (const auto &[at, size, otherSize] : sides) {
      const Text divisor = draft.slip(size, {otherSize, "(" + size + " + 1)"});
      if (at == sides.back().at)
        draft.line(form == 0 ? "int {0} = rest / ({1});" : "int {0} = rest;", at, stride);
      else if (form == 0)
        draft.line("int {0} = rest / ({1}) % {2};", at, stride, divisor);
      else
        draft.line(form == 1 ? "int {0}; split(rest, {1}, {0});"
                             : "int {0} = rest - rest / {1} * {1}; rest /= {1};",
                   at, divisor);
      stride += " * " + size;
    }
  }

  /// Takes the coordinate to another that is inside too.
  void move(const Side &side) {
    const auto &[at, size, otherSize] = side;
    const Text to = at + "2";
    const int form = draft.below(9);
    const std::vector<std::vector<Text>> moves = {
        {"{1} - 1 - {0}", "{1} - {0}", "{2} - 1 - {0}"},
        {"({0} + 1) % {1}", "({0} - 1) % {1}", "(int({0}) + k) % {1}", "{0} % {1} + 1"},
        {"((int({0}) + k) % {1} + {1}) % {1}", "(int({0}) + k + {1}) % {1}",
         "abs(int({0}) + k) % ({1} + 1)"},
        {"max(0, min(int({0}) + k, {1} - 1))", "min(int({0}) + k, {1} - 1)",
         "max(0, min(int({0}) + k, {1}))"},
        {"{0} > 0 ? {0} - 1 : {1} - 1", "{0} >= 0 ? {0} - 1 : {1} - 1", "{0} > 0 ? {0} - 1 : {1}"},
        {"{0} & ~3", "{0} | 1", "({0} + 3) & ~3", "{0} ^ 1"},
        {"{0} >> 1 << 1", "({0} + 1) >> 1 << 1", "({0} - 1) >> 1", "({0} - 2) / 2"},
        {"(unsigned char){0}", "(signed char){0}", "(unsigned char)({0} - 1)",
         "(unsigned short)({0} - 1)"}};
    if (form < std::ssize(moves)) {
      const Text pattern =
          draft.slip(moves[form].front(), {moves[form].begin() + 1, moves[form].end()});
      draft.divides |= form == 1 || form == 2;
      draft.line("long {0} = {1};", to, format(pattern, at, size, otherSize));
    } else {
      draft.line("long {0} = {1};", to, at);
      draft.line(draft.slip("switch (k) {{ case 0: if ({0} + 1 < {1}) ++{0}; break; case 1: ++{0}; "
                            "case 2: if ({0} > 0) --{0}; break; default: {0} = 0; }",
                            {"switch (k) {{ case 1: ++{0}; break; case 2: if ({0} > 0) --{0}; }",
                             "switch (k) {{ case 0: if ({0} + 1 >= {1}) break; case 1: ++{0}; }",
                             "switch (k) {{ case 0: break; default: --{0}; case 5: ; }"}),
                 to, size);
    }
    moved[at] = to;
  }

  Text product() const {
    return llvm::join(llvm::map_range(sides, [](const Side &side) { return side.size; }), " * ");
  }

  void access() {
    const int pad = draft.pick<int>({0, 0, 0, 1, 2});
    Text index;
    Text length = "1";
    for (const Side &side : llvm::reverse(sides)) {
      const Text at = moved.contains(side.at) ? moved[side.at] : side.at;
      const Text pitch = pad > 0 && side.at == "x" ? format("(a + {0})", pad) : side.size;
      index = index.empty()
                  ? at
                  : format("({0}) * {1} + {2}", index,
                           draft.slip(pitch, {side.otherSize, format("({0} + 1)", pitch)}), at);
      length += " * " + draft.slip(pitch, {side.otherSize, "(" + pitch + " - 1)"});
    }
    if (pad > 0)
      index += format(" + {0}", pad);
    subject.lengths["data"] = length + draft.slip("", {" - 1"});
    switch (draft.below(8)) {
    case 0:
      subject.lengths["data"] = "3 * " + subject.lengths["data"];
      draft.line("float *walk = data + 3 * long({0});", index);
      return draft.line(
          draft.slip(draft.pick({"for (int j = 0; j < 3; ++j) *walk++ = 1;",
                                 "for (float *end = walk + 3; walk != end; ++walk) *walk = 1;",
                                 "{{ int left = 3; while (left--) walk[left] = 1; }"}),
                     {"for (int j = 0; j < 3; ++j) *++walk = 1;",
                      "for (float *end = walk + 3; walk <= end; ++walk) *walk = 1;",
                      "{{ int left = 3; do walk[left] = 1; while (--left); }"}));
    case 1:
      subject.lengths["other"] = length + draft.slip(" + 1", {" - 1", " / 2 + 1"});
      draft.line(draft.pick({"float *either = k > 0 ? data : other;",
                             "float *either = data; if (k <= 0) either = other;",
                             "float *both[] = {{data, other}, *either = both[k & 1];"}));
      return draft.line("either[{0}] = 1;", index);
    default:
      return draft.access("data", index);
    }
  }

  void require(const Text &condition) { subject.check += " && " + condition; }

  Draft &draft;
  Subject &subject;
  std::vector<Side> sides;
  std::map<Text, Text> moved;
  int axes = 0;
  /// Of the axis that was taken last.
  int threads = 1;
  char name = 'x';
};

} // namespace

void writeGridKernel(Draft &draft) { GridWriter(draft).write(); }

} // namespace dcu::agreement
