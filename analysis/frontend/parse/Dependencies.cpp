#include "analysis/frontend/parse/Dependencies.h"

#include "llvm/Support/FileSystem.h"

namespace dcu {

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
