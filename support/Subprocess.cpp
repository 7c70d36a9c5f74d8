#include "support/Subprocess.h"

#include "support/Files.h"
#include "support/Signals.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// A keeper process stands between us and the program. It outlives us if we are killed, and adopts
// the program's orphans. A process group would not do: `timeout` and `srun` make their own, and a
// launcher may need the terminal.

namespace dcu {
namespace {

using Clock = std::chrono::steady_clock;
using Stream = std::unique_ptr<FILE, int (*)(FILE *)>;
using Streams = std::array<Stream, 3>;

constexpr std::chrono::milliseconds LongestNap{50};
/// For a launcher to cancel its job.
constexpr std::chrono::seconds GracePeriod{3};
constexpr int CannotStart = 127;

llvm::SetVector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> children;
  for (const FolderEntry &entry :
       llvm::expectedToOptional(listFolder("/proc")).value_or(std::vector<FolderEntry>())) {
    pid_t process = 0;
    pid_t parent = 0;
    std::string line;
    // "12 (name) S 7 ...", where 7 is the parent.
    if (!llvm::sys::path::filename(entry.path).getAsInteger(10, process) &&
        std::getline(std::ifstream(entry.path + "/stat"), line) &&
        !llvm::StringRef(line).rsplit(')').second.substr(3).split(' ').first.getAsInteger(10,
                                                                                          parent))
      children.emplace(parent, process);
  }
  llvm::SetVector<pid_t> found;
  found.insert(getpid());
  for (size_t next = 0; next < found.size(); ++next)
    found.insert_range(
        llvm::make_second_range(llvm::make_range(children.equal_range(found[next]))));
  found.remove(getpid());
  return found;
}

/// Reaps those that have ended.
bool hasChildren() {
  pid_t ended = 0;
  while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
  }
  return ended == 0;
}

void stopDescendants() {
  const Clock::time_point start = Clock::now();
  for (const pid_t process : descendants())
    kill(process, SIGTERM);
  while (hasChildren() && Clock::now() < start + 2 * GracePeriod) {
    std::this_thread::sleep_for(LongestNap);
    if (Clock::now() > start + GracePeriod)
      for (const pid_t process : descendants())
        kill(process, SIGKILL);
  }
}

/// The wait status of `child`; nothing if the time is up or a signal came first.
std::optional<int> waitFor(pid_t child, double seconds) {
  const Clock::time_point start = Clock::now();
  for (;;) {
    int status = 0;
    const bool ended = waitpid(child, &status, WNOHANG) != 0;
    const Clock::duration waited = Clock::now() - start;
    if (isInterrupted() || std::chrono::duration<double>(waited).count() > seconds)
      return std::nullopt;
    if (ended)
      return status;
    std::this_thread::sleep_for(std::min<Clock::duration>(waited / 8, LongestNap));
  }
}

[[noreturn]] void becomeProgram(const std::string &program, const Subprocess &command,
                                const Streams &streams) {
  stopDeferringSignals();
  for (const auto &[number, stream] : llvm::enumerate(streams))
    dup2(fileno(stream.get()), static_cast<int>(number));
  std::vector<char *> words;
  words.reserve(command.words.size() + 1);
  for (const std::string &word : command.words)
    words.push_back(const_cast<char *>(word.c_str()));
  words.push_back(nullptr);
  if (command.folder.empty() || chdir(command.folder.c_str()) == 0)
    execv(program.c_str(), words.data());
  std::perror(program.c_str());
  _exit(CannotStart);
}

[[noreturn]] void becomeKeeper(pid_t parent, const std::string &program, const Subprocess &command,
                               const Streams &streams) {
  std::signal(SIGTERM, SIG_DFL);
  const DeferredSignals deferred;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const pid_t child = getppid() == parent ? fork() : -1;
  if (child == 0)
    becomeProgram(program, command, streams);
  if (child < 0)
    _exit(CannotStart);
  const std::optional<int> status = waitFor(child, std::numeric_limits<double>::infinity());
  if (!status)
    stopDescendants();
  _exit(status && WIFEXITED(*status) ? WEXITSTATUS(*status) : EXIT_FAILURE);
}

std::string contentOf(const Stream &stream) {
  std::fseek(stream.get(), 0, SEEK_END);
  std::string bytes(std::max(std::ftell(stream.get()), 0L), '\0');
  std::fseek(stream.get(), 0, SEEK_SET);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
  return bytes;
}

} // namespace

llvm::Expected<SubprocessResult> runSubprocess(const Subprocess &command) {
  const std::string &name = command.words.front();
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name);
  if (!found)
    return llvm::createStringError(name + " is not on the PATH");
  const DeferredSignals deferred;
  const auto nameless = [] { return Stream(std::tmpfile(), std::fclose); };
  const Streams streams = {nameless(), nameless(), nameless()};
  if (llvm::is_contained(streams, nullptr) ||
      std::fwrite(command.input.data(), 1, command.input.size(), streams[0].get()) !=
          command.input.size() ||
      std::fseek(streams[0].get(), 0, SEEK_SET) != 0)
    return llvm::createStringError("cannot make a temporary file: %s", std::strerror(errno));

  std::signal(SIGCHLD, SIG_DFL);
  const pid_t self = getpid();
  const pid_t keeper = fork();
  if (keeper == 0)
    becomeKeeper(self, absolutePath(*found), command, streams);
  if (keeper < 0)
    return llvm::createStringError("cannot start %s: %s", name.c_str(), std::strerror(errno));
  if (const std::optional<int> status = waitFor(keeper, command.seconds))
    return SubprocessResult{WIFEXITED(*status) ? WEXITSTATUS(*status) : EXIT_FAILURE,
                            contentOf(streams[1]), contentOf(streams[2])};
  if (waitpid(keeper, nullptr, WNOHANG) == 0) {
    kill(keeper, SIGTERM);
    llvm::sys::RetryAfterSignal(-1, waitpid, keeper, nullptr, 0);
  }
  return llvm::createStringError(name + (isInterrupted() ? " was interrupted" : " took too long"));
}

} // namespace dcu
