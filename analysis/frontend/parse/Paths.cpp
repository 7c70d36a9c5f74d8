#include "analysis/frontend/parse/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dcu {

std::string absolutePath(llvm::StringRef path, llvm::StringRef base) {
  llvm::SmallString<256> result = path;
  if (!base.empty())
    llvm::sys::path::make_absolute(base, result);
  if (llvm::sys::fs::make_absolute(result))
    return path.str();
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return result.str().str();
}

bool isWithin(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.starts_with("/"));
}

bool Dependencies::probe(const std::string &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status)) {
    absent.insert(path);
    return false;
  }
  if (!llvm::sys::fs::is_regular_file(status))
    return false;
  read.insert(path);
  return true;
}

} // namespace dcu
