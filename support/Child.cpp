#include "support/Child.h"

#include "support/Signals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include "llvm/Support/Alignment.h"
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <malloc.h>
#include <optional>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>
#include <vector>

namespace dcu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t StackBytes = size_t{256} << 20;
constexpr size_t StackGuardBytes = size_t{1} << 20;
constexpr std::chrono::milliseconds WatchInterval{50};
/// A longer gap between two looks at a child means that the user had suspended us.
constexpr double LongestGapSeconds = 1;
/// For a child to finish a file, or to stop a program that it runs.
constexpr std::chrono::seconds GracePeriod{8};
/// The last byte that a child sends. Without it, the child ended before its work did.
constexpr char ResultMark = 'R';
constexpr char ExceptionMark = 'E';

/// A thread would do too, but it would get one of malloc's slower arenas.
void runOnLargeStack(llvm::function_ref<void()> body) {
  void *stack = mmap(nullptr, StackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  ucontext_t caller;
  ucontext_t callee;
  if (stack == MAP_FAILED || getcontext(&callee) != 0)
    return body();
  mprotect(stack, StackGuardBytes, PROT_NONE);
  static llvm::function_ref<void()> entry;
  entry = body;
  callee.uc_stack = {.ss_sp = stack, .ss_size = StackBytes};
  callee.uc_link = &caller;
  makecontext(&callee, [] { entry(); }, 0);
  swapcontext(&caller, &callee);
}

std::string markedOutcome(llvm::function_ref<std::string()> work) {
  try {
    return work() + ResultMark;
  } catch (const std::bad_alloc &) {
    return std::string("ran out of memory") + ExceptionMark;
  } catch (const std::exception &error) {
    return std::string("stopped on an internal error: ") + error.what() + ExceptionMark;
  }
}

/// A short-lived process spends a tenth of its time on faults for small pages of its heap.
void askForHugePages() {
  constexpr int Reserve = 128 << 20;
  constexpr int LargeBlock = 2 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, Reserve);
  mallopt(M_MMAP_THRESHOLD, LargeBlock);
  char *start = static_cast<char *>(sbrk(0));
  // It makes the heap grow by its padding.
  void *volatile block = std::malloc(LargeBlock / 2);
  start += llvm::offsetToAlignedAddr(start, llvm::Align(sysconf(_SC_PAGESIZE)));
  madvise(start, Reserve, MADV_HUGEPAGE);
  std::free(block);
}

[[noreturn]] void becomeChild(int pipe, llvm::function_ref<std::string()> work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGTERM, SIG_DFL);
  stopDeferringSignals();
  const rlimit noCoreFile{};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  askForHugePages();
  runOnLargeStack([&] {
    llvm::raw_fd_ostream(pipe, /*shouldClose=*/false, /*unbuffered=*/true) << markedOutcome(work);
  });
  _exit(0);
}

uint64_t residentMegabytes(pid_t process) {
  uint64_t size = 0;
  uint64_t residentPages = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> size >> residentPages;
  return residentPages * sysconf(_SC_PAGESIZE) >> 20;
}

struct Child {
  size_t task = 0;
  pid_t process = -1;
  int pipe = -1;
  std::string received;
  Clock::time_point lastWatched = Clock::now();
  double seconds = 0;

  /// False at the end of the stream.
  bool receive() {
    std::array<char, 65536> buffer;
    const ssize_t count = llvm::sys::RetryAfterSignal(-1, read, pipe, buffer.data(), buffer.size());
    if (count > 0)
      received.append(buffer.data(), count);
    return count > 0;
  }

  llvm::Error watch(const ChildLimits &limits) {
    const Clock::duration gap = Clock::now() - lastWatched;
    if (gap < WatchInterval)
      return llvm::Error::success();
    lastWatched += gap;
    seconds += std::min(std::chrono::duration<double>(gap).count(), LongestGapSeconds);
    if (seconds > limits.seconds)
      return llvm::createStringError("took more than %g s", limits.seconds);
    if (residentMegabytes(process) > limits.megabytes)
      return llvm::createStringError("needed more than " + llvm::Twine(limits.megabytes) +
                                     " MB of memory");
    return llvm::Error::success();
  }

  int reap() const {
    close(pipe);
    int status = 0;
    llvm::sys::RetryAfterSignal(-1, waitpid, process, &status, 0);
    return status;
  }

  /// For a child that was asked to end.
  void awaitEnd() const {
    close(pipe);
    const Clock::time_point deadline = Clock::now() + GracePeriod;
    while (waitpid(process, nullptr, WNOHANG) == 0) {
      if (Clock::now() > deadline)
        kill(process, SIGKILL);
      std::this_thread::sleep_for(WatchInterval / 10);
    }
  }

