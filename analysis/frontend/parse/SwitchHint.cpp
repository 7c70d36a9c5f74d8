#include "analysis/frontend/parse/SwitchHint.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using llvm::StringRef;

bool isWordCharacter(char character) { return clang::isAsciiIdentifierContinue(character); }

/// `define` and `N 4` of `# define N 4 // lanes`.
std::pair<StringRef, StringRef> directiveOf(StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#"))
    return {};
  const StringRef name = line.ltrim().take_while(isWordCharacter);
  return {name, line.ltrim().substr(name.size()).split("//").first.split("/*").first.trim()};
}

/// The name that the line defines as a macro, or gives its first value.
StringRef nameDefinedBy(StringRef line) {
  if (const auto [directive, rest] = directiveOf(line); !directive.empty())
    return directive == "define" ? rest.take_while(isWordCharacter) : "";
  const StringRef left = line.split('=').first.split('(').first.rtrim(" \t\r;");
  const auto start = std::find_if_not(left.rbegin(), left.rend(), isWordCharacter).base();
  return start == left.ltrim().begin() ? "" : left.substr(start - left.begin());
}

/// What one branch of an `#if` asks for.
struct Branch {
  std::string condition;
  bool wantsTrue = true;

  /// The macros that would take it, as far as defining some can.
  std::vector<std::string> macros() const {
    std::vector<std::string> found;
    const StringRef enough = StringRef(condition).split(wantsTrue ? "||" : "&&").first;
    for (const StringRef written : llvm::split(enough, wantsTrue ? "&&" : "||")) {
      std::string bare = written.str();
      llvm::erase_if(bare, [](char c) { return StringRef(" \t()").contains(c); });
      StringRef term = bare;
      if (term.consume_front("!") == wantsTrue)
        continue;
      term.consume_front("defined");
      const auto [name, value] = term.split("==");
      if (clang::isValidAsciiIdentifier(name) && !name.starts_with("__"))
        found.push_back(value.empty() ? name.str() : (name + "=" + value).str());
    }
    return found;
  }
};

/// The branches that are open at the end of `text`, outermost first.
std::vector<Branch> openBranches(StringRef text) {
  std::vector<Branch> open;
  for (const StringRef line : llvm::split(text, '\n')) {
    const auto [directive, rest] = directiveOf(line);
    if (directive.starts_with("if"))
      open.push_back({rest.str(), directive != "ifndef"});
    else if (open.empty())
      continue;
    else if (directive.starts_with("elif"))
      open.back() = {rest.str(), directive != "elifndef"};
    else if (directive == "else")
      open.back().wantsTrue = !open.back().wantsTrue;
    else if (directive == "endif")
      open.pop_back();
  }
  return open;
}

/// The macros that are still to be defined for the code at the end of `text` to be compiled.
std::vector<std::string> switchesAtEndOf(StringRef text, clang::ASTContext &context) {
  std::vector<std::string> macros;
  for (const Branch &branch : openBranches(text))
    for (const std::string &macro : branch.macros())
      if (macro.find('=') != std::string::npos || !context.Idents.get(macro).hasMacroDefinition())
        macros.push_back(macro);
  return macros;
}

} // namespace

std::string SwitchHint::text() const {
  const std::string flags = " -D" + llvm::join(macros, " -D");
  return "'" + name + "' is defined under a condition that is false: try" + flags;
}

bool skipsArmForHip(const SyntaxTree &tree) {
  const auto namesPlatform = [](StringRef text) {
    return text.contains("__HIP_PLATFORM_AMD__") || text.contains("__HIP_PLATFORM_HCC__");
  };
  const clang::SourceManager &sources = tree.pass.context->getSourceManager();
  llvm::DenseMap<clang::FileID, bool> mayHaveOne;
  return llvm::any_of(tree.pass.skipped, [&](clang::SourceRange range) {
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    const StringRef text = sources.getBufferData(file);
    const auto [known, isNew] = mayHaveOne.try_emplace(file);
    if (isNew)
      known->second = namesPlatform(text);
    if (!known->second)
      return false;
    const std::vector<Branch> open = openBranches(text.take_front(text.find('\n', begin)));
    const StringRef condition = open.empty() ? "" : StringRef(open.back().condition);
    return namesPlatform(condition) && !condition.contains("&&") &&
           open.back().wantsTrue != condition.contains('!');
  });
}

std::vector<std::string> switchesOverGpuCode(const SyntaxTree &tree) {
  const clang::SourceManager &sources = tree.pass.context->getSourceManager();
  const StringRef text = sources.getBufferData(sources.getMainFileID());
  for (const clang::SourceRange range : tree.pass.skipped) {
    if (!sources.isWrittenInMainFile(range.getBegin()))
      continue;
    const size_t begin = sources.getFileOffset(range.getBegin());
    if (const size_t code = std::min(text.find("__global__", begin), text.find("<<<", begin));
        code < sources.getFileOffset(range.getEnd()))
      return switchesAtEndOf(text.take_front(code), *tree.pass.context);
  }
  return {};
}

SwitchHint switchHint(const SyntaxTree &tree) {
  if (tree.log.undeclaredNames.empty())
    return {};
  clang::ASTContext &context = *tree.pass.context;
  const clang::SourceManager &sources = context.getSourceManager();
  for (const clang::SourceRange range : tree.pass.skipped) {
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    const StringRef text = sources.getBufferData(file);
    for (const StringRef line :
         llvm::split(text.slice(begin, sources.getFileOffset(range.getEnd())), '\n')) {
      const StringRef name = nameDefinedBy(line);
      if (!tree.log.undeclaredNames.contains(name.str()))
        continue;
      SwitchHint hint{name.str(),
                      switchesAtEndOf(text.take_front(line.begin() - text.begin()), context)};
      if (!hint.macros.empty())
        return hint;
    }
  }
  return {};
}

} // namespace dcu
