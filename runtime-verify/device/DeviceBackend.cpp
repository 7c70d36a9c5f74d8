#include "runtime-verify/device/DeviceBackend.h"

#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/Results.h"
#include "support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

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
  DeviceBackend(Toolkit toolkit, std::vector<std::string> launcher, std::string bundle)
      : toolkit(toolkit), launcher(std::move(launcher)), bundle(std::move(bundle)) {}

  ~DeviceBackend() override { std::ignore = fs::remove_directories(bundle); }

  StringRef name() const override { return nameOf(toolkit); }

  llvm::Error open(const CompileOptions &compile) {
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
  llvm::Error runAlone(StringRef number) const {
    std::error_code error;
    llvm::raw_fd_ostream turn(bundle + "/turn", error, fs::OF_Append);
    if (error)
      return llvm::createStringError(bundle + ": " + error.message());
    // Some cluster file systems have no locks; a scheduler keeps the runs apart there.
    const auto lock = llvm::expectedToOptional(turn.lock());
    return runScript({"--only", number, "--step", "run"}, launcher);
  }

  /// The script's own failures are in the results.
  llvm::Error runScript(llvm::ArrayRef<StringRef> options,
                        llvm::ArrayRef<std::string> prefix) const {
    const std::string script = bundle + "/run.sh";
    std::vector<StringRef> words{"sh", script, "--backend", name()};
    llvm::append_range(words, options);
    words.emplace_back("--");
    llvm::append_range(words, prefix);
    const std::optional<StringRef> nowhere[] = {"", "", ""};
    std::string problem;
    if (llvm::sys::ExecuteAndWait("/bin/sh", words, std::nullopt, nowhere, LongestStepSeconds, 0,
                                  &problem) < 0)
      return llvm::createStringError("sh: " + problem);
    return llvm::Error::success();
  }

  const Toolkit toolkit;
  const std::vector<std::string> launcher;
  const std::string bundle;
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
  // A compute node shares the working folder, but has a /tmp of its own.
  const std::string prefix =
      launcher.empty() ? "dcu-lint-verify" : absolutePath(".dcu-lint-verify");
  llvm::SmallString<128> bundle;
  if (const std::error_code error = fs::createUniqueDirectory(prefix, bundle))
    return llvm::createStringError("no folder to work in can be made: " + error.message());
  auto backend = std::make_unique<DeviceBackend>(toolkit, std::move(launcher), bundle.str().str());
  if (llvm::Error error = backend->open(compile))
    return error;
  return backend;
}

} // namespace dcu
