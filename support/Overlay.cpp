#include "support/Overlay.h"

#include "support/Files.h"

#include <utility>

namespace dcu {
namespace {

const Overlay *innermost = nullptr;

} // namespace

Overlay::Overlay(Files given) : outer(std::exchange(innermost, this)) {
  for (auto &[path, bytes] : given)
    files[realPath(path)] = std::move(bytes);
}

Overlay::~Overlay() { innermost = outer; }

unsigned Overlay::depth() {
  unsigned count = 0;
  for (const Overlay *layer = innermost; layer; layer = layer->outer)
    ++count;
  return count;
}

const std::optional<std::string> *Overlay::find(llvm::StringRef path) {
  const std::string real = innermost ? realPath(path) : "";
  for (const Overlay *layer = innermost; layer; layer = layer->outer)
    if (const auto file = layer->files.find(real); file != layer->files.end())
      return &file->second;
  return nullptr;
}

std::vector<std::string> Overlay::namesIn(llvm::StringRef folder) {
  const std::string prefix = innermost ? realPath(folder) + "/" : "";
  std::vector<std::string> names;
  for (const Overlay *layer = innermost; layer; layer = layer->outer)
    for (auto file = layer->files.lower_bound(prefix);
         file != layer->files.end() && file->first.starts_with(prefix); ++file)
      names.emplace_back(llvm::StringRef(file->first).substr(prefix.size()).split('/').first);
  return names;
}

} // namespace dcu
