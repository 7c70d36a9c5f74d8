#include "tool/options/PathPatterns.h"

#include "support/Files.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

constexpr size_t MostAlternatives = 1024;

/// `**/` may stand for no folder at all, and a glob's `*` already spans folders.
std::string withOptionalFolders(llvm::StringRef pattern) {
  const size_t at = pattern.find("**/");
  if (at == llvm::StringRef::npos)
    return pattern.str();
  return pattern.take_front(at).str() + "{,*/}" + withOptionalFolders(pattern.drop_front(at + 3));
}

} // namespace

llvm::Error PathPatterns::add(llvm::StringRef pattern, llvm::StringRef folder) {
  llvm::StringRef rest = pattern.rtrim('/');
  const bool anchored = rest.contains('/');
  while (rest.consume_front("../"))
    folder = folder == "/" ? folder : llvm::sys::path::parent_path(folder);
  if (const auto inside = pathInside(rest, folder))
    rest = *inside;
  rest = llvm::sys::path::remove_leading_dotslash(rest).ltrim('/');

  auto text = std::make_shared<const std::string>(withOptionalFolders(rest));
  llvm::Expected<llvm::GlobPattern> glob = llvm::GlobPattern::create(*text, MostAlternatives);
  if (!glob)
    return llvm::createStringError("bad pattern '" + pattern + "': " + toString(glob.takeError()));
  patterns.push_back({folder.str(), realPath(folder), anchored, std::move(text), std::move(*glob)});
  return llvm::Error::success();
}

bool PathPatterns::Pattern::matches(llvm::StringRef absolute) const {
  namespace path = llvm::sys::path;
  std::optional<llvm::StringRef> inside = pathInside(absolute, folder);
  if (!inside)
    inside = pathInside(absolute, realFolder);
  // A pattern for names holds anywhere, but not for the folders above a file outside.
  llvm::StringRef rest = inside ? *inside : anchored ? "" : path::filename(absolute);
  for (; !rest.empty(); rest = path::parent_path(rest))
    if (glob.match(anchored ? rest : path::filename(rest)))
      return true;
  return false;
}

bool PathPatterns::matches(llvm::StringRef absolute) const {
  return llvm::any_of(patterns, [&](const Pattern &pattern) { return pattern.matches(absolute); });
}

} // namespace dcu
