#include "test/agreement/Generator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <vector>

namespace dcu::agreement {
namespace {

using Text = std::string;

template <typename... Parts> Text format(const char *pattern, const Parts &...parts) {
  return llvm::formatv(/*Validate=*/false, pattern, parts...);
}

/// A host expression and its value.
struct Amount {
  Text text;
  int64_t value;

  Amount(Text text, int64_t value) : text(std::move(text)), value(value) {}
  Amount(int64_t value) : Amount(std::to_string(value), value) {}
};

Amount operator+(const Amount &a, const Amount &b) {
  return b.text == "0" ? a : Amount("(" + a.text + " + " + b.text + ")", a.value + b.value);
}
Amount operator*(const Amount &a, const Amount &b) {
  return b.text == "1" ? a : Amount(a.text + " * " + b.text, a.value * b.value);
}
Amount operator/(const Amount &a, const Amount &b) {
  return {"(" + a.text + " / " + b.text + ")", a.value / b.value};
}

constexpr const char *Axes[] = {"x", "y", "z"};
constexpr const char *Sizes[] = {"w", "h", "d"};

/// Each choice is mostly the right one, so that many programs are correct or have a single fault.
/// No expression makes two choices, as compilers order operands differently.
class Generator {
public:
  Generator(unsigned seed, std::array<bool, 3> enlarged) : random(seed), enlarged(enlarged) {}

  Generated run() {
    chooseShape();
    indexType = pick<Text>({"int", "int", "unsigned", "size_t", "long"});
    switch (below(10)) {
    case 0:
      writeVectorKernel();
      break;
    case 1:
    case 2:
      writeSharedKernel();
      break;
    case 3:
      writeOwnArrayKernel();
      break;
    default:
      writeGridKernel();
    }
    made.kernel = helpers + "__global__ void k(float *data, float *out, int w, int h, int d) {\n" +
                  body + Text(open, '}') + "}\n";
    writeHost();
    return made;
  }

private:
  int below(size_t count) { return static_cast<int>(random() % count); }
  bool oneIn(int count) { return !below(count); }
  template <typename T> T pick(const std::vector<T> &options) {
    return options[below(options.size())];
  }
  template <typename T> T mostly(const T &right, const std::vector<T> &others) {
    return oneIn(4) ? pick(others) : right;
  }

  template <typename... Parts> void line(const char *pattern, const Parts &...parts) {
    body += "  " + format(pattern, parts...) + "\n";
  }
  void enter(const Text &statement) {
    body += "  " + statement + " {\n";
    ++open;
  }
  void define(const Text &helper) {
    if (helpers.find(helper) == Text::npos)
      helpers += helper + "\n";
  }
  Amount size(int axis) const { return {Sizes[axis], made.sizes[axis]}; }

  void chooseShape() {
    using Shape = std::array<int64_t, 3>;
    rank = pick<int>({1, 1, 1, 2, 2, 3});
    made.block = rank == 1   ? pick<Shape>({{64, 1, 1}, {128, 1, 1}, {192, 1, 1}, {256, 1, 1}})
                 : rank == 2 ? pick<Shape>({{16, 16, 1}, {64, 4, 1}, {8, 32, 1}})
                             : pick<Shape>({{8, 4, 2}, {4, 4, 4}, {16, 2, 8}});
    for (int axis = 0; axis < rank; ++axis) {
      const int side = static_cast<int>(made.block[axis]);
      made.sizes[axis] = side * (1 + below(4)) + (enlarged[axis] ? 1000 : 0);
      made.sizes[axis] += pick<int>({0, 1, side - 1, side / 2, below(side)});
      covered.push_back(size(axis));
      elements = axis ? elements * size(axis) : size(axis);
    }
  }

  Text coordinate(int axis) {
    if (axis == 0 && oneIn(5)) {
      define(
          "__device__ unsigned threadNumber() { return blockDim.x * blockIdx.x + threadIdx.x; }");
      return "threadNumber()";
    }
    return format(pick<const char *>({"blockIdx.{0} * blockDim.{0} + threadIdx.{0}",
                                      "threadIdx.{0} + blockIdx.{0} * {1}"}),
                  Axes[axis], made.block[axis]);
  }

  void guard(const Text &condition) {
    if (oneIn(2))
      line("if (!({0})) return;", condition);
    else
      enter("if (" + condition + ")");
  }

