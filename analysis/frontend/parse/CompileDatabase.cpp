#include "analysis/frontend/parse/CompileDatabase.h"

#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Overlay.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <mutex>

namespace dcu {
namespace {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";
constexpr llvm::StringLiteral Wrappers[] = {"ccache", "sccache", "distcc", "icecc"};
constexpr llvm::StringLiteral GpuHints[] = {
    "hipcc", "dcc ", "nvcc", "--offload-arch", "-x hip", "-xhip", "-x cu", ".hip", ".cu "};

struct Entry {
  std::string folder;
  std::string file;
  /// One of these two is empty. Commands are split only when they are needed.
  std::vector<std::string> arguments;
  std::string command;
  bool isGpu = false;
};
using Database = std::vector<Entry>;

void from_json(const Json &json, Entry &entry) {
  readField(json, "directory", entry.folder);
  readField(json, "file", entry.file);
  entry.arguments = json.value("arguments", entry.arguments);
  entry.command = json.value("command", entry.command);
  if (entry.arguments.empty() && entry.command.empty())
    throw std::range_error("the entry for " + entry.file + " has no command");
}

llvm::Expected<Database> readDatabase(const std::string &path) {
  llvm::Expected<SourceText> source = readSource(path);
  llvm::Expected<Json> json = source ? parseJson(source->text) : source.takeError();
  llvm::Expected<Database> database = json ? fromJson<Database>(*json) : json.takeError();
  if (!database)
    return database.takeError();
  for (Entry &entry : *database) {
    entry.folder = absolutePath(entry.folder, llvm::sys::path::parent_path(path));
    entry.file = absolutePath(entry.file, entry.folder);
    const std::string line = entry.command + llvm::join(entry.arguments, " ") + " ";
    entry.isGpu =
        llvm::any_of(GpuHints, [&](auto hint) { return llvm::StringRef(line).contains(hint); });
  }
  return database;
}

/// Remembers what it has read, so that forked workers find it ready.
llvm::Expected<const Database &> loadDatabase(const std::string &path) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, llvm::sys::TimePoint<>, uint64_t>, Database> loaded;
  llvm::sys::fs::file_status status;
  std::ignore = llvm::sys::fs::status(path, status);
  const std::optional<std::string> *overlaid = Overlay::find(path);
  const std::tuple key(path, status.getLastModificationTime(),
                       overlaid ? llvm::xxh3_64bits(overlaid->value_or("")) : status.getSize());
  const std::lock_guard lock(mutex);
  if (const auto known = loaded.find(key); known != loaded.end())
    return known->second;
  llvm::Expected<Database> database = readDatabase(path);
  if (!database)
    return database.takeError();
  return loaded[key] = std::move(*database);
}

std::optional<std::string> findDatabase(llvm::StringRef path, Dependencies &dependencies) {
  while (!(path = llvm::sys::path::parent_path(path)).empty())
    for (const llvm::StringRef below : {".", "build"})
      if (std::string candidate = absolutePath((below + "/" + DatabaseName).str(), path);
          dependencies.probe(candidate))
        return candidate;
  return std::nullopt;
}

/// Shared leading folders count most, then a shared stem, then being no deeper.
std::tuple<size_t, bool, int> nearness(llvm::StringRef a, llvm::StringRef b) {
  const size_t common = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  return {a.take_front(common).count('/'), llvm::sys::path::stem(a) == llvm::sys::path::stem(b),
          -static_cast<int>(a.count('/'))};
}

Flags flagsOf(const Entry &entry, Dependencies &dependencies) {
  const std::vector<std::string> words =
      entry.arguments.empty() ? splitCommand(entry.command) : entry.arguments;
  const auto command = llvm::ArrayRef(words).drop_while([](const std::string &word) {
    return llvm::is_contained(Wrappers, llvm::sys::path::filename(word));
  });
  Flags flags;
  if (!command.empty()) {
    flags.addCompiler(command.front());
    flags.add(command.drop_front(), entry.folder, dependencies);
  }
  return flags;
}

/// How plainly a command is for a GPU. Both of a file's commands may name `k.cu`, so what the
/// compiler and its flags say comes first.
auto gpuRank(const Entry &entry, Dependencies &dependencies) {
  const Flags flags = flagsOf(entry, dependencies);
  const auto isPlainLanguage = [](llvm::StringRef word) {
    return llvm::is_contained({"c++", "-xc++", "c", "-xc"}, word);
  };
  return std::tuple(llvm::none_of(flags.verbatim, isPlainLanguage),
                    flags.dialect || flags.target || flags.cudaArchitecture, entry.isGpu);
}

const Entry *findEntry(const Database &database, llvm::StringRef path, Dependencies &dependencies) {
  const llvm::StringRef name = llvm::sys::path::filename(path);
  const Entry *own = nullptr;
  const Entry *nearest = nullptr;
  for (const Entry &entry : database) {
    if (llvm::sys::path::filename(entry.file) == name &&
        (entry.file == path || llvm::sys::fs::equivalent(entry.file, path)) &&
        (!own || gpuRank(entry, dependencies) > gpuRank(*own, dependencies)))
      own = &entry;
    if (entry.isGpu && (!nearest || nearness(entry.file, path) > nearness(nearest->file, path)))
      nearest = &entry;
  }
  // The nearest may have several commands too.
  return own || !nearest ? own : findEntry(database, nearest->file, dependencies);
}

} // namespace

llvm::Expected<Flags> flagsFromDatabase(llvm::StringRef path, llvm::StringRef buildFolder,
                                        Dependencies &dependencies, std::set<std::string> &unread) {
  std::optional<std::string> file;
  if (buildFolder.empty()) {
    file = findDatabase(path, dependencies);
  } else {
    file = llvm::sys::fs::is_regular_file(buildFolder) ? absolutePath(buildFolder)
                                                       : absolutePath(DatabaseName, buildFolder);
    dependencies.probe(*file);
  }
  if (!file)
    return Flags();

  llvm::Expected<const Database &> database = loadDatabase(*file);
  if (!database) {
    const std::string problem = *file + ": " + llvm::toString(database.takeError());
    if (!buildFolder.empty())
      return llvm::createStringError(problem);
    unread.insert("ignored " + problem);
    return Flags();
  }
  const Entry *entry = findEntry(*database, path, dependencies);
  return entry ? flagsOf(*entry, dependencies) : Flags();
}

} // namespace dcu
