#include "tool/lint/Text.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

/// A list of counts that leaves out the zeros.
struct Tally {
  std::vector<std::string> parts;

  Tally &add(size_t count, llvm::StringRef one, llvm::StringRef many = {}) {
    if (count > 0)
      parts.push_back(counted(count, one, many));
    return *this;
  }
  Tally &addAs(size_t count, llvm::StringRef label) { return add(count, label, label); }

  std::string text(llvm::StringRef before, llvm::StringRef after = {}) const {
    return parts.empty() ? "" : (before + llvm::join(parts, ", ") + after).str();
  }
};

size_t countFiles(const LintResult &result, FileStatus status) {
  return llvm::count_if(result.files, [&](auto &file) { return file.report.status == status; });
}

std::string findingsPart(const LintResult &result) {
  const auto count = [&](Severity severity) {
    return llvm::count_if(result.findings,
                          [&](auto &reported) { return reported.finding.severity == severity; });
  };
  if (result.findings.empty())
    return "no findings";
  return Tally()
      .add(count(Severity::Error), "error")
      .add(count(Severity::Warning), "warning")
      .add(count(Severity::Note), "note")
      .text("");
}

size_t countKernels(const LintResult &result, Bounds bounds) {
  return llvm::count_if(result.kernels, [&](auto &kernel) { return kernel.bounds() == bounds; });
}

std::string boundsPart(const LintResult &result) {
  Tally tally;
  for (const Bounds bounds : AccessVerdicts)
    tally.addAs(countKernels(result, bounds), nameOf(bounds));
  return tally.addAs(countKernels(result, Bounds::CompiledOut), "compiled out").text("; bounds: ");
}

/// Never "no findings" of files that were not read.
std::string mainPart(const LintResult &result) {
  const size_t failed = countFiles(result, FileStatus::Failed);
  const size_t read = result.files.size() - failed;
  const size_t kernels = result.kernels.size();
  size_t launches = 0;
  size_t lost = 0;
  for (const LintedFile &file : result.files) {
    launches += file.report.launches;
    lost += file.report.lostLaunches;
  }
  const std::string line = read == 0 ? "no file analysed"
                                     : findingsPart(result) + " in " + counted(read, "file") +
                                           " (" + counted(kernels, "kernel") + ", " +
                                           counted(launches, "launch", "launches") + ")";
  return line +
         Tally()
             .add(countFiles(result, FileStatus::Partial), "partial file")
             .add(lost, "lost launch", "lost launches")
             .add(failed, "failed file")
             .add(result.excludedFiles, "excluded file")
             .text("; ") +
         boundsPart(result);
}

std::string verdictsPart(const LintResult &result) {
  Tally tally;
  for (const llvm::StringRef verdict : {"confirmed", "not-reproduced", "inconclusive"})
    tally.addAs(llvm::count_if(result.findings,
                               [&](const ReportedFinding &reported) {
                                 return reported.verification &&
                                        reported.verification->verdict == verdict;
                               }),
                verdict);
  Tally runs;
  for (const llvm::StringRef verdict : {"clean", "faulty", "inconclusive"})
    runs.addAs(
        llvm::count_if(result.runs, [&](auto &run) { return run.second.verdict == verdict; }),
        verdict);
  return tally.text("dcu-lint: verify: ", "\n") + runs.text("dcu-lint: kernels run: ", "\n");
}

std::string fixesPart(const LintResult &result, const Options &options) {
  size_t safe = 0;
  size_t unsafe = 0;
  for (const ReportedFinding &reported : result.findings)
    if (const std::vector<Fix> &fixes = reported.finding.fixes; !fixes.empty())
      ++(fixes.front().isSafe() ? safe : unsafe);
  const bool hasApplied = options.fix == FixMode::Apply;
  std::string text;
  if (safe > 0 && !hasApplied)
    text += "dcu-lint: --fix can mend " + counted(safe, "finding") + '\n';
  if (unsafe > 0 && !(hasApplied && options.unsafeFixes))
    text += "dcu-lint: --fix --unsafe-fixes can mend " + counted(unsafe, "finding") +
            (text.empty() ? "\n" : " more\n");
  return text;
}

} // namespace

void writeProblems(const LintResult &result, llvm::raw_ostream &out) {
  for (const std::string &warning : result.warnings)
    out << "dcu-lint: warning: " << printable(warning) << '\n';
  for (const LintedFile &file : result.files)
    if (file.report.status != FileStatus::Analyzed)
      out << (file.report.status == FileStatus::Failed ? "dcu-lint: error: "
                                                       : "dcu-lint: warning: ")
          << printable(file.name + ": " + problemOf(file.report)) << '\n';
}

void writeSummary(const LintResult &result, const Options &options, llvm::raw_ostream &out) {
  if (!options.newBaselineFile.empty())
    out << "dcu-lint: recorded " << counted(result.baselined, "finding") << " in "
        << printable(options.newBaselineFile) << '\n';
  out << "dcu-lint: " << mainPart(result) << '\n' << verdictsPart(result);
  out << Tally()
             .add(result.hiddenNotes, "note (see --strict)", "notes (see --strict)")
             .addAs(result.suppressed, "under NOLINT")
             .addAs(result.baselined, "in the baseline")
             .addAs(result.outsideDiff, "older than the change")
             .text("dcu-lint: not shown: ", "\n");
  if (!options.coverage && countKernels(result, Bounds::Undecided) > 0)
    out << "dcu-lint: --coverage says what is undecided, and why\n";
  out << fixesPart(result, options);
  for (const std::string &remark : result.remarks)
    out << "dcu-lint: " << printable(remark) << '\n';
}

} // namespace dcu
