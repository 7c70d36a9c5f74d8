#include "support/Files.h"

#include "support/Overlay.h"
#include "support/Signals.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

/// How far a file server's clock may be ahead. A later time is a wrong date, not a fresh write.
constexpr std::chrono::seconds ClockSkew{2};

llvm::Error fileError(llvm::StringRef action, llvm::StringRef path, const llvm::Twine &cause) {
  return llvm::createStringError("cannot " + action + " " + path + ": " + cause);
}

std::error_code writeAll(int descriptor, llvm::StringRef bytes) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << bytes;
  out.close();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

/// Writes what is to replace the file at the real path `path`, and returns where.
llvm::ErrorOr<std::string> writeBeside(const std::string &path, llvm::StringRef bytes) {
  fs::file_status old;
  std::ignore = fs::status(path, old);
  // Only the name is a pattern: a '%' in the folder's path must stay as it is.
  llvm::SmallString<32> name;
  fs::createUniquePath(".dcu-lint-%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
  const std::string temporary = absolutePath(name, llvm::sys::path::parent_path(path));
  int descriptor = -1;
  if (const std::error_code error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew))
    return error;
  std::error_code error;
  if (fs::exists(old)) {
    // Only root may give a file away, so this is allowed to fail.
    std::ignore = fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
    error = fs::setPermissions(descriptor, old.permissions());
  }
  if (const std::error_code writeError = writeAll(descriptor, bytes))
    error = writeError;
  if (!error)
    return temporary;
  std::ignore = fs::remove(temporary);
  return error;
}

std::error_code writeInPlace(llvm::StringRef path, llvm::StringRef bytes) {
  int descriptor = -1;
  const std::error_code error =
      fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting, fs::OF_Append);
  return error ? error : writeAll(descriptor, bytes);
}

} // namespace

std::string absolutePath(llvm::StringRef path, llvm::StringRef base) {
  llvm::SmallString<256> result(path);
  if (!base.empty())
    llvm::sys::path::make_absolute(base, result);
  std::ignore = fs::make_absolute(result);
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return std::string(result);
}

std::string realPath(llvm::StringRef path) {
  llvm::SmallString<256> result;
  if (!fs::real_path(path, result))
    return std::string(result);
  // LLVM reads `//name` as a host, which has no folder above it.
  const std::string whole =
      absolutePath(path.starts_with("//") ? "/" + path.ltrim('/').str() : path.str());
  const llvm::StringRef folder = llvm::sys::path::parent_path(whole);
  return folder.empty() ? whole : absolutePath(llvm::sys::path::filename(whole), realPath(folder));
}

std::optional<llvm::StringRef> pathInside(llvm::StringRef path, llvm::StringRef folder) {
  if (path.consume_front(folder.rtrim('/')) && path.consume_front("/"))
    return path;
  return std::nullopt;
}

std::optional<std::string> findFolderWith(llvm::StringRef name, llvm::StringRef folder) {
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder))
    if (pathExists((folder + "/" + name).str()))
      return folder.str();
  return std::nullopt;
}

FileKind kindOf(llvm::StringRef path) {
  const std::optional<std::string> *overlaid = Overlay::find(path);
  if (overlaid && *overlaid)
    return FileKind::Regular;
  fs::file_status status;
  if (overlaid || fs::status(path, status))
    return Overlay::namesIn(path).empty() ? FileKind::Missing : FileKind::Folder;
  if (fs::is_directory(status))
    return FileKind::Folder;
  return fs::is_regular_file(status) ? FileKind::Regular : FileKind::Other;
}

llvm::Expected<std::vector<FolderEntry>> listFolder(llvm::StringRef folder) {
  std::map<std::string, bool> isFolder;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    // Some file systems give no type in a listing.
    const bool isKnown = entry->type() != fs::file_type::type_unknown;
    isFolder[entry->path()] = (isKnown ? entry->type() : fs::get_file_type(entry->path(), false)) ==
                              fs::file_type::directory_file;
  }
  const std::vector<std::string> overlaid = Overlay::namesIn(folder);
  if (error && overlaid.empty())
    return llvm::errorCodeToError(error);
  for (const std::string &name : overlaid) {
    llvm::SmallString<256> path(folder);
    llvm::sys::path::append(path, name);
    if (const FileKind kind = kindOf(path); kind == FileKind::Missing)
      isFolder.erase(std::string(path));
    else
      isFolder[std::string(path)] = kind == FileKind::Folder;
  }
  std::vector<FolderEntry> entries;
  entries.reserve(isFolder.size());
  for (const auto &[path, kind] : isFolder)
    entries.push_back({path, kind});
  return entries;
}

llvm::Expected<std::string> readBytes(llvm::StringRef path, uint64_t limit) {
  if (const std::optional<std::string> *bytes = Overlay::find(path)) {
    if (!*bytes)
      return llvm::errorCodeToError(std::make_error_code(std::errc::no_such_file_or_directory));
    return **bytes;
  }
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    return llvm::errorCodeToError(error);
  if (!fs::is_regular_file(status))
    return llvm::createStringError("not a regular file");
  if (status.getSize() > limit)
    return llvm::createStringError("larger than the limit of " + llvm::Twine(limit >> 20) + " MiB");
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!buffer)
    return llvm::errorCodeToError(buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  llvm::Expected<std::string> bytes = readBytes(path, UINT64_MAX);
  if (!bytes)
    return fileError("read", path, toString(bytes.takeError()));
  return bytes;
}

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef bytes) {
  fs::file_status old;
  std::ignore = fs::status(path, old);
  const bool isStream = (fs::exists(old) && !fs::is_regular_file(old)) ||
                        path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  if (!isStream)
    return replaceFiles({{.path = path.str(), .after = bytes.str()}});
  const std::error_code error = writeInPlace(path, bytes);
  return error ? fileError("write", path, error.message()) : llvm::Error::success();
}

llvm::Error replaceFiles(llvm::ArrayRef<Replacement> replacements) {
  const DeferredSignals deferred;
  // All that needs room on the disk comes before the first file changes.
  std::vector<std::string> temporaries;
  size_t renamed = 0;
  const auto giveUp = [&](const Replacement &failed, std::error_code cause) {
    llvm::Error error = fileError("write", failed.path, cause.message());
    for (const std::string &temporary : llvm::drop_begin(temporaries, renamed))
      std::ignore = fs::remove(temporary);
    for (const Replacement &done : replacements.take_front(renamed))
      error = llvm::joinErrors(std::move(error), replaceFile(done.path, done.before));
    return error;
  };
  for (const Replacement &one : replacements) {
    const llvm::ErrorOr<std::string> temporary = writeBeside(realPath(one.path), one.after);
    if (!temporary)
      return giveUp(one, temporary.getError());
    temporaries.push_back(*temporary);
  }
  for (; renamed < replacements.size(); ++renamed)
    if (const std::error_code error =
            fs::rename(temporaries[renamed], realPath(replacements[renamed].path)))
      return giveUp(replacements[renamed], error);
  return llvm::Error::success();
}

bool modifiedSince(llvm::StringRef path, llvm::sys::TimePoint<> start) {
  fs::file_status status;
  if (Overlay::find(path) || fs::status(path, status))
    return false;
  const llvm::sys::TimePoint<> written = status.getLastModificationTime();
  return written >= start && written <= std::chrono::system_clock::now() + ClockSkew;
}

std::pair<size_t, size_t> folderDistance(llvm::StringRef from, llvm::StringRef to) {
  const size_t same =
      std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first - from.begin();
  return {from.substr(same).count('/'), to.substr(same).count('/')};
}

} // namespace dcu
