#include "tool/lint/LinkGraph.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/frontend/parse/SourceText.h"
#include "tool/lint/Tokens.h"

#include "llvm/ADT/StringSet.h"

namespace dcu {
namespace {

namespace tok = clang::tok;

/// Without a limit, every change to a library would have all of it analysed.
constexpr size_t MostIndirectPartners = 32;
/// What may stand before a parenthesis in a declaration without being its name.
constexpr llvm::StringLiteral NotNames[] = {
    "__launch_bounds__", "__attribute__", "decltype", "noexcept", "operator", "alignas", "main"};

struct Names {
  /// The functions that other files can call.
  llvm::StringSet<> defined;
  /// The functions that are the file's own.
  llvm::StringSet<> local;
  /// The names and the strings in bodies and macros: a module's kernel is loaded by a string.
  llvm::StringSet<> used;
};

class NameReader {
public:
  Names names;

  void see(const clang::Token &token, llvm::StringRef text) {
    if (token.isAtStartOfLine())
      inDirective = token.is(tok::hash);
    if ((inDirective || depth > 0) && token.isOneOf(tok::raw_identifier, tok::string_literal))
      names.used.insert(text.trim('"'));
    if (inDirective || token.is(tok::comment))
      return;
    if (depth > 0)
      depth += token.is(tok::l_brace) - token.is(tok::r_brace);
    else
      seeOutsideBodies(token, text);
  }

private:
  void seeOutsideBodies(const clang::Token &token, llvm::StringRef text) {
    if (token.is(tok::l_brace)) {
      for (const llvm::StringRef name : open.names)
        (open.isLocal ? names.local : names.defined).insert(name);
      depth = open.isScope && open.names.empty() ? 0 : 1;
    }
    if (token.isOneOf(tok::l_brace, tok::r_brace, tok::semi)) {
      open = {};
      return;
    }
    if (token.is(tok::l_paren) && open.parentheses == 0 && !open.last.empty() &&
        !open.inInitialisers && !llvm::is_contained(NotNames, open.last))
      open.names.push_back(open.last);
    open.parentheses += token.is(tok::l_paren) - token.is(tok::r_paren);
    open.inInitialisers |=
        token.isOneOf(tok::colon, tok::equal) && open.parentheses == 0 && !open.names.empty();
    open.isScope |= text == "namespace" || text == "extern";
    open.isLocal |= text == "static";
    open.last = token.is(tok::raw_identifier) ? text : "";
  }

  /// The declaration that is being read.
  struct {
    /// Its own, and those of the macros that it starts with.
    llvm::SmallVector<llvm::StringRef, 2> names;
    llvm::StringRef last;
    int parentheses = 0;
    bool inInitialisers = false;
    bool isScope = false;
    bool isLocal = false;
  } open;
  /// Of braces, but for those of namespaces.
  int depth = 0;
  bool inDirective = false;
};

class Graph {
public:
  explicit Graph(const SourceTree &tree) : tree(tree) {
    for (const std::string &file : tree.gpuFiles())
      if (tree.includersOf(file).empty() || !isHeaderPath(file))
        units[file] = tree.withIncludes(file);
    for (const auto &[unit, parts] : units)
      for (const std::string &part : parts)
        for (const llvm::StringRef name : namesOf(part).defined.keys())
          definers[name].push_back(unit);
    for (const auto &[unit, parts] : units)
      link(unit, parts);
  }

  std::map<std::string, std::set<std::string>> partners;

private:
  const Names &namesOf(const std::string &file) {
    const auto [entry, isNew] = names.try_emplace(file);
    if (isNew) {

      NameReader reader;
      forEachToken(searchableText(file),
                   [&](auto &token, llvm::StringRef text) { reader.see(token, text); });
      entry->second = std::move(reader.names);
    }
    return entry->second;
  }

  void link(const std::string &unit, llvm::ArrayRef<std::string> parts) {
    llvm::StringSet<> seen;
    for (const std::string &part : parts) {
      seen.insert_range(namesOf(part).local.keys());
      // A header's function may have overloads elsewhere, but rarely.
      seen.insert_range(namesOf(part).defined.keys());
    }
    for (const std::string &part : parts)
      for (const llvm::StringRef name : namesOf(part).used.keys())
        if (const auto known = definers.find(name);
            known != definers.end() && seen.insert(name).second)
          linkToNearest(unit, known->second);
  }

  void linkToNearest(const std::string &user, llvm::ArrayRef<llvm::StringRef> candidates) {
    std::optional<std::pair<size_t, size_t>> least;
    std::vector<std::string> nearest;
    for (const llvm::StringRef definer : candidates) {
      const auto distance = folderDistance(user, definer);
      if ((least && distance > *least) || (tree.hasMain(user) && tree.hasMain(definer.str())))
        continue;
      if (std::exchange(least, distance) != distance)
        nearest.clear();
      nearest.push_back(definer.str());
    }
    // Equally near definitions in several folders are those of other programs.
    if (!llvm::all_equal(
            llvm::map_range(nearest, [](llvm::StringRef path) { return path.rsplit('/').first; })))
      return;
    for (const std::string &definer : nearest) {
      partners[user].insert(definer);
      partners[definer].insert(user);
    }
  }

  const SourceTree &tree;
  /// The files that are compiled, each with itself and what it includes.
  std::map<std::string, std::vector<std::string>> units;
  std::map<std::string, Names> names;
  llvm::StringMap<std::vector<llvm::StringRef>> definers;
};

} // namespace

std::set<std::string> linkedTo(const std::set<std::string> &files, const SourceTree &tree) {
  if (files.empty())
    return {};
  Graph graph(tree);
  std::set<std::string> linked;
  size_t direct = 0;
  for (std::set<std::string> ring = files; !ring.empty();) {
    std::set<std::string> next;
    for (const std::string &file : ring)
      for (const std::string &partner : graph.partners[file])
        if (!files.contains(partner) && !linked.contains(partner))
          next.insert(partner);
    if (linked.empty())
      direct = next.size();
    if (linked.size() + next.size() > direct + MostIndirectPartners)
      break;
    linked.insert(next.begin(), next.end());
    ring = std::move(next);
  }
  return linked;
}

} // namespace dcu
