#include "tool/verify/Manifest.h"

#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/Results.h"
#include "runtime-verify/experiment/Judge.h"
#include "support/Files.h"
#include "tool/lint/Digest.h"
#include "tool/verify/Experiments.h"
#include "tool/verify/Json.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

/// What a verdict names as its back end before any has run.
constexpr llvm::StringLiteral NoBackend = "none";

std::string manifestIn(llvm::StringRef bundle) { return (bundle + "/manifest.json").str(); }

std::string folderOf(llvm::StringRef bundle, size_t finding) {
  return (bundle.rtrim('/') + "/" + llvm::Twine(finding + 1)).str();
}

/// The experiments' folders that are there, whatever the manifest says.
std::vector<std::string> experimentsIn(llvm::StringRef bundle) {
  std::vector<std::string> folders;
  std::error_code error;
  for (fs::directory_iterator at(bundle, error), end; !error && at != end; at.increment(error))
    if (llvm::all_of(llvm::sys::path::filename(at->path()), llvm::isDigit) &&
        fs::exists(at->path() + "/stamp"))
      folders.push_back(at->path());
  return folders;
}

std::string sourcesOf(const LintResult &result, const ReportedFinding &reported) {
  const Finding &finding = reported.finding;
  std::vector<std::string> parts;
  for (const std::string &path :
       {result.files[reported.file].request.path, finding.place.file, finding.launch.file})
    parts.push_back(llvm::expectedToOptional(readFile(path)).value_or(""));
  for (const auto &[name, value] : finding.witness)
    parts.push_back(name + "=" + std::to_string(value));
  return digest(std::vector<llvm::StringRef>(parts.begin(), parts.end()));
}

/// Empty if the manifest's entry is damaged.
std::optional<Verification> verdictIn(const std::string &folder, const json::Value &entry) {
  if (const std::optional<llvm::StringRef> cause = entry.getAsString())
    return inconclusive(NoBackend, *cause);
  PreparedExperiment prepared;
  if (!decode(entry, prepared))
    return std::nullopt;
  const Results results(folder);
  llvm::Expected<Observation> observation = results.observation(prepared);
  Verdict verdict = observation ? judge(prepared, *observation)
                                : Verdict{.device = results.text("device"),
                                          .reason = toString(observation.takeError())};
  verdict.backend = results.text("backend").empty() ? NoBackend.str() : results.text("backend");
  return toVerification(verdict);
}

} // namespace

llvm::Error checkEmitDirectory(llvm::StringRef folder) {
  const auto refuse = [&](const char *why) {
    return llvm::createStringError("--emit " + folder + ": " + why);
  };
  if (!fs::exists(folder))
    return llvm::Error::success();
  if (!fs::is_directory(folder))
    return refuse("not a folder");
  std::error_code error;
  const bool isEmpty = fs::directory_iterator(folder, error) == fs::directory_iterator();
  if (!isEmpty && !fs::exists(folder + "/harness/probes.h"))
    return refuse("the folder is not empty, and holds no bundle");
  for (const std::string &experiment : experimentsIn(folder))
    if (Results(experiment).text("done") == "1")
      return refuse("the bundle there has results; remove it or name another folder");
  return llvm::Error::success();
}

llvm::Error emitBundle(const Options &options, LintResult &result) {
  const std::string &bundle = options.verify.emitDirectory;
  if (llvm::Error error = writeHarness(bundle))
    return error;
  std::ignore = fs::remove(manifestIn(bundle));
  for (const std::string &stale : experimentsIn(bundle))
    std::ignore = fs::remove_directories(stale);
  const auto write = [&](size_t finding,
                         const PreparedExperiment &prepared) -> llvm::Expected<json::Value> {
    if (llvm::Error error =
            writeExperiment(folderOf(bundle, finding), prepared, runLimitsOf(options)))
      return error;
    return encode(prepared);
  };
  auto experiments = forEachExperiment(result, options, options.limits.seconds, write);
  if (!experiments)
    return experiments.takeError();

  json::Array sources;
  for (size_t index = 0; index < result.findings.size(); ++index) {
    const std::string waiting = "not run yet: it waits in " + folderOf(bundle, index) +
                                "; run the bundle's run.sh on a GPU node, then use --import";
    result.findings[index].verification =
        inconclusive(NoBackend, (*experiments)[index].getAsString().value_or(waiting));
    sources.push_back(sourcesOf(result, result.findings[index]));
  }
  const json::Value manifest = json::Object{{"version", BundleVersion},
                                            {"lint", encode(result)},
                                            {"experiments", json::Array(*experiments)},
                                            {"sources", std::move(sources)}};
  return replaceFile(manifestIn(bundle), llvm::formatv("{0:2}\n", manifest).str());
}

llvm::Expected<ImportedBundle> ImportedBundle::open(const std::string &folder) {
  const auto refuse = [&](const llvm::Twine &why) {
    return llvm::createStringError("--import " + folder + ": " + why);
  };
  const std::optional<std::string> text = llvm::expectedToOptional(readFile(manifestIn(folder)));
  if (!text)
    return refuse("no bundle is there (manifest.json cannot be read)");
  const std::optional<json::Value> parsed = llvm::expectedToOptional(json::parse(*text));
  const json::Object *manifest = parsed ? parsed->getAsObject() : nullptr;
  const std::optional<int64_t> version = manifest ? manifest->getInteger("version") : std::nullopt;
  if (version && version != BundleVersion)
    return refuse(llvm::formatv("the bundle has version {0}, and this dcu-lint reads version {1}",
                                *version, BundleVersion));
  ImportedBundle bundle;
  json::Path::Root root;
  const json::Array *experiments = version ? manifest->getArray("experiments") : nullptr;
  std::vector<ReportedFinding> &findings = bundle.emitted.findings;
  bool intact = experiments && manifest->get("lint") && manifest->get("sources") &&
                decode(*manifest->get("lint"), bundle.emitted) &&
                json::fromJSON(*manifest->get("sources"), bundle.sources, root) &&
                experiments->size() == findings.size() && bundle.sources.size() == findings.size();
  for (size_t index = 0; intact && index < findings.size(); ++index) {
    findings[index].verification = verdictIn(folderOf(folder, index), (*experiments)[index]);
    intact = findings[index].verification.has_value();
  }
  if (!intact)
    return refuse("manifest.json is damaged");
  return bundle;
}

LintResult ImportedBundle::findings() const {
  LintResult result = emitted;
  for (const auto &[reported, hash] : llvm::zip(emitted.findings, sources))
    if (result.warnings.empty() && sourcesOf(emitted, reported) != hash)
      result.warnings.push_back(emitted.files[reported.file].name +
                                " is not as it was when the bundle was written");
  return result;
}

void ImportedBundle::applyTo(LintResult &result) const {
  for (ReportedFinding &reported : result.findings) {
    const auto match =
        std::ranges::find(emitted.findings, reported.fingerprint, &ReportedFinding::fingerprint);
    if (match == emitted.findings.end())
      reported.verification = inconclusive(NoBackend, "the bundle does not hold this finding");
    else if (sources[match - emitted.findings.begin()] != sourcesOf(result, reported))
      reported.verification =
          inconclusive(NoBackend, "the source has changed since the bundle was written");
    else
      reported.verification = match->verification;
  }
}

} // namespace dcu
