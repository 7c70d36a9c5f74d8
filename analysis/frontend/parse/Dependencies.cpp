#include "analysis/frontend/parse/Dependencies.h"

#include "support/Files.h"

namespace dcu {

bool Dependencies::probe(const std::string &path) {
  const FileKind kind = kindOf(path);
  if (kind == FileKind::Missing)
    absent.insert(path);
  if (kind == FileKind::Regular)
    read.insert(path);
  return kind == FileKind::Regular;
}

} // namespace dcu
