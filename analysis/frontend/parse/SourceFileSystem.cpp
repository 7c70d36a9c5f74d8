#include "analysis/frontend/parse/SourceFileSystem.h"

#include "analysis/frontend/parse/BundledHeaders.h"
#include "analysis/frontend/parse/SourceText.h"
#include "analysis/frontend/parse/Spelling.h"
#include "support/Files.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace dcu {
namespace {

using llvm::sys::fs::file_type;

class TextFile : public llvm::vfs::File {
public:
  TextFile(llvm::vfs::Status status, llvm::StringRef text) : state(std::move(status)), text(text) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return state; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(text, name.str());
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status state;
  llvm::StringRef text;
};

llvm::vfs::Status virtualStatus(llvm::StringRef path, file_type type, uint64_t size) {
  const llvm::sys::fs::UniqueID id(UINT64_MAX, llvm::xxh3_64bits(path));
  return {path, id, {}, 0, 0, size, type, llvm::sys::fs::all_read};
}

std::error_code noSuchFile() { return std::make_error_code(std::errc::no_such_file_or_directory); }

} // namespace

llvm::Expected<llvm::StringRef> UserSources::read(llvm::StringRef path) {
  const std::string key = absolutePath(path);
  if (const auto known = loaded.find(key); known != loaded.end())
    return known->second;
  dependencies.read.insert(key);
  llvm::Expected<SourceText> source = readSource(path);
  if (!source)
    return source.takeError();
  return loaded[key] = respellForClang(std::move(*source));
}

void UserSources::noteAbsent(llvm::StringRef path) {
  dependencies.absent.insert(absolutePath(path));
}

void UserSources::noteUnreadable(llvm::StringRef path, llvm::Error cause) {
  unread.insert((llvm::sys::path::filename(path) + ": " + toString(std::move(cause))).str());
}

SourceFileSystem::SourceFileSystem(UserSources *sources, std::vector<std::string> plainFolders)
    : ProxyFileSystem(llvm::vfs::getRealFileSystem()), sources(sources),
      plainFolders(std::move(plainFolders)) {}

void SourceFileSystem::addFile(llvm::StringRef path, std::string text) {
  addBorrowedFile(path, ownedTexts[path] = std::move(text));
}

void SourceFileSystem::addBorrowedFile(llvm::StringRef path, llvm::StringRef bytes) {
  memoryFiles[path] = bytes;
}

bool SourceFileSystem::isPlain(llvm::StringRef path) const {
  if (path.starts_with(VirtualRoot) || memoryFiles.contains(path))
    return false;
  return !sources || llvm::any_of(plainFolders, [&](const std::string &folder) {
    return pathInside(path, folder).has_value();
  });
}

llvm::ErrorOr<SourceFileSystem::Entry> SourceFileSystem::find(llvm::StringRef path) {
  std::optional<llvm::StringRef> text;
  if (const auto file = memoryFiles.find(path); file != memoryFiles.end())
    text = file->second;
  else if (!path.starts_with(VirtualRoot))
    return findUserFile(path);
  else if (path.contains("/../"))
    return noSuchFile();
  else if (llvm::StringRef name = path; name.consume_front(BundledFolder))
    text = bundledHeader(name.ltrim('/'));
  // The stand-ins' names are globs, so any other virtual path may be a folder of theirs.
  if (!text)
    return Entry{virtualStatus(path, file_type::directory_file, 0), {}};
  return Entry{virtualStatus(path, file_type::regular_file, text->size()), *text};
}

llvm::ErrorOr<SourceFileSystem::Entry> SourceFileSystem::findUserFile(llvm::StringRef path) {
  const FileKind kind = kindOf(path);
  if (kind == FileKind::Missing) {
    sources->noteAbsent(path);
    return noSuchFile();
  }
  llvm::ErrorOr<llvm::vfs::Status> status = ProxyFileSystem::status(path);
  // What only an overlay has must still be one file under all its names, for `#pragma once`.
  if (!status)
    status = llvm::vfs::Status::copyWithNewName(
        virtualStatus(
            realPath(path),
            kind == FileKind::Folder ? file_type::directory_file : file_type::regular_file, 0),
        path);
  if (kind == FileKind::Folder)
    return Entry{*status, {}};
  // A header that cannot be read counts as missing, which is not fatal.
  llvm::Expected<llvm::StringRef> text = sources->read(path);
  if (!text) {
    sources->noteUnreadable(path, text.takeError());
    return noSuchFile();
  }
  return Entry{llvm::vfs::Status::copyWithNewSize(*status, text->size()), *text};
}

llvm::ErrorOr<llvm::vfs::Status> SourceFileSystem::status(const llvm::Twine &path) {
  const std::string name = path.str();
  if (isPlain(name))
    return ProxyFileSystem::status(name);
  const llvm::ErrorOr<Entry> entry = find(name);
  if (!entry)
    return entry.getError();
  return entry->status;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
SourceFileSystem::openFileForRead(const llvm::Twine &path) {
  const std::string name = path.str();
  if (isPlain(name))
    return ProxyFileSystem::openFileForRead(name);
  const llvm::ErrorOr<Entry> entry = find(name);
  if (!entry)
    return entry.getError();
  if (entry->status.isDirectory())
    return noSuchFile();
  return std::make_unique<TextFile>(entry->status, entry->text);
}

} // namespace dcu
