#include "tool/lint/Findings.h"

#include "support/Files.h"
#include "tool/lint/Identity.h"
#include "tool/lint/Nolint.h"
#include "tool/lint/Paths.h"

#include "llvm/ADT/StringSet.h"

#include <set>

namespace dcu {
namespace {

using Bearing = Candidate::Bearing;
using Spot = std::tuple<std::string, unsigned, unsigned, std::string>;

/// Findings at one spot are one. Spots sort in the order of the report.
Spot spotOf(const Finding &finding) {
  return {finding.place.file, finding.place.line, finding.place.column,
          checkFamily(finding.check).str()};
}

auto weightOf(const Candidate &candidate) {
  const Finding &finding = candidate.reported.finding;
  return std::tuple(candidate.shown, !candidate.isOld, finding.severity, finding.confidence,
                    finding.launch.valid());
}

std::set<std::string> filesOf(const Finding &finding) {
  std::set<std::string> files = {finding.place.file, finding.launch.file};
  for (const Note &note : finding.notes)
    files.insert(note.place.file);
  files.erase("");
  return files;
}

void renameFile(Finding &finding, const std::string &from, const std::string &to) {
  std::vector<Place *> places = {&finding.place, &finding.launch, &finding.cause};
  for (Note &note : finding.notes)
    places.push_back(&note.place);
  for (Fix &fix : finding.fixes)
    for (Edit &edit : fix.edits)
      places.push_back(&edit.place);
  for (Place *place : places)
    if (place->file == from)
      place->file = to;
}

bool startsIn(const Place &place, const Place &span) {
  const std::pair start(place.line, place.column);
  return place.file == span.file && start >= std::pair(span.line, span.column) &&
         start < std::pair(span.endLine, span.endColumn);
}

/// A finding in reserve stands in for its fault if no other does. An old one cannot stand for a
/// new one.
void dropNeedlessReserves(std::vector<Candidate> &candidates) {
  std::set<std::pair<std::string, bool>> covered;
  const auto cover = [&](const Candidate &one) {
    const std::string &fault = one.reported.finding.fault;
    const bool isFirst = covered.emplace(fault, one.isOld).second;
    covered.emplace(fault, /*isOld=*/true);
    return isFirst;
  };
  for (const Candidate &candidate : candidates)
    if (!candidate.reported.finding.isInReserve)
      cover(candidate);
  std::erase_if(candidates, [&](const Candidate &one) {
    return one.reported.finding.isInReserve && !cover(one);
  });
}

class Gatherer {
public:
  Gatherer(LintResult &result, const Inputs &inputs, SettingsFinder &finder, Sources &sources)
      : result(result), inputs(inputs), finder(finder), sources(sources) {
    for (const LintedFile &file : result.files) {
      launched.insert_range(file.report.launchedKernels);
      for (const KernelVerdict &kernel : file.report.kernelVerdicts)
        if (kernel.isLaunched)
          followed.insert(kernel.name);
    }
    const auto anyFile = [&](bool FileReport::*flag) {
      return llvm::any_of(result.files, [&](const LintedFile &file) { return file.report.*flag; });
    };
    doStreamsBlock =
        anyFile(&FileReport::makesBlockingStream) && !anyFile(&FileReport::makesNonBlockingStream);
    for (const Input &input : inputs.files) {
      inputsByPath[input.path] = &input;
      inputsByRealPath[realPath(input.path)] = &input;
    }
  }

  llvm::Expected<std::vector<Candidate>> gather() {
    for (size_t file = 0; file < result.files.size(); ++file)
      for (const Finding &finding : result.files[file].report.findings)
        if (llvm::Error error = consider(finding, file))
          return error;
    for (const Candidate &candidate : kept)
      suppressed.erase(spotOf(candidate.reported.finding));
    result.suppressed = suppressed.size();
    return std::move(kept);
  }

private:
  llvm::Error consider(Finding finding, size_t file) {
    const LintedFile &linted = result.files[file];
    const Input &input = *inputsByPath.at(linted.request.path);
    const std::optional<Bearing> bearing = bearingOf(finding, input, linted.report);
    if (!bearing ||
        (!finding.unlessLaunched.empty() &&
         (finding.holdsForUnreadLaunch ? followed : launched).contains(finding.unlessLaunched)) ||
        (finding.unlessStreamsBlock && doStreamsBlock))
      return llvm::Error::success();
    // A header follows the configuration above it, or else that of the file that includes it.
    llvm::Expected<Settings> own = finder.forFile(finding.place.file);
    if (!own)
      return own.takeError();
    const bool isSilenced = isSuppressed(finding, linted.report);
    // An excluded name may be a link to a file of the run.
    if (const auto real = inputsByRealPath.find(realPath(finding.place.file));
        own->excluded && real != inputsByRealPath.end()) {
      renameFile(finding, std::string(finding.place.file), real->second->path);
      *own = real->second->settings;
    }
    const Settings &settings = own->configured ? *own : input.settings;
    if (own->excluded || !llvm::is_contained(settings.checks, finding.check))
      return llvm::Error::success();
    if (isSilenced) {
      if (*bearing == Bearing::Own && !finding.isInReserve)
        suppressed.insert(spotOf(finding));
      return llvm::Error::success();
    }
    if (const auto chosen = settings.severities.find(finding.check);
        chosen != settings.severities.end())
      finding.severity = chosen->second;
    const bool shown = finding.severity != Severity::Note || settings.strict;
    kept.push_back({.reported = {std::move(finding), file},
                    .bearing = *bearing,
                    .shown = shown,
                    .baseline = settings.baseline});
    return llvm::Error::success();
  }

