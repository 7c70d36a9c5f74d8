#include "tool/server/Analysis.h"

#include "support/Files.h"
#include "tool/fix/OtherUsers.h"
#include "tool/fix/Review.h"
#include "tool/lint/Lint.h"
#include "tool/lint/SourceTree.h"
#include "tool/lint/Text.h"
#include "tool/report/Language.h"
#include "tool/report/Report.h"
#include "tool/server/Wire.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

enum ProtocolSeverity { Error = 1, Warning = 2, Information = 3 };

Json diagnosticAtTop(const std::string &message) {
  const Json start = {{"line", 0}, {"character", 0}};
  return {{"range", {{"start", start}, {"end", start}}},
          {"severity", Warning},
          {"source", "dcu-lint"},
          {"message", message}};
}

class Converter {
public:
  Converter(const Report &report, const std::string &path) : report(report), path(path) {}

  Analysis convert(bool hasTriedFixes) && {
    for (const LintedFile &file : report.result.files) {
      llvm::transform(file.report.filesRead, std::back_inserter(analysis.filesRead), realPath);
      llvm::transform(file.report.filesAbsent, std::back_inserter(analysis.filesRead), realPath);
      if (file.report.status != FileStatus::Analyzed)
        analysis.diagnostics.push_back(diagnosticAtTop(report.say(problemOf(file.report))));
      for (const LaunchedBlock &block : file.report.blocks)
        addHover(block.launch, report.say(textOf(block)));
    }
    for (const ReportedFinding &reported : report.result.findings)
      addFinding(reported, hasTriedFixes);
    for (const KernelVerdict &kernel : report.result.kernels)
      addVerdicts(kernel);
    return std::move(analysis);
  }

private:
  /// The protocol counts from 0, and in UTF-16 code units.
  Json positionOf(const Place &place, unsigned line, unsigned column) const {
    llvm::SmallVector<llvm::UTF16, 128> units;
    llvm::convertUTF8ToUTF16String(report.textBefore(place, line, column), units);
    return {{"line", std::max(line, 1U) - 1}, {"character", units.size()}};
  }
  Json rangeOf(const Place &given) const {
    const Place place = withEnd(given);
    return {{"start", positionOf(place, place.line, place.column)},
            {"end", positionOf(place, place.endLine, place.endColumn)}};
  }

  void addHover(const Place &place, const std::string &text) {
    if (place.file == path)
      analysis.hovers.push_back(
          {{"range", rangeOf(place)}, {"contents", {{"kind", "plaintext"}, {"value", text}}}});
  }

  static std::string textOf(const LaunchedBlock &block) {
    if (block.threads <= 0)
      return "the block's size is chosen at run time";
    const int64_t waves = llvm::divideCeilSigned(block.threads, int64_t{block.wavefront});
    return formatv("a block of {0} takes {1} of {2} lanes, and uses {3}% of them",
                   counted(block.threads, "thread"), counted(waves, "wave"), block.wavefront,
                   100 * block.threads / (waves * block.wavefront));
  }

  void addVerdicts(const KernelVerdict &kernel) {
    std::string needs;
    for (const std::string &requirement : kernel.requirements)
      needs += "\n" + report.say("requires") + ": " + requirement;
    const auto verdict = [&](Bounds bounds) {
      return report.say("bounds") + ": " + report.say(nameOf(bounds));
    };
    addHover(kernel.place, verdict(kernel.bounds()) + needs);
    for (const AccessVerdict &access : kernel.accesses)
      addHover(access.place, verdict(access.bounds) + (access.bounds == Bounds::Conditional ? needs
                                                       : access.bounds == Bounds::Undecided
                                                           ? "\n" + access.gap.message
                                                           : ""));
  }

  std::string labelled(llvm::StringRef label, const std::string &text) const {
    return text.empty() ? "" : "\n" + report.say(label) + ": " + text;
  }

