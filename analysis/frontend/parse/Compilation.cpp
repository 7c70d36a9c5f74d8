#include "analysis/frontend/parse/Compilation.h"

#include "analysis/frontend/parse/BundledHeaders.h"
#include "analysis/frontend/parse/CompileDatabase.h"
#include "analysis/frontend/parse/Macros.h"
#include "analysis/frontend/parse/PrecompiledHeader.h"
#include "analysis/frontend/parse/SetupScript.h"
#include "analysis/frontend/parse/SourceFileSystem.h"
#include "analysis/frontend/parse/SystemHeaders.h"
#include "support/Files.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace dcu {
namespace {

constexpr size_t MaxErrorsShown = 5;

std::string virtualPath(const llvm::Twine &name) { return (VirtualRoot + "/" + name).str(); }

llvm::Expected<std::string> findSdkHeaders(llvm::StringRef sdk, Dependencies &dependencies) {
  if (sdk.empty())
    return "";
  for (const llvm::StringRef below : {"include", "hip/include", "."})
    if (const std::string folder = realPath(absolutePath(below, absolutePath(sdk)));
        dependencies.probe(folder + "/hip/hip_runtime.h")) {
      dependencies.probe(folder + "/hip/hip_version.h");
      return folder;
    }
  return llvm::createStringError("--sdk: there is no include/hip/hip_runtime.h under " + sdk);
}

/// `cub/cub.cuh` of `../extern/cub/cub.cuh`: a project's copy of a library that is not checked out.
llvm::StringRef bundledEndOf(llvm::StringRef name) {
  // The whole name has not been found, so to ask for it again would never end.
  do
    name = name.split('/').second;
  while (name.contains('/') && !bundledHeader(name));
  return name.contains('/') ? name : "";
}

/// Looks for the headers that Clang does not find, and goes on without those that are nowhere.
class MissingHeaderHandler : public clang::PPCallbacks {
public:
  MissingHeaderHandler(clang::Preprocessor &preprocessor, Compilation &compilation)
      : preprocessor(preprocessor), compilation(compilation) {}

  bool FileNotFound(llvm::StringRef) override { return true; }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token &, llvm::StringRef name,
                          bool, clang::CharSourceRange, clang::OptionalFileEntryRef file,
                          llvm::StringRef, llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    if (file)
      return;
    clang::SourceManager &sources = preprocessor.getSourceManager();
    const std::optional<std::string> path =
        sources.isInSystemHeader(hash) ? std::nullopt : compilation.headerFinder.find(name);
    const std::string slashed =
        llvm::sys::path::convert_to_slash(name, llvm::sys::path::Style::windows);
    const llvm::StringRef copied = path ? "" : bundledEndOf(slashed);
    if (!path && copied.empty()) {
      if (!llvm::is_contained(compilation.missingHeaders, name))
        compilation.missingHeaders.push_back(name.str());
      // It may be installed later.
      for (const std::string &folder : compilation.preludeFor({.useSdk = true}).libraryFolders())
        compilation.dependencies.probe(absolutePath(name, folder));
      return;
    }
    // A directive of its own keeps `#pragma once` and the limit on include depth working.
    auto directive = llvm::MemoryBuffer::getMemBufferCopy(
        path ? "#include \"" + *path + "\"\n" : "#include <" + copied.str() + ">\n", "<found>");
    preprocessor.EnterSourceFile(
        sources.createFileID(std::move(directive), clang::SrcMgr::C_User, 0, 0, hash), nullptr,
        hash);
  }

private:
  clang::Preprocessor &preprocessor;
  Compilation &compilation;
};

/// A dependency collector is the one hook that reaches the preprocessor under any action.
class PreprocessorHook : public clang::DependencyCollector {
public:
  explicit PreprocessorHook(Compilation &compilation) : compilation(compilation) {}
  void attachToPreprocessor(clang::Preprocessor &preprocessor) override {
    preprocessor.addPPCallbacks(std::make_unique<MissingHeaderHandler>(preprocessor, compilation));
  }
  void attachToASTReader(clang::ASTReader &) override {}

private:
  Compilation &compilation;
};

class ErrorLines : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    if (level < clang::DiagnosticsEngine::Error || lines.size() == MaxErrorsShown)
      return;
    llvm::SmallString<128> line;
    if (info.getLocation().isValid() && info.hasSourceManager()) {
      const clang::SourceManager &sources = info.getSourceManager();
      line = sources.getFileLoc(info.getLocation()).printToString(sources) + ": ";
    }
    info.FormatDiagnostic(line);
    lines.emplace_back(line);
  }

  std::vector<std::string> lines;
};

} // namespace

Compilation::Compilation(llvm::StringRef path, const CompileOptions &options)
    : path(path), options(options), headerFinder(path, dependencies),
      sources(std::make_unique<UserSources>(dependencies, unread)) {}

Compilation::~Compilation() = default;

llvm::Expected<std::unique_ptr<Compilation>> Compilation::create(llvm::StringRef path,
                                                                 const CompileOptions &options) {
  std::unique_ptr<Compilation> result(new Compilation(absolutePath(path), options));
  llvm::Expected<llvm::StringRef> text = result->sources->read(result->path);
  if (!text)
    return text.takeError();
  if (llvm::Error error = flagsFromDatabase(result->path, options.buildDirectory,
                                            result->dependencies, result->unread)
                              .moveInto(result->flags))
    return error;
  if (llvm::Error error = findSdkHeaders(options.sdkDirectory, result->dependencies)
                              .moveInto(result->sdkIncludeFolder))
    return error;
  if (result->flags.verbatim.empty())
    addExtensionFlags(result->flags, result->path, result->headerFinder.projectFolders(),
                      options.target, result->dependencies);
  result->addUserFlags();
  result->dialect =
      result->flags.dialect ? *result->flags.dialect : guessDialect(result->path, *text);
  return result;
}

