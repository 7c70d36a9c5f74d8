#include "tool/verify/VerifyCommand.h"

#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/DeviceBackend.h"
#include "runtime-verify/experiment/Judge.h"
#include "runtime-verify/experiment/Npy.h"
#include "runtime-verify/sim/SimBackend.h"
#include "support/Files.h"
#include "tool/verify/KernelRuns.h"
#include "tool/verify/Manifest.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace dcu {

namespace {

using Lint = llvm::function_ref<llvm::Expected<LintResult>(Observe)>;

llvm::Error checkOptions(const VerifyOptions &options) {
  const bool imports = !options.importDirectory.empty();
  const bool emits = !options.emitDirectory.empty();
  if (imports && !options.values.empty())
    return llvm::createStringError("--set does not go with --import; give it to --emit");
  if (imports && !options.inputs.empty())
    return llvm::createStringError("--input does not go with --import; give it to --emit");
  for (const Experiment::Contents &input : llvm::make_second_range(options.inputs))
    if (input.kind == Experiment::Contents::Kind::File)
      if (llvm::Error error = readNpy(input.path).takeError())
        return llvm::createStringError("--input: " + toString(std::move(error)));
  if (!options.dumpDirectory.empty())
    if (llvm::sys::fs::create_directories(options.dumpDirectory) ||
        !llvm::sys::fs::is_directory(options.dumpDirectory))
      return llvm::createStringError("--dump " + options.dumpDirectory +
                                     ": no folder can be made there");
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

/// Runs findings and whole kernels on this machine.
class Verifier {
public:
  Verifier(const Options &options, std::vector<std::string> launcher)
      : options(options), launcher(std::move(launcher)) {}

  llvm::Expected<LintResult> run(Lint lint) {
    llvm::Expected<LintResult> result = lint([&](LintResult &raw) { return runKernels(raw); });
    if (!result)
      return result;
    if (llvm::Error error = runFindings(*result))
      return error;
    kernels.confirm(*result);
    if (llvm::Error error = runner.checkUse())
      return error;
    return result;
  }

private:
  llvm::Error openBackend(LintResult &result) {
    return chosen ? llvm::Error::success()
                  : chooseBackend(options, launcher, result).moveInto(chosen);
  }

  /// `auto` leaves to the simulator what it sees more of than a device.
  Backend &backendFor(const Job &job) const {
    const bool needsSimulator =
        job.question && (!deviceCanAnswer(*job.question) || job.question == Question::WaveSize ||
                         job.question == Question::AnyFault);
    return options.verify.backend == "auto" && needsSimulator ? *simulator : *chosen;
  }

  std::vector<RunVerdict>
  runEach(llvm::ArrayRef<Job> jobs, const LintResult &result,
          llvm::function_ref<llvm::Expected<RunVerdict>(size_t, const PreparedExperiment &,
                                                        const Observation &)>
              judgeOne) {
    const auto task = [&](size_t job, PreparedExperiment &prepared) -> llvm::Expected<std::string> {
      Backend &backend = backendFor(jobs[job]);
      if (backend.name() != simulator->name())
        if (llvm::Error error = readyForDevice(prepared, limits))
          return error;
      llvm::Expected<Observation> observation = backend.run(prepared, limits);
      if (!observation)
        return observation.takeError();
      llvm::Expected<RunVerdict> verdict = judgeOne(job, prepared, *observation);
      if (!verdict)
        return verdict.takeError();
      return packVerdict(*verdict);
    };
    // A device's steps have limits of their own, and may wait for each other and for a scheduler.
    const double seconds = !chosen || chosen->name() == simulator->name()
                               ? options.limits.seconds + static_cast<double>(limits.time.count())
                               : std::numeric_limits<double>::infinity();
    std::vector<RunVerdict> verdicts;
    for (const auto [job, answer] : llvm::zip(jobs, runner.run(jobs, result, seconds, task))) {
      verdicts.push_back(unpackVerdict(answer.bytes, answer.cause));
      verdicts.back().run.backend = backendFor(job).name();
    }
    return verdicts;
  }

  llvm::Error runKernels(LintResult &result) {
    if (llvm::Error error = kernels.plan(options, result))
      return error;
    if (options.verify.backend != "auto")
      if (llvm::Error error = openBackend(result))
        return error;
    std::vector<KernelRuns::Run> runs;
    const auto judgeOne = [&](size_t job, const PreparedExperiment &prepared,
                              const Observation &seen) -> llvm::Expected<RunVerdict> {
      if (llvm::Error error =
              dumpBuffers(options.verify.dumpDirectory, runs[job].plan, prepared, seen))
        return error;
      return judgeRun(runs[job].plan, prepared, seen);
    };
    for (runs = kernels.takeNext(options.verify); !runs.empty();
         runs = kernels.takeNext(options.verify)) {
      const std::vector<RunVerdict> verdicts = runEach(KernelRuns::jobsOf(runs), result, judgeOne);
      for (const auto [run, verdict] : llvm::zip(runs, verdicts))
        kernels.record(run.plan, verdict, result);
    }
    return llvm::Error::success();
  }

  llvm::Error runFindings(LintResult &result) {
    if (llvm::Error error = openBackend(result))
      return error;
    const auto judgeOne = [](size_t, const PreparedExperiment &prepared, const Observation &seen) {
      return RunVerdict{toVerification(judge(prepared, seen))};
    };
    for (const auto [job, verdict] :
         llvm::enumerate(runEach(jobsForFindings(result), result, judgeOne)))
      result.findings[job].verification = verdict.run;
    return llvm::Error::success();
  }

  const Options &options;
  const std::vector<std::string> launcher;
  const RunLimits limits = runLimitsOf(options);
  const std::unique_ptr<Backend> simulator = makeSimBackend();
  std::unique_ptr<Backend> chosen;
  JobRunner runner{options};
  KernelRuns kernels;
};

llvm::Expected<LintResult> importBundle(const Options &options, Lint lint) {
  llvm::Expected<ImportedBundle> bundle = ImportedBundle::open(options.verify.importDirectory);
  if (!bundle)
    return bundle.takeError();
  if (options.paths.empty())
    return bundle->findings();
  KernelRuns kernels;
  llvm::Expected<LintResult> result =
      lint([&](LintResult &raw) { return bundle->recordRuns(options, kernels, raw); });
  if (result) {
    bundle->applyTo(*result);
    kernels.confirm(*result);
  }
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
  if (options.verify.emitDirectory.empty())
    return Verifier(options, *launcher).run(lint);
  llvm::Expected<LintResult> result = lint({});
  if (result)
    if (llvm::Error error = emitBundle(options, *result))
      return error;
  return result;
}

} // namespace dcu
