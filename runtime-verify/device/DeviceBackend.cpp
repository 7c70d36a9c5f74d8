#include "runtime-verify/device/DeviceBackend.h"

#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/Results.h"
#include "support/Files.h"
#include "support/Signals.h"
#include "support/Subprocess.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

/// run.sh limits the compiler and the harness limits the kernel. This is for a driver that hangs
/// or a scheduler's queue that does not move.
constexpr unsigned LongestStepSeconds = 3600;
constexpr const char *DeviceCheck = "0";

class DeviceBackend final : public Backend {
public:
  DeviceBackend(Toolkit toolkit, std::vector<std::string> launcher)
      : toolkit(toolkit), launcher(std::move(launcher)) {}

  ~DeviceBackend() override {
    if (!bundle.empty())
      std::ignore = fs::remove_directories(bundle);
  }

  StringRef name() const override { return nameOf(toolkit); }

  llvm::Error open(const CompileOptions &compile) {
    // A compute node shares the working folder, but has a /tmp of its own.
    const std::string prefix =
        launcher.empty() ? "dcu-lint-verify" : absolutePath(".dcu-lint-verify");
    llvm::SmallString<128> created;
    if (const std::error_code error = fs::createUniqueDirectory(prefix, created))
      return llvm::createStringError("no folder to work in can be made: " + error.message());
    bundle = created.str();
    const std::string folder = bundle + "/" + DeviceCheck;
    if (llvm::Error error = writeHarness(bundle))
      return error;
    if (llvm::Error error = writeDeviceCheck(folder, compile))
      return error;
    if (llvm::Error error = runScript({"--only", DeviceCheck}, launcher))
      return error;
    const auto detected = llvm::expectedToOptional(readFile(folder + "/architecture"));
    architecture = StringRef(detected.value_or("")).trim();
    return Results(folder).check();
  }

  llvm::Expected<Observation> run(const PreparedExperiment &prepared,
                                  const RunLimits &limits) override {
    const std::string number =
        std::to_string(llvm::sys::Process::getProcessId()) + "-" + std::to_string(++runs);
    const std::string folder = bundle + "/" + number;
    const llvm::scope_exit cleanUp([&] { std::ignore = fs::remove_directories(folder); });
    if (llvm::Error error = writeExperiment(folder, prepared, limits))
      return error;
    if (llvm::Error error =
            runScript({"--only", number, "--step", "build", "--arch", architecture}, {}))
      return error;
    if (llvm::Error error = runAlone(number))
      return error;
    return Results(folder).observation(prepared);
  }

private:
  /// Two kernels on the device at once would spoil each other's times.
  llvm::Error runAlone(const std::string &number) const {
    std::error_code error;
    llvm::raw_fd_ostream turn(bundle + "/turn", error, fs::OF_Append);
    if (error)
      return llvm::createStringError(bundle + ": " + error.message());
    // Some cluster file systems have no locks; a scheduler keeps the runs apart there.
    const auto lock = llvm::expectedToOptional(turn.lock());
    return runScript({"--only", number, "--step", "run"}, launcher);
  }

  /// The script's own failures are in the results.
  llvm::Error runScript(llvm::ArrayRef<std::string> options,
                        llvm::ArrayRef<std::string> prefix) const {
    Subprocess command{.words = {"/bin/sh", bundle + "/run.sh", "--backend", name().str()},
                       .seconds = LongestStepSeconds};
    llvm::append_range(command.words, options);
    command.words.emplace_back("--");
    llvm::append_range(command.words, prefix);
    return runSubprocess(command).takeError();
  }

  /// A signal waits until the bundle is removed.
  const DeferredSignals deferred;
  const Toolkit toolkit;
  const std::vector<std::string> launcher;
  std::string bundle;
  std::string architecture;
  unsigned runs = 0;
};

} // namespace

bool hasDriver(Toolkit toolkit) {
  // Under WSL, both vendors' drivers go through /dev/dxg.
  return fs::exists(toolkit == Toolkit::Hip ? "/dev/kfd" : "/dev/nvidiactl") ||
         (toolkit == Toolkit::Hip && fs::exists("/dev/mkfd")) || fs::exists("/dev/dxg");
}

llvm::Expected<std::unique_ptr<Backend>> makeDeviceBackend(Toolkit toolkit,
                                                           const CompileOptions &compile,
                                                           std::vector<std::string> launcher) {
  auto backend = std::make_unique<DeviceBackend>(toolkit, std::move(launcher));
  if (llvm::Error error = backend->open(compile))
    return error;
  return backend;
}

} // namespace dcu
