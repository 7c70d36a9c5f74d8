// Times the simulator against Oclgrind, on the same kernels, with every check on and one host
// thread. See docs/simulator.md.

#include "runtime-verify/sim/Kernel.h"
#include "runtime-verify/sim/observers/FaultObserver.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

using namespace dcu;
using namespace dcu::sim;

namespace {

// LLVM's options register themselves as globals.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
llvm::cl::OptionCategory category("Benchmark options");
llvm::cl::opt<unsigned> repeats("repeats", llvm::cl::init(3), llvm::cl::cat(category),
                                llvm::cl::desc("Runs of each; the median counts"));
llvm::cl::opt<bool> simOnly("sim-only", llvm::cl::cat(category),
                            llvm::cl::desc("Leave Oclgrind out, for profiling"));
const llvm::ExitOnError orExit("sim-benchmark: ");
// NOLINTEND(bugprone-throwing-static-initialization)

/// Each kernel's body is written once, in the macros of these two preambles.
constexpr const char *InHip = R"(
#define KERNEL __global__ void run(const float *a, const float *b, float *c, int n)
#define SHARED __shared__
#define BARRIER __syncthreads()
#define LOCAL(axis, number) int(threadIdx.axis)
#define GLOBAL(axis, number) int(blockIdx.axis * blockDim.axis + threadIdx.axis)
)";
constexpr const char *InOpenCl = R"(
#define KERNEL kernel void run(global const float *a, global const float *b, global float *c, int n)
#define SHARED local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define LOCAL(axis, number) (int)get_local_id(number)
#define GLOBAL(axis, number) (int)get_global_id(number)
)";

constexpr float InA = 2, InB = 3;

struct Workload {
  const char *name;
  const char *kernel;
  int n;
  std::array<int64_t, 3> grid, block;
  float expected;

  size_t elements() const { return grid[0] * grid[1] * block[0] * block[1]; }
};

constexpr Workload VectorAdd{"vector add, 2^20 elements",
                             R"(KERNEL {
  int i = GLOBAL(x, 0);
  if (i < n) c[i] = a[i] + b[i];
})",
                             1 << 20,
                             {4096, 1, 1},
                             {256, 1, 1},
                             InA + InB};

constexpr Workload TiledProduct{"tiled product, 128 x 128",
                                R"(KERNEL {
  SHARED float left[16][16];
  SHARED float right[16][16];
  int x = LOCAL(x, 0), y = LOCAL(y, 1), column = GLOBAL(x, 0), row = GLOBAL(y, 1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    BARRIER;
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    BARRIER;
  }
  c[row * n + column] = sum;
})",
                                128,
                                {8, 8, 1},
                                {16, 16, 1},
                                InA * InB * 128};

void require(bool condition, const llvm::Twine &otherwise) {
  if (!condition)
    orExit(llvm::createStringError(otherwise));
}

double medianSeconds(llvm::function_ref<void()> work) {
  std::vector<double> times;
  for (unsigned repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  llvm::sort(times);
  return times[times.size() / 2];
}

template <typename T> std::vector<uint8_t> bytesOf(T value) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof value>>(value);
  return {bytes.begin(), bytes.end()};
}

double timeSim(const Workload &work) {
  const Kernel kernel = orExit(Kernel::compile({.source = std::string(InHip) + work.kernel}, {}));
  std::vector<float> a(work.elements(), InA), b(work.elements(), InB), c(work.elements());
  Launch launch{.grid = work.grid, .block = work.block};
  for (std::vector<float> *buffer : {&a, &b, &c}) {
    launch.arguments.push_back(bytesOf(pointerTo(launch.buffers.size())));
    launch.buffers.push_back(
        {"", {reinterpret_cast<uint8_t *>(buffer->data()), buffer->size() * sizeof(float)}});
  }
  launch.arguments.push_back(bytesOf(work.n));

  const double seconds = medianSeconds([&] {
    FaultObserver observer(launch);
    orExit(kernel.run(launch, {.workers = 1}, observer));
  });
  require(llvm::count(c, work.expected) == std::ssize(c), "the simulator's result is wrong");
  return seconds;
}

std::string writeTemporary(llvm::StringRef extension, const std::string &text) {
  llvm::SmallString<128> path;
  int descriptor = -1;
  orExit(llvm::errorCodeToError(
      llvm::sys::fs::createTemporaryFile("sim-benchmark", extension, descriptor, path)));
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << text;
  return std::string(path);
}

/// The whole process's time, on the workload's buffers.
double timeOclgrind(const Workload &work, const std::array<int64_t, 3> &grid) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("oclgrind-kernel");
  require(bool(program), "oclgrind-kernel is not on the PATH; Debian has it in 'oclgrind'");
  const std::string source = writeTemporary("cl", std::string(InOpenCl) + work.kernel);
  const std::string script = writeTemporary(
      "sim", llvm::formatv("{0}\nrun\n{1} {2} 1\n{3} {4} 1\n<size={5} float fill={6}>\n"
                           "<size={5} float fill={7}>\n<size={5} float fill=0>\n<size=4 int> {8}\n",
                           source, grid[0] * work.block[0], grid[1] * work.block[1], work.block[0],
                           work.block[1], work.elements() * sizeof(float), InA, InB, work.n));
  const llvm::FileRemover sourceRemover(source), scriptRemover(script);
  return medianSeconds([&] {
    require(llvm::sys::ExecuteAndWait(*program, {*program, "--num-threads", "1", "--data-races",
                                                 "--uninitialized", script}) == 0,
            "Oclgrind failed");
  });
}

} // namespace

int main(int count, char **arguments) {
  llvm::cl::HideUnrelatedOptions(category);
  llvm::cl::ParseCommandLineOptions(count, arguments, "Times the simulator against Oclgrind\n");
  require(repeats > 0, "--repeats must be at least 1");
  for (const Workload &work : {VectorAdd, TiledProduct}) {
    const double sim = timeSim(work);
    llvm::outs() << llvm::formatv("{0}: sim {1:f4} s", work.name, sim);
    if (!simOnly) {
      // A run of one block stands for starting, compiling and filling the buffers.
      const double oclgrind = timeOclgrind(work, work.grid) - timeOclgrind(work, {1, 1, 1});
      llvm::outs() << llvm::formatv(", Oclgrind {0:f2} s, ratio {1:f0}", oclgrind, oclgrind / sim);
    }
    llvm::outs() << "\n";
  }
}
