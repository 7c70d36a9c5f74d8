#include "analysis/frontend/parse/Parse.h"

#include "analysis/frontend/parse/Repairs.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

using Tree = std::unique_ptr<SyntaxTree>;
constexpr size_t MaxHeadersNamed = 5;
constexpr size_t MaxMessageBytes = 160;

std::string describe(const SyntaxTree &tree, const ErrorLog::Error &error) {
  const Place place = placeOf(*tree.pass.context, error.location);
  llvm::StringRef message = error.message;
  if (message.size() > MaxMessageBytes)
    message = message.take_front(message.rfind(' ', MaxMessageBytes));
  return (llvm::sys::path::filename(place.file) + ":" + llvm::Twine(place.line) + ": " + message)
      .str();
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
  return {
      .host = host.pass,
      .device = device ? std::optional(device->pass) : std::nullopt,
      .target = compilation.target,
      .compiledByDtk = compilation.flags.compiledByDtk,
      .maxThreadsPerBlock = compilation.flags.maxThreadsPerBlock,
      .commandFlags = compilation.flags.verbatim,
      .launches = losses.launchesKept,
      .lostLaunches = std::move(losses.launches),
      .lostKernels = device ? device->census.compareWith(device->pass).kernels : losses.kernels,
      .reasons = reasonsFor(compilation, deviceIsWorse ? *device : host),
      .filesRead = {dependencies.read.begin(), dependencies.read.end()},
      .filesAbsent = {dependencies.absent.begin(), dependencies.absent.end()},
  };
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
  if (compilation->needsDevicePass()) {
    job.pass = Pass::Device;
    if (llvm::Error error = SyntaxTree::parse(*compilation, job).moveInto(device))
      return error;
  }
  use(summarise(*compilation, *host, device.get()));
  return llvm::Error::success();
}

} // namespace dcu
