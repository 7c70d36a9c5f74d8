#include "analysis/frontend/parse/PrecompiledHeader.h"

#include "analysis/frontend/parse/BundledHeaders.h"
#include "analysis/frontend/parse/LibraryBodySkipper.h"
#include "analysis/frontend/parse/SourceFileSystem.h"
#include "support/Files.h"

#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

#include "llvm/Support/xxhash.h"

#include <chrono>
#include <map>
#include <mutex>
#include <sys/file.h>
#include <unistd.h>

// A stored header is Clang's bytes, a null character, a line for each file that went into it, and
// a trailer: the size of Clang's bytes, and a checksum of all before it. Its name holds the
// version of this layout, and a hash of all else that it depends on.

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral FormatName = "prelude-v2-";
constexpr size_t FieldBytes = sizeof(uint64_t);
constexpr std::chrono::hours KeptFor(24 * 30);

/// Sema keeps lists of what to look at when the file ends. Stored in the header, they would make
/// every file load thousands of library functions, only to find nothing wrong with them.
class ChoreRemover : public clang::SemaConsumer {
public:
  void InitializeSema(clang::Sema &newSema) override { sema = &newSema; }
  void HandleTranslationUnit(clang::ASTContext &) override {
    sema->DeclsToCheckForDeferredDiags.clear();
    sema->UndefinedButUsed.clear();
  }

private:
  clang::Sema *sema = nullptr;
};

class PrecompileAction : public clang::ASTFrontendAction {
public:
  std::shared_ptr<clang::PCHBuffer> output = std::make_shared<clang::PCHBuffer>();

private:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<LibraryBodySkipper>(compiler.getSourceManager()));
    consumers.push_back(std::make_unique<ChoreRemover>());
    consumers.push_back(std::make_unique<clang::PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), "", "", output,
        compiler.getCodeGenOpts(), llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>()));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }
};

std::string describeFile(llvm::StringRef path) {
  fs::file_status status;
  if (fs::status(path, status))
    return {};
  return (llvm::Twine(status.getSize()) + ":" +
          llvm::Twine(llvm::sys::toTimeT(status.getLastModificationTime())) + " " + path)
      .str();
}

void appendField(std::string &bytes, uint64_t value) {
  bytes.resize(bytes.size() + FieldBytes);
  llvm::support::endian::write64le(&bytes[bytes.size() - FieldBytes], value);
}

uint64_t takeField(llvm::StringRef &bytes) {
  bytes = bytes.drop_back(FieldBytes);
  return llvm::support::endian::read64le(bytes.end());
}

std::unique_ptr<llvm::MemoryBuffer> build(const Prelude &prelude) {
  std::vector<std::string> arguments = prelude.arguments();
  llvm::append_values(arguments, "-fpch-instantiate-templates", prelude.header());
  clang::DiagnosticConsumer errorCounter;
  const auto compiler = llvm::expectedToOptional(makeCompiler(
      arguments, llvm::makeIntrusiveRefCnt<SourceFileSystem>(nullptr, std::vector<std::string>()),
      errorCounter));
  if (!compiler)
    return nullptr;
  (*compiler)->getLangOpts().CompilingPCH = true;
  (*compiler)->getFrontendOpts().SkipFunctionBodies = prelude.skipLibraryBodies;
  PrecompileAction action;
  if (!(*compiler)->ExecuteAction(action) || !action.output->IsComplete)
    return nullptr;

  std::string stored(action.output->Data.begin(), action.output->Data.end());
  stored += '\0';
  const clang::SourceManager &sources = (*compiler)->getSourceManager();
  for (const auto &file : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    if (!file.first.getName().starts_with(VirtualRoot))
      stored += describeFile(file.first.getName()) + "\n";
  appendField(stored, action.output->Data.size());
  appendField(stored, llvm::xxh3_64bits(stored));
  return llvm::MemoryBuffer::getMemBufferCopy(stored);
}

llvm::StringRef clangBytes(const llvm::MemoryBuffer &stored) {
  llvm::StringRef bytes = stored.getBuffer().drop_back(FieldBytes);
  const uint64_t size = takeField(bytes);
  return bytes.take_front(size);
}

bool isSoundAndCurrent(const llvm::MemoryBuffer &stored) {
  llvm::StringRef bytes = stored.getBuffer();
  if (bytes.size() <= 2 * FieldBytes)
    return false;
  if (const uint64_t checksum = takeField(bytes); checksum != llvm::xxh3_64bits(bytes))
    return false;
  const uint64_t size = takeField(bytes);
  return llvm::all_of(llvm::split(bytes.substr(size + 1).rtrim(), '\n'), [](llvm::StringRef line) {
    return describeFile(line.split(' ').second) == line;
  });
}

std::unique_ptr<llvm::MemoryBuffer> load(const std::string &path) {
  auto stored = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  return stored && isSoundAndCurrent(**stored) ? std::move(*stored) : nullptr;
}

/// Each release and each setting has headers of its own, of megabytes each.
void removeOldHeaders(llvm::StringRef folder) {
  const auto oldest = std::chrono::system_clock::now() - KeptFor;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const llvm::ErrorOr<fs::basic_file_status> status = entry->status();
    if (llvm::sys::path::filename(entry->path()).starts_with("prelude-v") && status &&
        std::max(status->getLastAccessedTime(), status->getLastModificationTime()) < oldest)
      error = fs::remove(entry->path());
  }
}

std::unique_ptr<llvm::MemoryBuffer> loadOrBuild(const Prelude &prelude, llvm::StringRef folder,
                                                const std::string &path) {
  if (auto stored = load(path))
    return stored;
  int lock = -1;
  if (fs::create_directories(folder) || fs::openFileForWrite(path + ".lock", lock))
    return build(prelude);
  const llvm::scope_exit unlock([&] { ::close(lock); });
  // The lock only saves work: the file appears by a rename, so readers never see a part of it.
  ::flock(lock, LOCK_EX);
  if (auto stored = load(path))
    return stored;
  std::unique_ptr<llvm::MemoryBuffer> built = build(prelude);
  if (built)
    llvm::consumeError(replaceFile(path, built->getBuffer()));
  removeOldHeaders(folder);
  return built;
}

std::string fileNameOf(const Prelude &prelude) {
  const std::string identity =
      llvm::join_items("\n", clang::getClangFullVersion(), llvm::utostr(bundledHeadersHash()),
                       prelude.header(), llvm::join(prelude.arguments(), "\n"));
  return (FormatName + llvm::utohexstr(llvm::xxh3_64bits(identity), true) + ".pch").str();
}

} // namespace

std::optional<llvm::StringRef> precompiledHeader(const Prelude &prelude,
                                                 llvm::StringRef cacheFolder) {
  static std::mutex mutex;
  static std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> ready;
  const std::string path = (cacheFolder + "/" + fileNameOf(prelude)).str();
  const std::lock_guard lock(mutex);
  const auto [entry, isNew] = ready.try_emplace(path);
  if (isNew)
    entry->second = cacheFolder.empty() ? build(prelude) : loadOrBuild(prelude, cacheFolder, path);
  return entry->second ? std::optional(clangBytes(*entry->second)) : std::nullopt;
}

} // namespace dcu
