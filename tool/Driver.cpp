#include "tool/Driver.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "support/Files.h"
#include "tool/Information.h"
#include "tool/Init.h"
#include "tool/fix/OtherUsers.h"
#include "tool/fix/Review.h"
#include "tool/lint/Git.h"
#include "tool/lint/Lint.h"
#include "tool/lint/Paths.h"
#include "tool/lint/Text.h"
#include "tool/options/CommandLine.h"
#include "tool/report/Language.h"
#include "tool/report/Port.h"
#include "tool/report/Report.h"
#include "tool/server/Server.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace dcu {
namespace {

enum ExitStatus { Clean = 0, Findings = 1, Trouble = 2 };

/// A fix can uncover, or collide with, another. Real code settles in two or three passes.
constexpr unsigned MostFixPasses = 10;

bool isTerminal(const llvm::raw_ostream &stream) {
  return stream.is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb";
}

/// Finds a mistake before the analysis, and keeps `--output a.hip b.hip` from losing `a.hip`.
llvm::Error checkOutputFile(const std::string &path) {
  namespace fs = llvm::sys::fs;
  if (path.empty() || path == "-")
    return llvm::Error::success();
  if (isCodePath(path) || isCodePath(realPath(path)))
    return llvm::createStringError("--output " + path + " names a source file");
  if (fs::is_directory(path))
    return llvm::createStringError("--output " + path + " names a folder");
  if (!fs::is_directory(llvm::sys::path::parent_path(absolutePath(path))))
    return llvm::createStringError("--output " + path + " is in a folder that does not exist");
  return llvm::Error::success();
}

ExitStatus exitStatusOf(const LintResult &result, const Options &options) {
  const FileStatus worstAllowed =
      options.failOnPartial ? FileStatus::Analyzed : FileStatus::Partial;
  if (llvm::any_of(result.files, [&](auto &file) { return file.report.status > worstAllowed; }))
    return Trouble;
  const bool fails = options.failOn && llvm::any_of(result.findings, [&](auto &reported) {
                       return reported.finding.severity >= *options.failOn;
                     });
  const bool lacksProof = options.failOnUndecided && llvm::any_of(result.kernels, [](auto &kernel) {
                            return kernel.count(Bounds::Undecided) > 0;
                          });
  return fails || lacksProof ? Findings : Clean;
}

/// One lint, fix or verify command.
class Run {
public:
  Run(const Options &options, const Services &services, llvm::raw_ostream &out,
      llvm::raw_ostream &errors)
      : options(options), services(services), out(out), errors(errors) {}

  llvm::Expected<ExitStatus> execute() {
    if (llvm::Error error = checkOutputFile(options.outputFile))
      return error;
    llvm::Expected<LintResult> result =
        options.command == Command::Verify
            ? services.verify(options, [&](Observe observe) { return lintOnce(observe); })
        : options.fix == FixMode::Off ? lintOnce()
                                      : lintAndFix();
    if (!result)
      return result.takeError();
    if (llvm::Error error = deliver(options.fix == FixMode::Preview ? patch : render(*result)))
      return error;
    // A format that a program reads, or a patch, has no room for it.
    if (options.coverage && (options.format != Format::Text || options.fix == FixMode::Preview))
      writeCoverage(Report(translate(*result, options.language), options), errors);
    if (options.statistics && options.format != Format::Text)
      writeStatistics(Report(*result, options), errors);
    errors << translateLines(closingLines(*result), options.language);
    return refusals.empty() ? exitStatusOf(*result, options) : Trouble;
  }

private:
  std::string closingLines(const LintResult &result) const {
    std::string text;
    llvm::raw_string_ostream lines(text);
    writeProblems(result, lines);
    for (const std::string &failure : failures)
      lines << "dcu-lint: warning: " << printable(failure) << '\n';
    for (const std::string &refusal : refusals)
      lines << "dcu-lint: error: " << printable(refusal) << '\n';
    if (!options.quiet && options.fix == FixMode::Apply)
      lines << "dcu-lint: fixed " << counted(mended, "finding") << '\n';
    if (!options.quiet)
      writeSummary(result, options, lines);
    return text;
  }

  llvm::Expected<LintResult> lintOnce(Observe observe = {}) {
    llvm::Expected<LintResult> result =
        lint(options, services.analyzer, isTerminal(errors) && !options.quiet ? &errors : nullptr,
             observe);
    if (result && options.command == Command::Port)
      keepPortWork(*result);
    if (result)
      doubtSharedFixes(*result, options);
    return result;
  }

