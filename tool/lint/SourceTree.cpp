#include "tool/lint/SourceTree.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

namespace path = llvm::sys::path;

struct Outline {
  std::vector<std::string> includes;
  bool hasMain = false;
};

bool startsMain(llvm::StringRef line) {
  line.consume_front("int");
  line = line.ltrim();
  return line.consume_front("main") && line.ltrim().starts_with("(");
}

Outline outlineOf(llvm::StringRef file) {
  Outline outline;
  const std::string text = searchableText(file);
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim(" \t\xEF\xBB\xBF");
    outline.hasMain |= startsMain(line);
    if (!line.consume_front("#"))
      continue;
    line = line.ltrim();
    if (!line.consume_front("include"))
      continue;
    line = line.ltrim().substr(1);
    outline.includes.push_back(decodeText(line.take_front(line.find_first_of("\">"))).text);
  }
  return outline;
}

/// The file that `#include "name"` in `includer` most likely means, of those with its last part.
const std::string *resolve(llvm::StringRef name, const std::string &includer,
                           llvm::ArrayRef<const std::string *> namesakes) {
  const std::string beside = absolutePath(name, path::parent_path(includer));
  const std::string ending = ("/" + name).str();
  const std::string *best = nullptr;
  for (const std::string *candidate : namesakes) {
    if (*candidate == beside)
      return candidate;
    if (candidate->ends_with(ending) &&
        (!best || folderDistance(includer, *candidate) < folderDistance(includer, *best)))
      best = candidate;
  }
  return best;
}

} // namespace

SourceTree::SourceTree(llvm::ArrayRef<std::string> paths) {
  llvm::StringMap<std::vector<const std::string *>> byName;
  for (const std::string &file : paths)
    byName[path::filename(file)].push_back(&file);
  std::vector<std::string> waiting = paths;
  for (const std::string &file : paths)
    nodes[file];
  for (size_t next = 0; next < waiting.size(); ++next) {
    const std::string file = waiting[next];
    const Outline outline = outlineOf(file);
    nodes[file].hasMain = outline.hasMain;
    for (const std::string &name : outline.includes) {
      const std::string *known = resolve(name, file, byName[path::filename(name)]);
      const std::string included = known ? *known : absolutePath(name, path::parent_path(file));
      // One with an unusual extension, such as `.inc`, may lead on to a file of the set.
      if (!known && (isCodePath(name) || kindOf(included) != FileKind::Regular))
        continue;
      if (!nodes.contains(included))
        waiting.push_back(included);
      nodes[included].includers.push_back(file);
      nodes[file].includes.push_back(included);
    }
  }
  for (const std::string &file : paths) {
    if (!looksLikeGpuCode(file))
      continue;
    nodes[file].isGpuCode = true;
    for (const std::string &includer : includersOf(file))
      nodes[includer].isGpuCode |= !isHeaderPath(includer) && llvm::binary_search(paths, includer);
  }
}

bool SourceTree::isGpuCode(const std::string &file) const {
  const auto node = nodes.find(file);
  return node != nodes.end() && node->second.isGpuCode;
}

std::vector<std::string> SourceTree::includersOf(const std::string &file) const {
  const auto start = nodes.find(file);
  if (start == nodes.end() || (start->second.hasMain && !isHeaderPath(file)))
    return {};
  std::vector<std::string> reached = reach(file, &Node::includers);
  reached.erase(reached.begin());
  return reached;
}

std::vector<std::string> SourceTree::withIncludes(const std::string &file) const {
  return nodes.contains(file) ? reach(file, &Node::includes) : std::vector{file};
}

std::vector<std::string> SourceTree::reach(const std::string &file,
                                           std::vector<std::string> Node::*edges) const {
  llvm::SetVector<llvm::StringRef> reached;
  reached.insert(file);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(nodes.at(reached[next].str()).*edges);
  return {reached.begin(), reached.end()};
}

std::vector<std::string> SourceTree::gpuFiles() const {
  std::vector<std::string> files;
  for (const auto &[file, node] : nodes)
    if (node.isGpuCode)
      files.push_back(file);
  return files;
}

} // namespace dcu