std::unique_ptr<Compilation> Compilation::inMemory(const CompileOptions &options, Dialect dialect) {
  std::unique_ptr<Compilation> result(new Compilation(absolutePath("in-memory.hip"), options));
  result->addUserFlags();
  result->dialect = dialect;
  return result;
}

void Compilation::addUserFlags() {
  const std::optional<Target> ofDatabase = std::exchange(flags.target, std::nullopt);
  flags.add(options.flags, "", dependencies);
  if (!flags.target)
    flags.target = ofDatabase;
  target = options.target.chosenByUser ? options.target : flags.target.value_or(options.target);
  flags.takeScopedFlags(target, dependencies);
}

Prelude Compilation::preludeFor(const CompileJob &job) const {
  return {.pass = job.pass,
          .standard = flags.standard.value_or(Prelude().standard),
          .wavefront = target.wavefront,
          .withStandardLibrary = job.withStandardLibrary,
          .skipLibraryBodies = job.skipLibraryBodies,
          .sdkIncludeFolder = job.useSdk && dialect == Dialect::Hip ? sdkIncludeFolder : ""};
}

llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
Compilation::prepare(const CompileJob &job, clang::DiagnosticConsumer &diagnostics) {
  if (systemIncludeFolders().empty())
    return llvm::createStringError("the C++ standard headers were not found: install g++");
  const Prelude prelude = preludeFor(job);
  auto files = llvm::makeIntrusiveRefCnt<SourceFileSystem>(sources.get(), prelude.libraryFolders());
  std::vector<std::string> arguments = prelude.arguments();

  const std::optional<llvm::StringRef> precompiled =
      options.usePrecompiledHeaders ? precompiledHeader(prelude, options.cacheDirectory)
                                    : std::nullopt;
  if (precompiled) {
    files->addBorrowedFile(virtualPath("prelude.pch"), *precompiled);
    llvm::append_values(arguments, "-fno-validate-pch", "-include-pch", virtualPath("prelude.pch"));
  } else {
    llvm::append_values(arguments, "-include", prelude.header());
  }
  files->addFile(virtualPath("command-line.h"),
                 commandLineHeader(flags, dialect, target, job.pass));
  llvm::append_values(arguments, "-include", virtualPath("command-line.h"));

  for (const std::string &folder : flags.includeFolders)
    llvm::append_values(arguments, "-I", folder);
  for (const std::string &folder : flags.systemIncludeFolders)
    llvm::append_values(arguments, "-isystem", folder);
  for (const auto &[name, text] : job.headers)
    files->addFile((BundledFolder + "/" + name).str(), text);
  if (job.source)
    files->addFile(path, *job.source);
  llvm::append_range(arguments, job.arguments);
  arguments.push_back(path);

  auto compiler = makeCompiler(arguments, files, diagnostics);
  if (compiler) {
    (*compiler)->getFrontendOpts().SkipFunctionBodies = job.skipLibraryBodies;
    (*compiler)->addDependencyCollector(std::make_shared<PreprocessorHook>(*this));
  }
  return compiler;
}

llvm::Error Compilation::run(clang::FrontendAction &action, const CompileJob &job) {
  ErrorLines errors;
  auto compiler = prepare(job, errors);
  if (!compiler)
    return compiler.takeError();
  if ((*compiler)->ExecuteAction(action))
    return llvm::Error::success();
  return llvm::createStringError(llvm::join(errors.lines, "\n"));
}

std::vector<std::string> Compilation::portableFlags() const {
  std::vector<std::string> result = {"-std=c++" + std::to_string(preludeFor({}).standard)};
  for (const std::string &folder : flags.includeFolders)
    result.push_back("-I" + folder);
  for (const std::string &folder : headerFinder.foundFolders())
    result.push_back("-I" + folder);
  for (const std::string &folder : flags.systemIncludeFolders)
    llvm::append_values(result, "-isystem", folder);
  for (const Flags::Macro &macro : flags.macros)
    result.push_back((macro.undefine ? "-U" : "-D") + macro.text);
  for (const std::string &header : flags.forcedIncludes)
    llvm::append_values(result, "-include", header);
  return result;
}

std::vector<Target> Compilation::otherTargetsTested() const {
  if (target.chosenByUser || flags.target)
    return {};
  const auto testsOf = [&](const Target &candidate) {
    std::vector<const char *> tests;
    for (const auto &[name, text] : sources->texts())
      llvm::append_range(tests, directivesNaming(text, "__" + candidate.name + "__"));
    return tests;
  };
  std::set<std::vector<const char *>> seen{{}, testsOf(target)};
  std::vector<Target> others = dcuTargets();
  llvm::erase_if(others, [&](const Target &other) { return !seen.insert(testsOf(other)).second; });
  return others;
}

bool Compilation::needsDevicePass() const {
  return llvm::any_of(llvm::make_second_range(sources->texts()),
                      [&](const std::string &text) { return testsDeviceMacro(text, dialect); });
}

} // namespace dcu
