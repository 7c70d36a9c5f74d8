#include "test/agreement/Draft.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu::agreement {

const char *const Helpers = R"(#include <hip/hip_runtime.h>
__device__ inline float fetch(const float *from, long at) { return from[at]; }
__device__ inline float &cell(float *from, long at) { return from[at]; }
__device__ inline void advance(float *&pointer, long by) { pointer += by; }
__device__ inline bool inside(long at, long end) { return at >= 0 && at < end; }
template <typename T> __device__ void limit(T &at, int last) { if (at > last) at = last; }
template <typename T> __device__ void split(T &rest, int side, int &digit) { digit = rest % side; rest /= side; }
struct View { float *items; long start; __device__ float &operator[](long at) const { return items[start + at]; } };
)";

namespace {

constexpr const char *Sizes[] = {"a", "b", "c", "d"};
constexpr int TrialsEach = 10;

Values drawValues(Draft &draft, int trial) {
  // The product of the sizes stays small enough to simulate in a moment.
  const std::vector<int> sides[] = {
      {1, 2, 3, 7, 31, 32, 33, 63, 64, 65, 100, 127, 129, 255, 256, 300},
      {1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 33},
      {1, 2, 3, 4, 5, 8, 9},
      {1, 2, 3, 4, 5}};
  Values values;
  for (int side = 0; side < 4; ++side)
    values[Sizes[side]] = draft.pick(sides[side < draft.rank ? draft.rank - 1 : 3]);
  if (trial == 1 && !draft.divides)
    values[Sizes[draft.below(draft.rank)]] = 0;
  if (trial == 2)
    values[Sizes[draft.below(draft.rank)]] = 1;
  values["k"] = draft.pick<int>({-3, -1, 0, 0, 1, 1, 2, 5, 40});
  return values;
}

void writeLauncher(Draft &draft) {
  using Host = Subject::Host;
  Subject &subject = draft.subject;
  subject.host =
      draft.pick<Host>({Host::Allocates, Host::Allocates, Host::Allocates, Host::Allocates,
                        Host::Constant, Host::Constant, Host::Passes, Host::Absent});
  if (draft.oneIn(3))
    subject.check += " && a > 0 && b > 0 && c > 0 && d > 0";
  for (int trial = 0;
       trial < (subject.host == Host::Constant || !draft.dependsOnSizes ? 1 : TrialsEach); ++trial)
    subject.trials.push_back(drawValues(draft, trial));
  if (subject.host == Host::Absent)
    return;
  Text &text = subject.launcher = "void run_" + subject.name + "(";
  const Values &only = subject.trials.front();
  if (subject.host == Host::Passes)
    text += "float *data, float *other, int *table, ";
  text += subject.host == Host::Constant
              ? format(") {{\n  const int a = {0}, b = {1}, c = {2}, d = {3}, k = {4};\n",
                       only.at("a"), only.at("b"), only.at("c"), only.at("d"), only.at("k"))
              : "int a, int b, int c, int d, int k) {\n";
  if (subject.check != "1")
    text += format(
        draft.pick({"  if (!({0})) return;\n", "  assert({0});\n", "  if (!({0})) exit(1);\n"}),
        subject.check);
  if (subject.host != Host::Passes)
    for (const auto &[name, length] : subject.lengths)
      text += format("  {0} *{1}; hipMalloc(&{1}, sizeof({0}) * ({2}));\n",
                     name == "table" ? "int" : "float", name, length);
  text += format("  {0}<<<dim3({1}), dim3({2}), {3}>>>(data, other, table, a, b, c, d, k);\n}\n",
                 subject.name, llvm::join(subject.grid, ", "), llvm::join(subject.block, ", "),
                 subject.sharedBytes);
}

Draft write(unsigned seed, int slipping) {
  Draft draft(seed, slipping);
  draft.subject.name = "k" + std::to_string(seed);
  draft.pick<void (*)(Draft &)>({writeGridKernel, writeGridKernel, writeGridKernel,
                                 writeBlockKernel, writeExpressionKernel})(draft);
  while (draft.open > 0)
    draft.leave();
  draft.subject.kernel = format("__global__ void {0}(float *data, float *other, const int *table, "
                                "int a, int b, int c, int d, int k) {{\n{1}}\n",
                                draft.subject.name, draft.body);
  writeLauncher(draft);
  return draft;
}

} // namespace

void Draft::guard(const Text &condition) {
  const Text leaving = isInLoop ? pick({"continue", "break", "return"}) : "return";
  switch (below(8)) {
  case 0:
  case 1:
    return line(slip("if (!({0})) {1};", {"if (!({0}) && k > 0) {1};", "if (!({0})) {{}"}),
                condition, leaving);
  case 2:
    line("if (!({0})) {{}", condition);
    return enter(slip("else", {""}));
  case 3: {
    const Text flag = format("ok{0}", body.size());
    line("bool {0} = {1};", flag, condition);
    return enter(slip("if ({0})", {"if ({0} || k == 2)"}), flag);
  }
  default:
    return enter(slip("if ({0})", {"if (({0}) || k == 1)", ""}), condition);
  }
}

void Draft::access(const Text &array, const Text &index) {
  const Text more = slip("", {" + 1", " - 1"});
  line(pick({"{0}[{1}] = 1;", "{0}[{1}] += 2;", "*({0} + ({1})) = 1;",
             "other[0] = fetch({0}, {1});", "cell({0}, {1}) = 3;", "atomicAdd(&{0}[{1}], 1.0f);",
             "{{ float *p = {0}; advance(p, {1}); *p = 1; }",
             "{{ float *p = &{0}[({1}) + 2]; --p; p[-1] = 1; }",
             "{{ View v{{{0}, 3}; v[long({1}) - 3] = 1; }", "{{ float &r = {0}[{1}]; r = r + 1; }",
             "{{ auto get = [&](long j) -> float & {{ return {0}[j]; }; get({1}) = 1; }",
             "{{ float v = 1; memcpy({0} + ({1}), &v, sizeof v); }",
             "{{ float *p = k > 0 ? {0} + ({1}) : other; *p = 1; }",
             "((char *){0})[4 * long({1}) + 3] = 1;", "(k & 1 ? other[0] : {0}[{1}]) = 1;"}),
       array, index + more);
}

Text Draft::indexType() { return pick({"int", "int", "int", "unsigned", "size_t", "long"}); }

Subject generateSubject(unsigned seed) {
  Draft right = write(seed, -1);
  return right.oneIn(4) ? right.subject : write(seed, right.below(right.slips)).subject;
}

} // namespace dcu::agreement