  /// Declares the axis's coordinate, and keeps it inside the size, or tries to.
  void writeAxis(int axis) {
    const Text at = Axes[axis], end = Sizes[axis], start = coordinate(axis);
    const Text test = format(
        mostly<const char *>(oneIn(4) ? "{1} > {0}" : "{0} < {1}",
                             {"{0} <= {1}", "{0} < {2}", "threadIdx.{0} < {1}", "{0} + 1 < {1}",
                              "{0} > 0 && {0} < {1} - 1", "{0} < {1} + 1", "{0} != {1}"}),
        at, end, Sizes[(axis + 1) % 3]);
    const int form = below(10);
    if (form == 0 && test.find("!=") == Text::npos && test.find("threadIdx") == Text::npos)
      return enter(format("for ({0} {1} = {2}; {3}; {1} += blockDim.{1} * gridDim.{1})", indexType,
                          at, start, test));
    line("{0} {1} = {2};", indexType, at, start);
    if (form == 1) {
      line(mostly<const char *>("{0} = {0} < {1} ? {0} : {1} - 1;",
                                {"if ({0} > {1}) {0} = {1} - 1;", "{0} = min({0}, ({2}){1});"}),
           at, end, indexType);
    } else if (form == 2) {
      define("__device__ bool inside(long at, long end) { return at >= 0 && at < end; }");
      guard(format("inside({0}, {1})", at, mostly<Text>(end, {end + " + 1"})));
    } else if (form != 3) {
      guard(test);
    }
  }

  void access(const Text &array, const Text &index) {
    const int form = below(8);
    if (form == 0)
      define("__device__ float fetch(const float *from, long at) { return from[at]; }");
    const char *forms[] = {"*out = fetch({0}, {1});",
                           "*out = {0}[{1}];",
                           "*({0} + ({1})) = 1;",
                           "{0}[{1}] += 2;",
                           "float *cell = {0} + ({1});\n  *cell = 3;",
                           "atomicAdd(&{0}[{1}], 1.0f);",
                           "{0}[{1}] = 4;",
                           "float &cell = {0}[{1}];\n  *out = cell;"};
    line(forms[form], array, index);
  }

  Text linearIndex() {
    if (rank == 1)
      return pick<Text>({"x", "x", "x", "w - 1 - x", mostly<Text>("x % w", {"w - x", "x ^ 1"})});
    if (rank == 2)
      return mostly<Text>(oneIn(3) ? "x * h + y" : "y * w + x", {"y * h + x", "x * w + y"});
    return mostly<Text>(oneIn(2) ? "(z * h + y) * w + x" : "x + y * w + z * w * h",
                        {"(z * w + y) * h + x", "(x * h + y) * d + z", "(z * d + y) * w + x"});
  }

  void writeGridKernel() {
    for (int axis = 0; axis < rank; ++axis)
      writeAxis(axis);
    Text index = linearIndex();
    const int stride = pick<int>({1, 1, 1, 2, 3, 40});
    elements = elements * stride;
    if (stride > 1 && oneIn(2)) {
      enter(format(
          mostly<const char *>("for (int j = 0; j < {0}; ++j)",
                               {"for (int j = 0; j <= {0}; ++j)", "for (int j = {0}; j > 0; --j)",
                                "for (int j = {0} - 1; j >= 0; j -= 2)"}),
          stride));
      index = format("({0}) * {1} + j", index, stride);
    } else if (stride > 1) {
      index = format("{1} * ({0}) + {2}", index, stride, mostly<int>(stride - 1, {stride, 0}));
    }
    access("data", index + mostly<Text>("", {" + 1", " - 1", " + w", " + 2"}));
  }

  void writeVectorKernel() {
    const int width = pick<int>({2, 4});
    covered[0] = (size(0) + (width - 1)) / width;
    line("{0} x = {1};", indexType, coordinate(0));
    guard(format(pick<const char *>({"x < w / {0}", "{0} * x + {0} <= w", "{0} * x < w",
                                     "x <= w / {0}", "x * {0} + {0} - 1 < w"}),
                 width));
    line(pick<const char *>({"*out = reinterpret_cast<float{0} *>(data)[x].x;",
                             "((float{0} *)data)[x] = float{0}();",
                             "float{0} v = *(float{0} *)&data[{0} * x];\n  *out = v.y;"}),
         width);
  }