  /// Fixes and lints again until nothing more can be fixed, so that a second `--fix` is idle.
  llvm::Expected<LintResult> lintAndFix() {
    llvm::Expected<SettingsFinder> settings = SettingsFinder::create(options);
    if (!settings)
      return settings.takeError();
    for (unsigned pass = 0;; ++pass) {
      const llvm::sys::TimePoint<> start = std::chrono::system_clock::now();
      llvm::Expected<LintResult> result = lintOnce();
      if (!result)
        return result;
      llvm::Expected<Review> review =
          reviewFixes(*result, FixPlan(*settings, start), options, services.analyzer);
      if (!review)
        return review.takeError();
      refusals = review->plan.refusals();
      failures = review->failures;
      if (options.fix == FixMode::Preview)
        patch = review->plan.diff();
      if (options.fix == FixMode::Preview || review->mended == 0 || pass == MostFixPasses)
        return result;
      if (llvm::Error error = review->plan.apply())
        return error;
      mended += review->mended;
    }
  }

  bool writesToFile() const { return !options.outputFile.empty() && options.outputFile != "-"; }

  bool usesColor() const {
    if (options.color != ColorMode::Auto)
      return options.color == ColorMode::Always;
    return !writesToFile() && isTerminal(out) &&
           llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  }

  std::string render(const LintResult &result) const {
    constexpr void (*Writers[])(const Report &, llvm::raw_ostream &) = {
        writeText, writeJson, writeSarif, writeGithub, writeGitlab, writeHtml};
    const bool isText = options.format == Format::Text;
    const auto write = isText && options.statistics ? writeStatistics
                       : isText && options.command == Command::Port
                           ? writePort
                           : Writers[static_cast<size_t>(options.format)];
    std::optional<LintResult> translated;
    if (options.language != Language::English && options.format != Format::Html)
      translated = translate(result, options.language);
    const Report report(translated ? *translated : result, options);
    std::string text;
    llvm::raw_string_ostream stream(text);
    stream.enable_colors(usesColor());
    write(report, stream);
    if (options.coverage && isText)
      writeCoverage(report, stream << (text.empty() ? "" : "\n"));
    return text;
  }

  llvm::Error deliver(llvm::StringRef text) {
    if (writesToFile())
      return replaceFile(options.outputFile, text);
    (out << text).flush();
    return llvm::Error::success();
  }

  const Options &options;
  const Services &services;
  llvm::raw_ostream &out;
  llvm::raw_ostream &errors;
  std::string patch;
  std::vector<std::string> refusals;
  std::vector<std::string> failures;
  size_t mended = 0;
};

/// Runs with the files as they are staged. With no paths given, those that a commit would change.
llvm::Expected<ExitStatus> runStaged(Options options, const Services &services,
                                     llvm::raw_ostream &out, llvm::raw_ostream &errors) {
  llvm::Expected<Git> git = Git::around(options.paths.empty() ? "." : options.paths.front());
  llvm::Expected<TreeState> index = git ? git->index() : git.takeError();
  llvm::Expected<std::vector<std::string>> paths = index ? git->stagedPaths() : index.takeError();
  if (!paths)
    return llvm::createStringError("--staged: " + toString(paths.takeError()));
  const Overlay overlay(std::move(index->files));
  if (options.paths.empty())
    for (const std::string &path : *paths)
      if (kindOf(path) == FileKind::Regular)
        options.paths.push_back(shortPath(path));
  return Run(options, services, out, errors).execute();
}

llvm::Expected<ExitStatus> dispatch(llvm::ArrayRef<const char *> arguments,
                                    const Services &services, llvm::raw_ostream &out,
                                    llvm::raw_ostream &errors) {
  llvm::Expected<Options> options = parseCommandLine(arguments);
  if (!options)
    return options.takeError();
  if (options->command == Command::Server)
    return serve(*options, services.analyzer) ? Clean : Findings;
  if (options->command == Command::Init) {
    if (llvm::Error error = writeStartingFiles(*options, services.analyzer, errors))
      return error;
    return Clean;
  }
  if (options->command == Command::Port)
    *options = optionsForPort(std::move(*options));
  if (llvm::is_contained({Command::Lint, Command::Verify, Command::Port}, options->command))
    return options->staged ? runStaged(*options, services, out, errors)
                           : Run(*options, services, out, errors).execute();
  if (llvm::Error error = printInformation(*options, out))
    return error;
  return Clean;
}

} // namespace

int runTool(llvm::ArrayRef<const char *> arguments, const Services &services,
            llvm::raw_ostream &out, llvm::raw_ostream &errors) {
  llvm::Expected<ExitStatus> status = dispatch(arguments, services, out, errors);
  if (status)
    return *status;
  errors << "dcu-lint: error: " << printable(toString(status.takeError())) << '\n';
  return Trouble;
}

} // namespace dcu
