#include "tool/verify/Manifest.h"

#include "analysis/frontend/parse/SourceText.h"
#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/Results.h"
#include "runtime-verify/experiment/Judge.h"
#include "support/Files.h"
#include "tool/lint/Digest.h"
#include "tool/verify/Experiments.h"
#include "tool/verify/ManifestFormat.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

/// What a verdict names as its back end before any has run.
constexpr llvm::StringLiteral NoBackend = "none";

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

Verification verdictIn(const std::string &folder, const Manifest::Entry &entry) {
  if (const auto *cause = std::get_if<std::string>(&entry))
    return inconclusive(NoBackend, *cause);
  const auto &prepared = std::get<PreparedExperiment>(entry);
  const Results results(folder);
  llvm::Expected<Observation> observation = results.observation(prepared);
  Verdict verdict = observation ? judge(prepared, *observation)
                                : Verdict{.device = results.text("device"),
                                          .reason = toString(observation.takeError())};
  verdict.backend = results.text("backend").empty() ? NoBackend.str() : results.text("backend");
  return toVerification(verdict);
}

} // namespace

std::string manifestIn(llvm::StringRef bundle) { return (bundle + "/manifest.json").str(); }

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
                         const PreparedExperiment &prepared) -> llvm::Expected<std::string> {
    if (llvm::Error error =
            writeExperiment(folderOf(bundle, finding), prepared, runLimitsOf(options)))
      return error;
    return packForManifest(prepared);
  };
  auto experiments = forEachExperiment(result, options, options.limits.seconds, write);
  if (!experiments)
    return experiments.takeError();

  Manifest manifest{result};
  for (const auto &[index, answer] : llvm::enumerate(*experiments)) {
    const std::string waiting = "not run yet: it waits in " + folderOf(bundle, index) +
                                "; run the bundle's run.sh on a GPU node, then use --import";
    const bool waits = !answer.bytes.empty();
    result.findings[index].verification = inconclusive(NoBackend, waits ? waiting : answer.cause);
    manifest.experiments.push_back(waits ? unpackForManifest(answer.bytes) : answer.cause);
    manifest.sources.push_back(sourcesOf(result, result.findings[index]));
  }
  return replaceFile(manifestIn(bundle), printManifest(manifest));
}

llvm::Expected<ImportedBundle> ImportedBundle::open(const std::string &folder) {
  const auto refuse = [&](const llvm::Twine &why) {
    return llvm::createStringError("--import " + folder + ": " + why);
  };
  const std::optional<SourceText> source = llvm::expectedToOptional(readSource(manifestIn(folder)));
  if (!source)
    return refuse("no bundle is there (manifest.json cannot be read)");
  llvm::Expected<Manifest> manifest = parseManifest(source->text);
  if (!manifest)
    return refuse(toString(manifest.takeError()));
  ImportedBundle bundle;
  bundle.emitted = std::move(manifest->lint);
  bundle.sources = std::move(manifest->sources);
  for (const auto &[index, entry] : llvm::enumerate(manifest->experiments))
    bundle.emitted.findings[index].verification = verdictIn(folderOf(folder, index), entry);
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
