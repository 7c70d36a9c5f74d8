#include "tool/lint/LinkGraph.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"
#include "tool/lint/Tokens.h"

#include "llvm/ADT/StringSet.h"

namespace dcu {
namespace {

namespace tok = clang::tok;

/// Without a limit, every change to a library would have all of it analysed.
constexpr size_t MostIndirectPartners = 32;
/// What may stand before a parenthesis in a declaration without being its name.
constexpr llvm::StringLiteral NotNames[] = {
    "__launch_bounds__", "__attribute__", "decltype", "noexcept", "operator",
    "alignas",           "main",          "template", "std"};

struct Names {
  /// The functions that other files can call, and the classes that members are defined of.
  llvm::StringSet<> defined;
  llvm::StringSet<> kernels;
  /// The functions that have no body here.
  llvm::StringSet<> declared;
  llvm::StringSet<> classes;
  /// The names in bodies and macros.
  llvm::StringSet<> used;
  /// A module's kernel is loaded by one.
  llvm::StringSet<> strings;
};

class NameReader {
public:
  Names names;

  void see(const clang::Token &token, llvm::StringRef text) {
    if (token.isAtStartOfLine())
      inDirective = token.is(tok::hash);
    if (token.is(tok::string_literal))
      names.strings.insert(text.trim('"'));
    if ((inDirective || depth > 0) && token.is(tok::raw_identifier))
      names.used.insert(text);
    if (inDirective || token.is(tok::comment))
      return;
    if (depth > 0)
      depth += token.is(tok::l_brace) - token.is(tok::r_brace);
    else if (token.isOneOf(tok::l_brace, tok::r_brace, tok::semi))
      endHead(token.is(tok::l_brace));
    else
      continueHead(token, text);
  }

private:
  void continueHead(const clang::Token &token, llvm::StringRef text) {
    const bool isOutermost = head.parentheses == 0 && !head.inInitialisers;
    if (isOutermost && token.isOneOf(tok::l_paren, tok::coloncolon, tok::less) &&
        !head.last.empty() && !llvm::is_contained(NotNames, head.last))
      head.names.push_back(head.last);
    if (head.last == "class" || head.last == "struct")
      head.className = text;
    head.parentheses += token.is(tok::l_paren) - token.is(tok::r_paren);
    head.isFunction |= token.is(tok::l_paren);
    head.inInitialisers |= isOutermost && head.isFunction && token.isOneOf(tok::colon, tok::equal);
    head.isScope |= text == "namespace" || text == "extern";
    head.isLocal |= text == "static";
    head.isKernel |= text == "__global__";
    head.last = token.is(tok::raw_identifier) ? text : "";
  }

  void endHead(bool hasBody) {
    if (head.isFunction && !head.isLocal)
      (hasBody ? names.defined : names.declared).insert_range(head.names);
    if (hasBody && head.isKernel)
      names.kernels.insert_range(head.names);
    if (hasBody && !head.isFunction && !head.className.empty())
      names.classes.insert(head.className);
    depth = hasBody && (head.isFunction || !head.isScope) ? 1 : 0;
    head = {};
  }

  /// The declaration that is being read, up to its body.
  struct {
    /// Its own name is among them, and so is its class.
    llvm::SmallVector<llvm::StringRef, 2> names;
    llvm::StringRef className;
    llvm::StringRef last;
    int parentheses = 0;
    bool isFunction = false;
    bool inInitialisers = false;
    bool isScope = false;
    bool isLocal = false;
    bool isKernel = false;
  } head;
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
    for (const auto &[unit, parts] : units) {
      for (const std::string &part : parts) {
        for (const llvm::StringRef name : namesOf(part).defined.keys())
          definers[name].push_back(unit);
        for (const llvm::StringRef name : namesOf(part).kernels.keys())
          kernelDefiners[name].push_back(unit);
      }
    }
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
    const auto anyPartHas = [&](llvm::StringSet<> Names::*set, llvm::StringRef name) {
      return llvm::any_of(
          parts, [&](const std::string &part) { return (namesOf(part).*set).contains(name); });
    };
    for (const std::string &part : parts) {
      const Names &own = namesOf(part);
      for (const llvm::StringRef name : own.declared.keys())
        if (definers.contains(name) && anyPartHas(&Names::used, name) &&
            !anyPartHas(&Names::defined, name))
          linkToNearest(unit, definers[name]);
      for (const llvm::StringRef name : own.strings.keys())
        if (kernelDefiners.contains(name) && !anyPartHas(&Names::defined, name))
          linkToNearest(unit, kernelDefiners[name]);
      for (const llvm::StringRef name : own.classes.keys())
        if (definers.contains(name) && anyPartHas(&Names::used, name))
          for (const llvm::StringRef definer : definers[name])
            // What a header defines is in every file that includes it, and joins none.
            if (namesOf(definer.str()).defined.contains(name) &&
                llvm::is_contained(units[definer.str()], part))
              linkToNearest(unit, definer);
    }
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
  llvm::StringMap<std::vector<llvm::StringRef>> kernelDefiners;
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
