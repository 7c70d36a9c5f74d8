#include "runtime-verify/sim/machine/Execute.h"

#include "runtime-verify/sim/machine/BlockRunner.h"
#include "runtime-verify/sim/machine/TooLargeError.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Threading.h"

#include <atomic>
#include <thread>

namespace dcu::sim {
namespace {

constexpr uint64_t MaxThreadsPerBlock = 1024;
/// Keeps the number of every thread within 64 bits.
constexpr uint64_t MaxBlocks = 1ULL << 48;
constexpr std::chrono::seconds ProgressPeriod{3};

/// Hands out blocks in order, as a device does, until all have run or one has failed.
class Dispatcher {
public:
  Dispatcher(const Program &program, const Launch &launch, const Limits &limits)
      : program(program), launch(launch), limits(limits) {}

  void work(Observer &observer) {
    BlockRunner runner(program, launch, limits, observer);
    observer.programStarted(program);
    for (uint64_t block = take(); block < launch.blocks() && goOn(); block = take())
      if (llvm::Error error = runner.run(block, [this] { return goOn(); }))
        stop(std::move(error));
  }

  llvm::Expected<uint64_t> result() const {
    if (stopped)
      return isTooLarge ? llvm::make_error<TooLargeError>(failure)
                        : llvm::createStringError(failure);
    return std::min({next.load(), launch.blocks() - 1, limits.firstBlocks}) + 1;
  }

private:
  std::chrono::nanoseconds elapsed() const { return std::chrono::steady_clock::now() - start; }

  /// The next block, or a number past the last.
  uint64_t take() {
    const uint64_t last = launch.blocks() - 1;
    if (elapsed() <= limits.timeToStartBlocks)
      if (const uint64_t block = next++; block < std::min(last, limits.firstBlocks))
        return block;
    return lastIsTaken.exchange(true) ? last + 1 : last;
  }

  bool goOn() {
    const int64_t period = elapsed() / ProgressPeriod;
    if (limits.progress && period > 0 && periodsShown.exchange(period) < period)
      limits.progress(std::min(next.load(), launch.blocks()), launch.blocks());
    if (!stopped && elapsed() > limits.time)
      stop(llvm::make_error<TooLargeError>(
          llvm::formatv("the kernel did not end within {0:f1} s",
                        std::chrono::duration<double>(limits.time).count())));
    return !stopped;
  }

  void stop(llvm::Error reason) {
    if (stopped.exchange(true))
      return llvm::consumeError(std::move(reason));
    isTooLarge = reason.isA<TooLargeError>();
    failure = llvm::toString(std::move(reason));
  }

  const Program &program;
  const Launch &launch;
  const Limits &limits;
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::atomic<uint64_t> next = 0;
  std::atomic<int64_t> periodsShown = 0;
  std::atomic<bool> lastIsTaken = false;
  std::atomic<bool> stopped = false;
  std::string failure;
  bool isTooLarge = false;
};

/// Zero if a side is not positive; saturates.
uint64_t volume(const std::array<int64_t, 3> &size) {
  uint64_t product = 1;
  for (const int64_t side : size)
    product = llvm::SaturatingMultiply<uint64_t>(product, std::max<int64_t>(side, 0));
  return product;
}

} // namespace

llvm::Error checkShape(const Launch &launch) {
  const auto refuse = [](const char *what, const std::array<int64_t, 3> &size) {
    return llvm::createStringError(llvm::formatv("a {0} of {1} x {2} x {3} cannot be launched",
                                                 what, size[0], size[1], size[2]));
  };
  if (!volume(launch.block) || volume(launch.block) > MaxThreadsPerBlock)
    return refuse("block", launch.block);
  if (volume(launch.grid) > MaxBlocks || std::ranges::min(launch.grid) < 0 ||
      std::ranges::max(launch.grid) > UINT32_MAX)
    return refuse("grid", launch.grid);
  if (launch.waveSize != 32 && launch.waveSize != 64)
    return llvm::createStringError("a wave has 32 or 64 lanes, not " +
                                   llvm::Twine(launch.waveSize));
  return llvm::Error::success();
}

llvm::Expected<uint64_t> execute(const Program &program, const Launch &launch, const Limits &limits,
                                 Observer &observer) {
  if (llvm::Error error = checkShape(launch))
    return error;
  if (!launch.blocks())
    return 0;
  const uint64_t bytesEach = BlockRunner::bytesNeeded(program, launch);
  if (bytesEach > limits.memoryBytes)
    return llvm::createStringError(
        llvm::formatv("one block needs {0} MiB of memory, and the limit is {1} MiB",
                      bytesEach >> 20, limits.memoryBytes >> 20));
  const uint64_t wanted =
      limits.workers ? limits.workers : llvm::hardware_concurrency().compute_thread_count();
  const uint64_t workers = std::min({wanted, launch.blocks(), limits.memoryBytes / bytesEach});

  Dispatcher dispatcher(program, launch, limits);
  std::vector<std::unique_ptr<Observer>> forks(workers);
  for (std::unique_ptr<Observer> &fork : forks)
    fork = observer.fork();
  {
    std::vector<std::jthread> threads;
    for (uint64_t worker = 1; worker < workers; ++worker)
      threads.emplace_back([&, worker] { dispatcher.work(*forks[worker]); });
    dispatcher.work(*forks[0]);
  }
  for (const std::unique_ptr<Observer> &fork : forks)
    observer.join(*fork);
  return dispatcher.result();
}

} // namespace dcu::sim
