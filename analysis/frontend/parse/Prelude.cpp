#include "analysis/frontend/parse/Prelude.h"

#include "analysis/frontend/parse/BundledHeaders.h"
#include "analysis/frontend/parse/SystemHeaders.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "llvm/TargetParser/Host.h"

namespace dcu {
namespace {

constexpr const char *DeviceTriple = "amdgcn-amd-amdhsa";

constexpr const char *CommonArguments[] = {
    "-x", "hip", "-fhip-new-launch-api", "-fcuda-allow-variadic-functions", "-fgnuc-version=4.2.1",
    "-fcxx-exceptions", "-fexceptions", "-fdeclspec", "-nostdsysteminc", "-nobuiltininc",
    // A corrected name would be a guess, and a warning made an error would drop a statement.
    "-fno-spell-checking", "-Wno-everything", "-ferror-limit", "0", "-fbracket-depth", "256"};

std::vector<std::string> targetArguments(Pass pass, unsigned wavefront) {
  const std::string host = llvm::sys::getProcessTriple();
  if (pass == Pass::Host)
    return {"-triple", host, "-aux-triple", DeviceTriple};
  // Upstream Clang knows few of the DCUs. The target's own macros are set after the prelude.
  return {"-triple",          DeviceTriple,
          "-aux-triple",      host,
          "-target-cpu",      wavefront == 64 ? "gfx906" : "gfx1030",
          "-fcuda-is-device", "-fno-threadsafe-statics"};
}

} // namespace

std::string Prelude::header() const {
  const char *runtime = sdkIncludeFolder.empty() ? "/dcu/runtime.h" : "/dcu/sdk.h";
  return (BundledFolder + (withStandardLibrary ? "/dcu/standard.h" : runtime)).str();
}

std::vector<std::string> Prelude::libraryFolders() const {
  std::vector<std::string> folders = systemIncludeFolders();
  // First, as the system may have another release; but /usr/include must keep its place.
  if (!sdkIncludeFolder.empty() && !llvm::is_contained(folders, sdkIncludeFolder))
    folders.insert(folders.begin(), sdkIncludeFolder);
  return folders;
}

std::vector<std::string> Prelude::arguments() const {
  std::vector<std::string> result = targetArguments(pass, wavefront);
  llvm::append_range(result, CommonArguments);
  result.push_back("-std=gnu++" + std::to_string(standard));
  for (const char *macro :
       {"__DCU_WAVEFRONT", "__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
    result.push_back(("-D" + llvm::Twine(macro) + "=" + llvm::Twine(wavefront)).str());
  if (skipLibraryBodies)
    result.emplace_back("-D__DCU_DECLARATIONS_ONLY");
  // Ahead of the user's folders, which may name a real toolkit's headers.
  result.push_back(sdkIncludeFolder.empty() ? ("-I" + BundledFolder).str() : "-D__DCU_SDK");
  for (const std::string &folder : libraryFolders())
    llvm::append_values(result, "-internal-isystem", folder);
  return result;
}

llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
makeCompiler(const std::vector<std::string> &arguments,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
             clang::DiagnosticConsumer &diagnostics) {
  std::vector<const char *> words;
  words.reserve(arguments.size());
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());

  clang::DiagnosticOptions options;
  clang::TextDiagnosticBuffer problems;
  clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), options, &problems, false);
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::CompilerInvocation::CreateFromArgs(*invocation, words, engine);
  if (problems.err_begin() != problems.err_end())
    return llvm::createStringError(problems.err_begin()->second);
  // Otherwise Clang prints its count of errors.
  invocation->getDiagnosticOpts().ShowCarets = false;

  auto compiler = std::make_unique<clang::CompilerInstance>(std::move(invocation));
  compiler->setVirtualFileSystem(std::move(files));
  compiler->createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  // After a fatal error Clang instantiates no more templates.
  compiler->getDiagnostics().setFatalsAsError(true);
  return compiler;
}

} // namespace dcu