  llvm::Expected<std::string> finish() {
    const int status = reap();
    if (WIFSIGNALED(status))
      return llvm::createStringError("crashed (%s)", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0 || received.empty())
      return llvm::createStringError("stopped early with exit status %d", WEXITSTATUS(status));
    const char mark = received.back();
    received.pop_back();
    if (mark != ResultMark)
      return llvm::createStringError(received);
    return std::move(received);
  }

  /// The outcome, once there is one.
  std::optional<llvm::Expected<std::string>> advance(bool readable, const ChildLimits &limits) {
    if (readable && !receive())
      return finish();
    llvm::Error exceeded = watch(limits);
    if (!exceeded)
      return std::nullopt;
    kill(process, SIGTERM);
    awaitEnd();
    return llvm::Expected<std::string>(std::move(exceeded));
  }
};

llvm::Expected<Child> start(size_t task, llvm::function_ref<std::string(size_t)> work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return llvm::createStringError("could not start (%s)", strerror(errno));
  const pid_t process = fork();
  const int forkError = errno;
  if (process == 0) {
    close(ends[0]);
    becomeChild(ends[1], [&] { return work(task); });
  }
  close(ends[1]);
  if (process > 0)
    return Child{.task = task, .process = process, .pipe = ends[0]};
  close(ends[0]);
  return llvm::createStringError("could not start (%s)", strerror(forkError));
}

class RunningChild : public BackgroundChild {
public:
  explicit RunningChild(Child child) : child(std::move(child)) {}
  ~RunningChild() override {
    if (hasEnded)
      return;
    kill(child.process, SIGTERM);
    child.awaitEnd();
  }

  int descriptor() const override { return child.pipe; }
  std::optional<llvm::Expected<std::string>> receive() override {
    hasEnded = !child.receive();
    return hasEnded ? std::optional(child.finish()) : std::nullopt;
  }

private:
  Child child;
  bool hasEnded = false;
};

std::vector<pollfd> waitForOutput(const std::vector<Child> &children) {
  std::vector<pollfd> pipes;
  pipes.reserve(children.size());
  for (const Child &child : children)
    pipes.push_back({.fd = child.pipe, .events = POLLIN});
  if (!pipes.empty())
    poll(pipes.data(), pipes.size(), WatchInterval.count());
  return pipes;
}

} // namespace

void runInChildren(size_t count, unsigned jobs, const ChildLimits &limits,
                   llvm::function_ref<std::string(size_t)> work,
                   llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done) {
  // If whoever started us ignores this signal, children leave no exit status.
  std::signal(SIGCHLD, SIG_DFL);
  llvm::outs().flush();
  std::fflush(nullptr);
  const DeferredSignals deferred;
  std::vector<Child> running;
  size_t next = 0;
  while ((next < count || !running.empty()) && !isInterrupted()) {
    for (; next < count && running.size() < std::max(jobs, 1U); ++next) {
      llvm::Expected<Child> child = start(next, work);
      if (child) {
        running.push_back(std::move(*child));
      } else if (running.empty()) {
        done(next, child.takeError());
      } else {
        // Out of processes or descriptors: carry on with as many as there are.
        llvm::consumeError(child.takeError());
        jobs = running.size();
        break;
      }
    }
    const std::vector<pollfd> pipes = waitForOutput(running);
    for (size_t index = running.size(); index-- > 0;) {
      if (auto outcome = running[index].advance(pipes[index].revents != 0, limits)) {
        done(running[index].task, std::move(*outcome));
        running.erase(running.begin() + index);
      }
    }
  }
  for (const Child &child : running)
    kill(child.process, SIGTERM);
  for (const Child &child : running) {
    child.awaitEnd();
    done(child.task, llvm::createStringError("was interrupted"));
  }
  for (; next < count; ++next)
    done(next, llvm::createStringError("was interrupted"));
}

llvm::Expected<std::unique_ptr<BackgroundChild>>
BackgroundChild::start(llvm::function_ref<std::string()> work) {
  std::signal(SIGCHLD, SIG_DFL);
  llvm::Expected<Child> child = dcu::start(0, [&](size_t) { return work(); });
  if (!child)
    return child.takeError();
  return std::make_unique<RunningChild>(std::move(*child));
}

llvm::Expected<std::string> runInChild(const ChildLimits &limits,
                                       llvm::function_ref<std::string()> work) {
  std::optional<llvm::Expected<std::string>> result;
  runInChildren(
      1, 1, limits, [&](size_t) { return work(); },
      [&](size_t, llvm::Expected<std::string> outcome) { result.emplace(std::move(outcome)); });
  return std::move(*result);
}

} // namespace dcu
