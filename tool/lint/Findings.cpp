#include "tool/lint/Findings.h"

#include "tool/lint/Identity.h"
#include "tool/lint/Nolint.h"
#include "tool/lint/Paths.h"

#include "llvm/ADT/StringSet.h"

#include <set>

namespace dcu {
namespace {

using Spot = std::tuple<std::string, unsigned, unsigned, llvm::StringRef>;

/// Findings at one spot are one. Spots sort in the order of the report.
Spot spotOf(const Finding &finding) {
  return {finding.place.file, finding.place.line, finding.place.column, checkFamily(finding.check)};
}

auto weightOf(const Finding &finding) {
  return std::tuple(finding.severity, finding.confidence, finding.launch.valid());
}

class Collector {
public:
  Collector(LintResult &result, const Inputs &inputs, bool subset, SettingsFinder &finder,
            Sources &sources)
      : result(result), subset(subset), finder(finder), sources(sources) {
    for (const LintedFile &file : result.files)
      launched.insert_range(file.report.launchedKernels);
    for (const Input &input : inputs.files)
      inputsByPath[input.path] = &input;
  }

  llvm::Error collect() {
    for (size_t file = 0; file < result.files.size(); ++file)
      for (const Finding &finding : result.files[file].report.findings)
        if (llvm::Error error = consider(finding, file))
          return error;
    for (auto &[spot, candidate] : kept) {
      suppressed.erase(spot);
      if (candidate.shown)
        result.findings.push_back(std::move(candidate.reported));
      else
        ++result.hiddenNotes;
    }
    result.suppressed = suppressed.size();
    return llvm::Error::success();
  }

private:
  struct Candidate {
    ReportedFinding reported;
    bool shown = false;
  };

  llvm::Error consider(const Finding &finding, size_t file) {
    const Input &input = *inputsByPath.at(result.files[file].request.path);
    if (restsOnNoLaunch(finding) || (input.origin == Input::Origin::Context && !isAsked(finding)))
      return llvm::Error::success();
    // A header follows the configuration above it, or else that of the file that includes it.
    llvm::Expected<Settings> own = finder.forFile(finding.place.file);
    if (!own)
      return own.takeError();
    const Settings &settings = own->configured ? *own : input.settings;
    if (own->excluded || !llvm::is_contained(settings.checks, finding.check))
      return llvm::Error::success();
    if (isSuppressed(finding, finding.place) || isSuppressed(finding, finding.launch))
      suppressed.insert(spotOf(finding));
    else
      keep(finding, file, settings);
    return llvm::Error::success();
  }

  void keep(const Finding &finding, size_t file, const Settings &settings) {
    Candidate candidate{{finding, file}};
    Finding &copy = candidate.reported.finding;
    if (const auto chosen = settings.severities.find(finding.check);
        chosen != settings.severities.end())
      copy.severity = chosen->second;
    candidate.shown = copy.severity != Severity::Note || settings.strict;
    const auto [entry, isNew] = kept.try_emplace(spotOf(finding), candidate);
    if (!isNew && weightOf(copy) > weightOf(entry->second.reported.finding))
      entry->second = std::move(candidate);
  }

  bool restsOnNoLaunch(const Finding &finding) const {
    return !finding.unlessLaunched.empty() && (subset || launched.contains(finding.unlessLaunched));
  }

  /// Whether the finding has to do with a file that the user gave.
  bool isAsked(const Finding &finding) const {
    const auto isGiven = [&](const Place &place) {
      const auto input = inputsByPath.find(place.file);
      return input != inputsByPath.end() && input->second->origin != Input::Origin::Context;
    };
    return isGiven(finding.place) ||
           llvm::any_of(finding.notes, [&](const Note &note) { return isGiven(note.place); });
  }

  bool isSuppressed(const Finding &finding, const Place &place) {
    if (!place.valid())
      return false;
    const auto [entry, isNew] = comments.try_emplace(place.file, sources.get(place.file).text);
    if (isNew)
      for (const NolintComments::Fault &fault : entry->second.faults())
        result.warnings.push_back(shortPath(place.file) + ":" + std::to_string(fault.line) + ": " +
                                  fault.message);
    return entry->second.suppress(finding.check, place);
  }

  LintResult &result;
  bool subset;
  SettingsFinder &finder;
  Sources &sources;
  llvm::StringSet<> launched;
  std::map<std::string, const Input *> inputsByPath;
  std::map<std::string, NolintComments> comments;
  std::map<Spot, Candidate> kept;
  std::set<Spot> suppressed;
};

} // namespace

llvm::Error collectFindings(LintResult &result, const Inputs &inputs, bool subset,
                            SettingsFinder &settings, Sources &sources) {
  if (llvm::Error error = Collector(result, inputs, subset, settings, sources).collect())
    return error;
  assignFingerprints(result.findings, sources);
  return llvm::Error::success();
}

} // namespace dcu
