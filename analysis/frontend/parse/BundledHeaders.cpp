#include "analysis/frontend/parse/BundledHeaders.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/xxhash.h"

#include <string>
#include <vector>

namespace dcu {
namespace {

struct EmbeddedFile {
  llvm::StringLiteral name;
  llvm::StringLiteral text;
};

constexpr EmbeddedFile EmbeddedFiles[] = {
#include "BundledHeaders.inc"
};

struct StandIn {
  llvm::GlobPattern names;
  std::string text;
};

std::optional<llvm::StringRef> embeddedFile(llvm::StringRef name) {
  for (const EmbeddedFile &file : EmbeddedFiles)
    if (file.name == name)
      return file.text;
  return std::nullopt;
}

std::vector<StandIn> readStandIns() {
  std::vector<StandIn> standIns;
  for (const llvm::StringRef line : llvm::split(*embeddedFile("names.txt"), '\n')) {
    if (line.empty() || line.starts_with("#"))
      continue;
    const auto [names, header] = line.split(' ');
    standIns.push_back({llvm::cantFail(llvm::GlobPattern::create(names)),
                        ("#include <" + header.trim() + ">\n").str()});
  }
  return standIns;
}

} // namespace

std::optional<llvm::StringRef> bundledHeader(llvm::StringRef name) {
  if (name.starts_with("dcu/"))
    return embeddedFile(name);
  static const std::vector<StandIn> StandIns = readStandIns();
  for (const StandIn &standIn : StandIns)
    if (standIn.names.match(name))
      return standIn.text;
  return std::nullopt;
}

uint64_t bundledHeadersHash() {
  uint64_t hash = 0;
  for (const EmbeddedFile &file : EmbeddedFiles)
    hash = hash * 31 + llvm::xxh3_64bits(file.text);
  return hash;
}

} // namespace dcu