  void writeSharedKernel() {
    const int64_t threads = made.block[0] * made.block[1] * made.block[2];
    const auto length =
        mostly<int64_t>(threads, {threads / 2, threads + 1, threads - 1, 2 * threads});
    if (oneIn(3)) {
      made.dynamicSharedBytes = mostly<int64_t>(4 * length, {length});
      line("extern __shared__ float tile[];");
    } else {
      line("__shared__ float tile[{0}];", length);
    }
    line("{0} t = {1};", indexType,
         rank == 1 ? "threadIdx.x"
                   : "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x");
    switch (below(4)) {
    case 0:
      enter(format("for (int s = {0}; s > 0; s /= 2)", mostly<int64_t>(threads / 2, {threads})));
      enter(mostly<Text>("if (t < s)", {"if (t <= s)", "if (t % 2 == 0)"}));
      return access("tile", "t + s");
    case 1:
      enter(format("for (int s = 1; s < {0}; s *= 2)", threads));
      enter(mostly<Text>("if (t >= s)", {"if (t > 0)", "if (t + 1 >= s)"}));
      return access("tile", "t - s");
    case 2:
      enter(format("for (int j = t; j {0} {1}; j += 50)", mostly<Text>("<", {"<="}), threads));
      return access("tile", "j");
    default:
      if (oneIn(3))
        guard(format(pick<const char *>({"t < {0}", "t + 1 < {0}", "t > 0"}), length));
      return access("tile", format(pick<const char *>({"t", "t + 1", "t - 1", "{0} - t",
                                                       "{0} - 1 - t", "2 * t", "t / 2", "t & 63"}),
                                   threads));
    }
  }

  void writeOwnArrayKernel() {
    if (rank > 1) {
      const auto halo = pick<int>({0, 1, 2});
      const bool swapped = oneIn(4);
      line("__shared__ float tile[{0}][{1}];", made.block[!swapped] + halo,
           made.block[swapped] + halo);
      return line("tile[threadIdx.y + {0}][threadIdx.x + {0}] = 1;", mostly<int>(halo, {halo + 1}));
    }
    const int length = 2 + below(40);
    line("float own[{0}] = {{};", length);
    enter(format(
        mostly<const char *>("for (int j = 0; j < {0}; ++j)",
                             {"for (int j = 1; j <= {0}; ++j)", "for (int j = 0; j < w; ++j)"}),
        length));
    access("own", format(pick<const char *>({"j", "{0} - 1 - j", "(j + threadIdx.x) % {0}",
                                             "j + threadIdx.x % 2"}),
                         length));
  }

  void writeHost() {
    std::vector<Text> grid;
    for (int axis = 0; axis < rank; ++axis) {
      const Amount side = made.block[axis], &work = covered[axis];
      const auto blocks = mostly<Amount>((work + (side.value - 1)) / side,
                                         {work / side + 1, work / side, Amount(3)});
      made.grid[axis] = blocks.value;
      grid.push_back(blocks.text);
      made.gridIgnoresInput[axis] = blocks.text == std::to_string(blocks.value);
    }
    const auto allocated = mostly<Amount>(
        elements, {elements + 1, elements + size(0), (elements + 255) / 256 * 256, elements + -1});
    made.elements = allocated.value;
    made.skipped = oneIn(12);

    const Text sizes =
        format("w = {0}, h = {1}, d = {2}", made.sizes[0], made.sizes[1], made.sizes[2]);
    const char *parameters[] = {"void run(int w) {\n  const int h = 1, d = 1;\n",
                                "void run(int w, int h) {\n  const int d = 1;\n",
                                "void run(int w, int h, int d) {\n"};
    const bool areConstants = oneIn(2);
    if (areConstants)
      made.gridIgnoresInput = {};
    made.host = areConstants ? "void run() {\n  const int " + sizes + ";\n"
                             : parameters[rank - 1] + ("  // The test tries " + sizes) +
                                   ".\n  if (w < 1 || h < 1 || d < 1) return;\n";
    made.host += format("  float *data, *out;\n  hipMalloc(&data, sizeof(float) * ({0}));\n"
                        "  hipMalloc(&out, sizeof(float));\n"
                        "  k<<<dim3({1}), dim3({2}, {3}, {4}), {5}>>>(data{6}, out, w, h, d);\n}\n",
                        allocated.text, llvm::join(grid, ", "), made.block[0], made.block[1],
                        made.block[2], made.dynamicSharedBytes, made.skipped ? " + 1" : "");
  }

  std::mt19937 random;
  std::array<bool, 3> enlarged;
  Generated made;
  int rank = 1;
  Text indexType, helpers, body;
  size_t open = 0;
  /// What the grid is sized for on each axis, and what the kernel takes `data` to hold.
  std::vector<Amount> covered;
  Amount elements = 1;
};

} // namespace

Generated generate(unsigned seed, std::array<bool, 3> enlarged) {
  return Generator(seed, enlarged).run();
}

} // namespace dcu::agreement