  /// None if the given files have nothing to do with it.
  std::optional<Bearing> bearingOf(const Finding &finding, const Input &input,
                                   const FileReport &report) const {
    if (!inputs.isSubset && input.origin != Input::Origin::Context)
      return Bearing::Own;
    const auto isGiven = [&](const std::string &path) {
      return inputs.given.contains(realPath(path));
    };
    const auto isGivenGpuCode = [&](const std::string &path) {
      return isGiven(path) && inputs.tree.isGpuCode(path);
    };
    const auto isInView = [&](const std::string &path) {
      return path == input.path || (isGiven(path) && isGiven(input.path)) ||
             llvm::is_contained(report.filesRead, path);
    };
    const std::set<std::string> files = filesOf(finding);
    // The launch may be in a file that is not written yet.
    if (!finding.unlessLaunched.empty())
      return Bearing::Remote;
    if (input.origin != Input::Origin::Context || llvm::any_of(files, isGivenGpuCode))
      return llvm::all_of(files, isInView) ? Bearing::Own : Bearing::Shared;
    // A header without GPU code holds sizes and switches, which findings do not point at.
    const auto isGivenSetting = [&](const std::string &path) {
      return isGiven(path) && !isGivenGpuCode(path);
    };
    const auto readsSetting = [&](const LintedFile &reader) {
      return (&reader.report == &report || files.contains(reader.request.path)) &&
             llvm::any_of(reader.report.filesRead, isGivenSetting);
    };
    return llvm::any_of(result.files, readsSetting) ? Bearing::Shared : Bearing::Remote;
  }

  /// At the finding, at its launch, or at the definition of a macro that either is in.
  bool isSuppressed(const Finding &finding, const FileReport &report) {
    bool isFound = false;
    for (const Place &place : {finding.place, finding.launch}) {
      isFound = isFound || isSuppressedAt(finding, place);
      for (const LintedFile &reader : result.files)
        if (&reader.report == &report || reader.request.path == place.file)
          for (const MacroUse &macro : reader.report.macroUses)
            isFound = isFound ||
                      (startsIn(place, macro.use) && isSuppressedAt(finding, macro.definition));
    }
    return isFound;
  }

  bool isSuppressedAt(const Finding &finding, const Place &place) {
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
  const Inputs &inputs;
  SettingsFinder &finder;
  Sources &sources;
  llvm::StringSet<> launched;
  llvm::StringSet<> followed;
  bool doStreamsBlock = false;
  std::map<std::string, const Input *> inputsByPath;
  std::map<std::string, const Input *> inputsByRealPath;
  std::map<std::string, NolintComments> comments;
  std::vector<Candidate> kept;
  std::set<Spot> suppressed;
};

} // namespace

llvm::Expected<std::vector<Candidate>> gatherCandidates(LintResult &result, const Inputs &inputs,
                                                        SettingsFinder &settings,
                                                        Sources &sources) {
  return Gatherer(result, inputs, settings, sources).gather();
}

void mergeCandidates(std::vector<Candidate> &candidates, LintResult &result, Sources &sources) {
  dropNeedlessReserves(candidates);
  std::map<Spot, Candidate> worst;
  for (Candidate &candidate : candidates) {
    const auto [entry, isNew] = worst.try_emplace(spotOf(candidate.reported.finding));
    if (isNew || weightOf(candidate) > weightOf(entry->second))
      entry->second = std::move(candidate);
  }
  candidates.clear();
  Fingerprints fingerprints;
  for (auto &[spot, candidate] : worst) {
    if (!candidate.shown) {
      result.hiddenNotes += candidate.bearing == Bearing::Own;
      continue;
    }
    candidate.reported.fingerprint = fingerprints.next(candidate.reported.finding, sources);
    candidates.push_back(std::move(candidate));
  }
}

} // namespace dcu
