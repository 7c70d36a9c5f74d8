#include "tool/verify/VerifyCommand.h"

#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/DeviceBackend.h"
#include "runtime-verify/experiment/Judge.h"
#include "runtime-verify/sim/SimBackend.h"
#include "support/Files.h"
#include "support/Json.h"
#include "tool/verify/Experiments.h"
#include "tool/verify/Manifest.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace dcu {

DCU_FIELDS(Verification, verdict, backend, device, reason, assumptions, evidence, drawing)

namespace {

using Lint = llvm::function_ref<llvm::Expected<LintResult>()>;

llvm::Error checkOptions(const VerifyOptions &options) {
  const bool imports = !options.importDirectory.empty();
  const bool emits = !options.emitDirectory.empty();
  if (imports && !options.values.empty())
    return llvm::createStringError("--set does not go with --import; give it to --emit");
  if ((imports || emits) && !options.launcher.empty())
    return llvm::createStringError(
        "--launcher does not go with a bundle; use 'sh run.sh -- LAUNCHER'");
  if (options.backend == "sim" && (imports || emits))
    return llvm::createStringError("a bundle is for a device, not for --backend=sim");
  if (options.backend == "sim" && !options.launcher.empty())
    return llvm::createStringError("--launcher is for a device; to simulate on a compute node, "
                                   "start dcu-lint itself there");
  return emits ? checkEmitDirectory(options.emitDirectory) : llvm::Error::success();
}

/// Splits at spaces outside quotes. No shell reads the words.
llvm::Expected<std::vector<std::string>> launcherWords(llvm::StringRef launcher) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> split;
  llvm::cl::TokenizeGNUCommandLine(launcher, saver, split);
  std::vector<std::string> words(split.begin(), split.end());
  if (words.empty())
    return words;
  const llvm::ErrorOr<std::string> program =
      words[0].empty() ? llvm::ErrorOr<std::string>("") : llvm::sys::findProgramByName(words[0]);
  if (!program || !llvm::sys::fs::can_execute(*program))
    return llvm::createStringError("--launcher: there is no program '" + words[0] + "'");
  words[0] = absolutePath(*program);
  return words;
}

/// Under `auto`, what kept a device from answering is added to `warnings`.
llvm::Expected<std::unique_ptr<Backend>> chooseBackend(const Options &options,
                                                       const std::vector<std::string> &launcher,
                                                       LintResult &result) {
  const std::string &wanted = options.verify.backend;
  const CompileOptions &compile =
      result.files.empty() ? options.compile : result.files.front().request.compile;
  std::vector<std::string> warnings;
  for (const Toolkit toolkit : {Toolkit::Hip, Toolkit::Cuda}) {
    const bool isNamed = wanted == nameOf(toolkit);
    const bool mayAnswer = !launcher.empty() || hasDriver(toolkit);
    if (!isNamed && (wanted != "auto" || !mayAnswer || result.findings.empty()))
      continue;
    llvm::Expected<std::unique_ptr<Backend>> backend =
        makeDeviceBackend(toolkit, compile, launcher);
    if (backend)
      return backend;
    warnings.push_back("the " + nameOf(toolkit).str() +
                       " back end is unavailable: " + toString(backend.takeError()));
    if (isNamed)
      return llvm::createStringError(warnings.back());
  }
  llvm::append_range(result.warnings, warnings);
  return makeSimBackend();
}

/// What a device back end has no probes for, `auto` leaves to the simulator.
bool needsSimulator(const Options &options, const Finding &finding) {
  const std::optional<Question> question = questionFor(finding.check);
  return options.verify.backend == "auto" && question && !deviceCanAnswer(*question);
}

llvm::Error runExperiments(const Options &options, Backend &chosen, LintResult &result) {
  const std::unique_ptr<Backend> simulator = makeSimBackend();
  const auto backendFor = [&](size_t finding) -> Backend & {
    return needsSimulator(options, result.findings[finding].finding) ? *simulator : chosen;
  };
  const RunLimits limits = runLimitsOf(options);
  const auto run = [&](size_t finding,
                       const PreparedExperiment &prepared) -> llvm::Expected<std::string> {
    llvm::Expected<Observation> observation = backendFor(finding).run(prepared, limits);
    if (!observation)
      return observation.takeError();
    return pack(toVerification(judge(prepared, *observation)));
  };
  // A device's steps have limits of their own, and may wait for each other and for a scheduler.
  const double seconds = chosen.name() == simulator->name()
                             ? options.limits.seconds + static_cast<double>(limits.time.count())
                             : std::numeric_limits<double>::infinity();
  llvm::Expected<std::vector<TaskAnswer>> answers =
      forEachExperiment(result, options, seconds, run);
  if (!answers)
    return answers.takeError();
  for (const auto [index, answer] : llvm::enumerate(*answers)) {
    Verification &verification = result.findings[index].verification.emplace();
    if (llvm::errorToBool(unpack<Verification>(answer.bytes).moveInto(verification)))
      verification = inconclusive("", answer.cause);
    verification.backend = backendFor(index).name();
  }
  return llvm::Error::success();
}

llvm::Expected<LintResult> importBundle(const Options &options, Lint lint) {
  llvm::Expected<ImportedBundle> bundle = ImportedBundle::open(options.verify.importDirectory);
  if (!bundle)
    return bundle.takeError();
  if (options.paths.empty())
    return bundle->findings();
  llvm::Expected<LintResult> result = lint();
  if (result)
    bundle->applyTo(*result);
  return result;
}

} // namespace

llvm::Expected<LintResult> runVerify(const Options &options, Lint lint) {
  if (llvm::Error error = checkOptions(options.verify))
    return error;
  for (const std::string &bundle : {options.verify.importDirectory, options.verify.emitDirectory})
    if (!bundle.empty() && realPath(options.outputFile) == realPath(manifestIn(bundle)))
      return llvm::createStringError("--output " + options.outputFile +
                                     " names the bundle's manifest");
  if (!options.verify.importDirectory.empty())
    return importBundle(options, lint);
  llvm::Expected<std::vector<std::string>> launcher = launcherWords(options.verify.launcher);
  if (!launcher)
    return launcher.takeError();
  llvm::Expected<LintResult> result = lint();
  if (!result)
    return result;
  if (!options.verify.emitDirectory.empty()) {
    if (llvm::Error error = emitBundle(options, *result))
      return error;
    return result;
  }
  llvm::Expected<std::unique_ptr<Backend>> backend = chooseBackend(options, *launcher, *result);
  if (!backend)
    return backend.takeError();
  if (llvm::Error error = runExperiments(options, **backend, *result))
    return error;
  return result;
}

} // namespace dcu
