#include "support/Files.h"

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

std::error_code writeThenRename(const std::string &path, llvm::StringRef bytes,
                                const fs::file_status &old) {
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
    error = fs::rename(temporary, path);
  if (error)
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
  return fs::real_path(path, result) ? absolutePath(path) : std::string(result);
}

std::optional<llvm::StringRef> pathInside(llvm::StringRef path, llvm::StringRef folder) {
  if (path.consume_front(folder.rtrim('/')) && path.consume_front("/"))
    return path;
  return std::nullopt;
}

std::optional<std::string> findFolderWith(llvm::StringRef name, llvm::StringRef folder) {
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder))
    if (fs::exists(folder + "/" + name))
      return folder.str();
  return std::nullopt;
}

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    return fileError("read", path, error.message());
  if (!fs::is_regular_file(status))
    return fileError("read", path, "not a regular file");
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!buffer)
    return fileError("read", path, buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef bytes) {
  fs::file_status old;
  std::ignore = fs::status(path, old);
  const bool isStream = (fs::exists(old) && !fs::is_regular_file(old)) ||
                        path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  const std::error_code error =
      isStream ? writeInPlace(path, bytes) : writeThenRename(realPath(path), bytes, old);
  return error ? fileError("write", path, error.message()) : llvm::Error::success();
}

bool modifiedSince(llvm::StringRef path, llvm::sys::TimePoint<> start) {
  fs::file_status status;
  if (fs::status(path, status))
    return false;
  const llvm::sys::TimePoint<> written = status.getLastModificationTime();
  return written >= start && written <= std::chrono::system_clock::now() + ClockSkew;
}

} // namespace dcu