  void addFinding(const ReportedFinding &reported, bool hasTriedFixes) {
    const Finding &finding = reported.finding;
    std::vector<Note> places{{finding.place, finding.message}};
    llvm::append_range(places, finding.notes);
    // A fault in a header is shown where this file leads to it.
    const auto shown =
        llvm::find_if(places, [&](const Note &note) { return note.place.file == path; });
    if (shown == places.end())
      return;
    constexpr ProtocolSeverity Severities[] = {Information, Warning, Error};
    Json diagnostic = {{"range", rangeOf(shown->place)},
                       {"severity", Severities[static_cast<size_t>(finding.severity)]},
                       {"source", "dcu-lint"},
                       {"code", finding.check},
                       {"data", reported.fingerprint},
                       {"message", finding.message + labelled("why", finding.explanation) +
                                       labelled("help", finding.advice)},
                       {"relatedInformation", Json::array()}};
    for (const Note &note : places)
      if (&note != &*shown && note.place.valid())
        diagnostic["relatedInformation"].push_back(
            {{"location", {{"uri", uriOf(note.place.file)}, {"range", rangeOf(note.place)}}},
             {"message", note.message}});
    analysis.diagnostics.push_back(diagnostic);
    if (!finding.fixes.empty() && finding.fixes.front().isSafe()) {
      if (hasTriedFixes)
        addAction(finding.fixes.front(), diagnostic)["isPreferred"] = true;
      else
        analysis.withUntriedFixes.push_back(diagnostic);
    }
    if (const std::optional<Fix> comment = nolintFor(finding))
      addAction(*comment, diagnostic);
  }

  /// A line of its own cannot go into a macro's definition, nor after another such comment.
  std::optional<Fix> nolintFor(const Finding &finding) const {
    const Place &place = finding.place.file == path ? finding.place : finding.launch;
    const Source &source = report.source(place);
    const llvm::StringRef before = place.line > 1 ? source.line(place.line - 1).rtrim() : "";
    if (place.file != path || before.ends_with("\\"))
      return std::nullopt;
    const std::string title = report.say("silence " + finding.check + " here");
    if (const size_t list = before.find("NOLINTNEXTLINE("); list != llvm::StringRef::npos) {
      const auto column = static_cast<unsigned>(before.find('(', list) + 2);
      return Fix{title,
                 {{{path, place.line - 1, column, place.line - 1, column}, finding.check + ", "}}};
    }
    const llvm::StringRef indentation = source.line(place.line).take_while(llvm::isSpace);
    return Fix{title,
               {{{path, place.line, 1, place.line, 1},
                 indentation.str() + "// NOLINTNEXTLINE(" + finding.check + ")\n"}}};
  }

  Json &addAction(const Fix &fix, const Json &diagnostic) {
    Json changes = Json::object();
    for (const Edit &edit : fix.edits)
      changes[uriOf(edit.place.file)].push_back(
          {{"range", rangeOf(edit.place)}, {"newText", edit.text}});
    return analysis.actions.emplace_back(Json{{"title", fix.message},
                                              {"kind", "quickfix"},
                                              {"diagnostics", Json::array({diagnostic})},
                                              {"edit", {{"changes", changes}}}});
  }

  const Report &report;
  const std::string &path;
  Analysis analysis;
};

/// Each alone, since the user picks one. A fix that fails is taken off its finding.
llvm::Error tryFixes(LintResult &result, const Options &options, const Analyzer &analyzer) {
  doubtSharedFixes(result, options);
  llvm::Expected<SettingsFinder> settings = SettingsFinder::create(options);
  if (!settings)
    return settings.takeError();
  for (ReportedFinding &reported : result.findings) {
    if (reported.finding.fixes.empty() || !reported.finding.fixes.front().isSafe())
      continue;
    LintResult alone{.files = result.files, .findings = {reported}};
    llvm::Expected<Review> review =
        reviewFixes(alone, FixPlan(*settings, std::chrono::system_clock::now()), options, analyzer);
    if (!review)
      return review.takeError();
    if (review->mended == 0)
      reported.finding.fixes.clear();
  }
  return llvm::Error::success();
}

} // namespace

Analysis analyzeForEditor(const std::string &path, Options options, const Analyzer &analyzer,
                          bool triesFixes) {
  // An editor also sends the C++ files that have nothing to do with a GPU.
  if (!SourceTree({path}).isGpuCode(path))
    return {};
  options.paths = {path};
  llvm::Expected<LintResult> result = lint(options, analyzer, nullptr);
  if (!result)
    return failedAnalysis(toString(result.takeError()));
  // The kernel's launch may well be in a file that is not open.
  std::erase_if(result->findings,
                [](const ReportedFinding &one) { return !one.finding.unlessLaunched.empty(); });
  if (llvm::Error error =
          triesFixes ? tryFixes(*result, options, analyzer) : llvm::Error::success())
    return failedAnalysis(toString(std::move(error)));
  const LintResult translated = translate(std::move(*result), options.language);
  const Report report(translated, options);
  return Converter(report, path).convert(triesFixes);
}

Analysis failedAnalysis(const std::string &why) {
  return {.diagnostics = Json::array({diagnosticAtTop(why)})};
}

} // namespace dcu
