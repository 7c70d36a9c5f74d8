#include "tool/report/Port.h"

#include "tool/lint/Text.h"
#include "tool/options/Names.h"
#include "tool/report/JsonParts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral PortChecks[] = {
    "unportable-code", "warp-size-assumption", "shuffle-divergence", "launch-bounds",
    "launch-limits",   "block-size-wavefront", "low-occupancy"};
constexpr size_t MostKernelsNamed = 6;
constexpr size_t MostPlacesNamed = 4;

struct Heading {
  Effect effect;
  llvm::StringLiteral key;
  llvm::StringLiteral text;
};
constexpr Heading Headings[] = {{Effect::WillNotCompile, "will-not-compile", "will not compile"},
                                {Effect::WrongResults, "wrong-results", "wrong results"},
                                {Effect::FailsToLaunch, "fails-to-launch", "fails to launch"},
                                {Effect::Slow, "slow", "slow"}};

/// One change to make.
struct Work {
  Cause findings;
  llvm::SmallSetVector<llvm::StringRef, 4> kernels;

  const Finding &first() const { return findings.front()->finding; }
  const Place &place() const {
    const bool hasOneCause = findings.size() > 1 && first().cause.valid() &&
                             holdsForAll([&](auto &one) { return one.cause == first().cause; });
    return hasOneCause ? first().cause : first().place;
  }
  bool hasFix() const {
    return holdsForAll([](const Finding &one) { return !one.fixes.empty(); });
  }
  bool hasSafeFix() const {
    return hasFix() && holdsForAll([](const Finding &one) { return one.fixes.front().isSafe(); });
  }
  bool holdsForAll(llvm::function_ref<bool(const Finding &)> test) const {
    return llvm::all_of(findings, [&](const ReportedFinding *one) { return test(one->finding); });
  }
};

/// Findings with one cause are one piece of work, and so are those of a kernel that read alike.
std::vector<Work> workOf(const LintResult &result, Effect effect) {
  std::vector<Work> all;
  std::map<std::tuple<std::string, std::string, std::string, Severity>, size_t> alike;
  for (const Cause &cause : byCause(result)) {
    const Finding &finding = cause.front()->finding;
    if (finding.effect.value_or(Effect::WrongResults) != effect)
      continue;
    const size_t index = cause.size() > 1 ? all.size()
                                          : alike
                                                .try_emplace({finding.place.file, finding.kernel,
                                                              finding.message, finding.severity},
                                                             all.size())
                                                .first->second;
    all.resize(std::max(all.size(), index + 1));
    llvm::append_range(all[index].findings, cause);
    for (const ReportedFinding *one : cause)
      if (!one->finding.kernel.empty())
        all[index].kernels.insert(one->finding.kernel);
  }
  return all;
}

std::map<std::string, std::vector<const LibraryUse *>> librariesOf(const LintResult &result) {
  std::map<std::string, std::vector<const LibraryUse *>> libraries;
  std::set<Place> seen;
  for (const LintedFile &file : result.files)
    for (const LibraryUse &use : file.report.libraries)
      if (seen.insert(use.place).second)
        libraries[use.name].push_back(&use);
  return libraries;
}

std::string placesOf(const Report &report, const Work &work) {
  std::vector<std::string> places;
  for (const ReportedFinding *one : llvm::ArrayRef(work.findings).take_front(MostPlacesNamed))
    places.push_back(report.lineName(one->finding.place));
  if (work.findings.size() > places.size())
    places.emplace_back("...");
  return report.say(counted(work.findings.size(), "place")) + ": " + llvm::join(places, ", ");
}

void writeWork(const Report &report, const Work &work, llvm::raw_ostream &out) {
  const Finding &finding = work.first();
  out << "  " << printable(report.lineName(work.place()) + ": " + finding.message) << " ["
      << finding.check << "]\n";
  if (work.findings.size() > 1)
    out << "      " << printable(placesOf(report, work)) << '\n';
  std::vector<std::string> facts;
  if (!work.kernels.empty())
    facts.push_back(report.say(
        "in " + llvm::join(work.kernels.getArrayRef().take_front(MostKernelsNamed), ", ") +
        (work.kernels.size() > MostKernelsNamed ? ", ..." : "")));
  if (work.hasFix())
    facts.push_back(
        report.say(work.hasSafeFix() ? "--fix mends it" : "--fix --unsafe-fixes mends it"));
  if (!facts.empty())
    out << "      " << printable(llvm::join(facts, "; ")) << '\n';
  out << "      " << report.say("help") << ": " << printable(finding.advice) << '\n';
}

} // namespace

Options optionsForPort(Options options) {
  for (const std::string &check : checkNames())
    if (!llvm::is_contained(PortChecks, check))
      options.checks.try_emplace(check, false);
  options.strict = true;
  return options;
}

void keepPortWork(LintResult &result) {
  for (ReportedFinding &reported : result.findings)
    if (reported.finding.check == "launch-bounds")
      reported.finding.severity = std::max(reported.finding.severity, Severity::Warning);
  std::erase_if(result.findings, [](const ReportedFinding &reported) {
    return reported.finding.severity == Severity::Note &&
           reported.finding.check != "unportable-code";
  });
}

void writePort(const Report &report, llvm::raw_ostream &out) {
  std::vector<std::string> totals;
  for (const Heading &heading : Headings) {
    const std::vector<Work> all = workOf(report.result, heading.effect);
    totals.push_back(report.say(heading.text) + ": " + std::to_string(all.size()));
    if (all.empty())
      continue;
    out.changeColor(llvm::raw_ostream::SAVEDCOLOR, /*Bold=*/true) << totals.back();
    out.resetColor() << '\n';
    for (const Work &work : all)
      writeWork(report, work, out);
    out << '\n';
  }
  const auto libraries = librariesOf(report.result);
  if (!libraries.empty())
    out << report.say("libraries") << ": " << libraries.size() << '\n';
  for (const auto &[name, uses] : libraries)
    out << "  " << name << " -> "
        << (uses.front()->counterpart.empty() ? report.say("no counterpart")
                                              : uses.front()->counterpart)
        << " (" << printable(report.lineName(uses.front()->place)) << ")\n";
  out << (libraries.empty() ? "" : "\n") << report.say("changes to make") << ": "
      << llvm::join(totals, ", ") << '\n';
}

OrderedJson portJson(const Report &report) {
  OrderedJson json = {{"work", OrderedJson::array()}, {"totals", OrderedJson::object()}};
  for (const Heading &heading : Headings) {
    const std::vector<Work> all = workOf(report.result, heading.effect);
    json["totals"][heading.key.str()] = all.size();
    for (const Work &work : all)
      json["work"].push_back(
          {{"effect", heading.key.str()},
           {"check", work.first().check},
           {"message", work.first().message},
           {"advice", work.first().advice},
           {"cause", placeJson(report, work.place())},
           {"kernels", listOf(work.kernels, std::mem_fn(&llvm::StringRef::str))},
           {"findings", listOf(work.findings, [](auto *one) { return one->fingerprint; })}});
  }
  json["libraries"] = listOf(librariesOf(report.result), [&](const auto &library) -> OrderedJson {
    return {{"name", library.first},
            {"counterpart", library.second.front()->counterpart},
            {"included",
             listOf(library.second, [&](auto *use) { return placeJson(report, use->place); })}};
  });
  return json;
}

} // namespace dcu
