#include "analysis/frontend/parse/Parse.h"

#include "analysis/frontend/parse/LaunchShapes.h"
#include "analysis/frontend/parse/Repairs.h"
#include "analysis/frontend/parse/SwitchHint.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

using Tree = std::unique_ptr<SyntaxTree>;
constexpr size_t MaxHeadersNamed = 5;
constexpr size_t MaxMessageBytes = 160;
constexpr llvm::StringLiteral GpuCodeWords[] = {"__global__", "threadIdx", "<<<", "LaunchKernel"};

std::string describe(const Place &place) {
  return (llvm::sys::path::filename(place.file) + ":" + llvm::Twine(place.line)).str();
}

std::string describe(const SyntaxTree &tree, const ErrorLog::Error &error) {
  llvm::StringRef message = error.message;
  if (message.size() > MaxMessageBytes)
    message = message.take_front(message.rfind(' ', MaxMessageBytes));
  return describe(placeOf(*tree.pass.context, error.location)) + ": " + message.str();
}

/// Clang takes a condition that does not compile for false.
bool hidesGpuCode(const ParsedPass &pass, clang::SourceLocation error) {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  return llvm::any_of(pass.skipped, [&](clang::SourceRange range) {
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    const llvm::StringRef text =
        sources.getBufferData(file).slice(begin, sources.getFileOffset(range.getEnd()));
    return range.fullyContains(error) &&
           llvm::any_of(GpuCodeWords, [&](auto word) { return text.contains(word); });
  });
}

/// What was passed over although no kernel or launch may be seen to be lost.
void addUnread(const SyntaxTree &tree, std::set<std::string> &unread) {
  for (const ErrorLog::Error &error : tree.log.swallowers)
    unread.insert("code is skipped after " + describe(tree, error));
  for (const ErrorLog::Error &error : tree.log.errors)
    if (hidesGpuCode(tree.pass, error.location))
      unread.insert("code is skipped after " + describe(tree, error));
}

std::vector<std::string> reasonsFor(const Compilation &compilation, const SyntaxTree &tree) {
  std::vector<std::string> reasons = compilation.reasons;
  const llvm::ArrayRef<std::string> missing = compilation.missingHeaders;
  for (const std::string &header : missing.take_front(MaxHeadersNamed))
    reasons.push_back("missing header '" + header + "'");
  if (missing.size() > MaxHeadersNamed)
    reasons.push_back("more missing headers: " + std::to_string(missing.size() - MaxHeadersNamed));
  if (!tree.log.objections.empty())
    reasons.push_back("#error at " + describe(tree, tree.log.objections.front()));
  if (const size_t count = tree.log.errors.size(); count > 0)
    reasons.push_back((count == 1 ? "1 compile error, at "
                                  : std::to_string(count) + " compile errors, the first at ") +
                      describe(tree, tree.log.errors.front()));
  return reasons;
}

ParsedFile summarise(const Compilation &compilation, const SyntaxTree &host,
                     const SyntaxTree *device) {
  Census::Losses losses = host.census.compareWith(host.pass);
  const bool deviceIsWorse = device && device->log.errors.size() > host.log.errors.size();
  const Dependencies &dependencies = compilation.dependencies;
  ParsedFile file = {
      .host = host.pass,
      .device = device ? std::optional(device->pass) : std::nullopt,
      .target = compilation.target,
      .otherTargets = compilation.otherTargetsTested(),
      .isCuda = compilation.dialect == Dialect::Cuda,
      .compiledByDtk = compilation.flags.compiledByDtk,
      .maxThreadsPerBlock = compilation.flags.maxThreadsPerBlock,
      .commandFlags = compilation.flags.verbatim,
      .launches = losses.launchesKept,
      .lostLaunches = std::move(losses.launches),
      .lostKernels = device ? device->census.compareWith(device->pass).kernels : losses.kernels,
      .filesRead = {dependencies.read.begin(), dependencies.read.end()},
      .filesAbsent = {dependencies.absent.begin(), dependencies.absent.end()},
      .headerSearches = {dependencies.searches.begin(), dependencies.searches.end()},
      .macroUses = host.macroUses->placed(*host.pass.context),
  };
  for (const std::string &name : compilation.flags.unknownTargets)
    file.warnings.push_back("the flags name the target '" + name + "', which is not known; " +
                            compilation.target.name + " is checked instead");
  std::set<std::string> unread = compilation.unread;
  addUnread(host, unread);
  if (device) {
    addUnread(*device, unread);
    llvm::append_range(file.macroUses, device->macroUses->placed(*device->pass.context));
  }
  file.hasSkippedCode = !unread.empty();
  const std::vector<Place> broken = launchesWithBrokenShapes(host.pass);
  file.hasBrokenLaunch = !broken.empty();
  if (file.hasBrokenLaunch)
    unread.insert("the grid or block of the launch at " + describe(broken.front()) +
                  " does not compile");

  const SyntaxTree &worse = deviceIsWorse ? *device : host;
  file.reasons = {unread.begin(), unread.end()};
  llvm::append_range(file.reasons, reasonsFor(compilation, worse));
  // A warning has room for the first two.
  if (const SwitchHint hint = switchHint(worse); !hint.macros.empty())
    file.reasons.insert(std::next(file.reasons.begin()), hint.text());
  return file;
}

} // namespace

llvm::Error parseFile(llvm::StringRef path, const CompileOptions &options,
                      llvm::function_ref<void(const ParsedFile &)> use) {
  std::unique_ptr<Compilation> compilation;
  if (llvm::Error error = Compilation::create(path, options).moveInto(compilation))
    return error;
  CompileJob job{.skipLibraryBodies = true, .useSdk = true};
  Tree host;
  if (llvm::Error error = parseWithRepairs(*compilation, job).moveInto(host))
    return error;
  Tree device;
  if (compilation->needsDevicePass())
    if (llvm::Error error = parseForDevice(*compilation, job).moveInto(device))
      return error;
  ParsedFile parsed = summarise(*compilation, *host, device.get());
  parsed.launchesFromDevice = job.launchesFromDevice;
  use(parsed);
  return llvm::Error::success();
}

} // namespace dcu
