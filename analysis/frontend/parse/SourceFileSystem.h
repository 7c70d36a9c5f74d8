#pragma once

#include "analysis/frontend/parse/Dependencies.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <string>
#include <vector>

namespace dcu {

/// The user's files as Clang should see them: decoded and respelled, each read once.
class UserSources {
public:
  /// `unread` gets a line for each header that is there but cannot be read.
  UserSources(Dependencies &dependencies, std::set<std::string> &unread)
      : dependencies(dependencies), unread(unread) {}

  /// Fails as `readSource` does.
  llvm::Expected<llvm::StringRef> read(llvm::StringRef path);
  void noteAbsent(llvm::StringRef path);
  void noteUnreadable(llvm::StringRef path, llvm::Error cause);

  /// By absolute path.
  const std::map<std::string, std::string> &texts() const { return loaded; }

private:
  Dependencies &dependencies;
  std::set<std::string> &unread;
  std::map<std::string, std::string> loaded;
};

/// The disk as one compilation sees it: the user's sources, the system's headers, the bundled
/// headers, and files that are only in memory.
class SourceFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  /// Files under `plainFolders` are neither decoded nor recorded. With no `sources`, none are.
  SourceFileSystem(UserSources *sources, std::vector<std::string> plainFolders);

  void addFile(llvm::StringRef path, std::string text);
  /// `bytes` must outlive this, and a null character must follow them.
  void addBorrowedFile(llvm::StringRef path, llvm::StringRef bytes);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

private:
  struct Entry {
    llvm::vfs::Status status;
    llvm::StringRef text;
  };

  bool isPlain(llvm::StringRef path) const;
  llvm::ErrorOr<Entry> find(llvm::StringRef path);
  llvm::ErrorOr<Entry> findUserFile(llvm::StringRef path);

  UserSources *sources;
  std::vector<std::string> plainFolders;
  llvm::StringMap<std::string> ownedTexts;
  llvm::StringMap<llvm::StringRef> memoryFiles;
};

} // namespace dcu
