#include "analysis/frontend/parse/Words.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

llvm::ArrayRef<Word> between(llvm::ArrayRef<Word> words, clang::SourceLocation first,
                             clang::SourceLocation last) {
  const Word *begin = llvm::partition_point(words, [&](auto &one) { return one.location < first; });
  const Word *end = llvm::partition_point(words, [&](auto &one) { return one.location <= last; });
  return {begin, std::max(begin, end)};
}

} // namespace

Words::Words(const ParsedPass &pass) : pass(pass) {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
    const auto start = clang::SourceLocation::getFromRawEncoding(entry.getOffset());
    if (entry.isFile() && isUserCode(sources, start))
      read(sources.getFileID(start));
  }
  for (const clang::SourceRange range : pass.skipped)
    for (const Word &word : between(words, range.getBegin(), range.getEnd()))
      words[&word - words.data()].isHidden = word.directive.empty();
}

void Words::read(clang::FileID file) {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, pass.context->getLangOpts());
  unsigned arm = 0;
  clang::Token token;
  lexer.LexFromRawLexer(token);
  for (std::vector<Word> line; token.isNot(clang::tok::eof); line.clear()) {
    do {
      line.push_back({.location = token.getLocation(),
                      .text = {sources.getCharacterData(token.getLocation()), token.getLength()},
                      .arm = arm,
                      .isIdentifier = token.is(clang::tok::raw_identifier)});
      lexer.LexFromRawLexer(token);
    } while (token.isNot(clang::tok::eof) && !token.isAtStartOfLine());
    const bool isDirective = line.size() > 1 && line.front().text == "#";
    for (Word &word : line)
      word.directive = isDirective ? line[1].text : "";
    if (!arms[arm].isNever)
      llvm::append_range(words, line);
    if (isDirective)
      readDirective(line, arm);
    if (arms[arm].start.isInvalid())
      arms[arm].start = token.getLocation();
  }
}

void Words::readDirective(llvm::ArrayRef<Word> line, unsigned &arm) {
  const llvm::StringRef name = line.front().directive;
  const Arm current = arms[arm];
  if (name.starts_with("if")) {
    arms.push_back(
        {arm, false, current.isNever || (line.size() == 3 && line[2].text == "0"), 0, line});
    arm = arms.size() - 1;
  } else if (name.starts_with("el") && arm != 0) {
    arms[arm].hasSibling = true;
    arms.push_back({current.outer, !current.isNever, arms[current.outer].isNever, arm, line});
    arm = arms.size() - 1;
  } else if (name == "endif") {
    arm = current.outer;
  } else if (name == "define" && line.size() > 2 && !current.isNever) {
    macros[line[2].text].definitions.push_back(line.drop_front(3).vec());
    macros[line[2].text].arms.push_back(arm);
  } else if (name == "undef" && line.size() > 2 && !current.isNever) {
    macros[line[2].text].isUndefined = true;
  }
}

llvm::ArrayRef<std::vector<Word>> Words::definitionsOf(llvm::StringRef name) const {
  const auto macro = macros.find(name);
  if (macro == macros.end())
    return {};
  return macro->second.definitions;
}

bool Words::isDefinedIn(llvm::StringRef name,
                        llvm::function_ref<bool(unsigned arm)> accepted) const {
  const auto macro = macros.find(name);
  return macro != macros.end() && llvm::any_of(macro->second.arms, accepted);
}

const Word *Words::spelledAt(clang::SourceLocation location) const {
  location = pass.context->getSourceManager().getSpellingLoc(location);
  const llvm::ArrayRef<Word> found = between(words, location, location);
  return found.empty() ? nullptr : found.data();
}

llvm::ArrayRef<Word> Words::in(clang::SourceRange range) const {
  const clang::CharSourceRange written = pass.context->getSourceManager().getExpansionRange(range);
  return between(words, written.getBegin(), written.getEnd());
}

llvm::ArrayRef<Word> Words::inFileOf(clang::SourceLocation location) const {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  const clang::FileID file = sources.getFileID(sources.getExpansionLoc(location));
  return between(words, sources.getLocForStartOfFile(file), sources.getLocForEndOfFile(file));
}

bool Words::isWherever(const Word &outer, const Word &inner) const {
  unsigned arm = inner.arm;
  while (arm != 0 && arm != outer.arm)
    arm = arms[arm].outer;
  return arm == outer.arm;
}

bool Words::hasAlternative(const Word &word, const Word &user) const {
  for (Word around = word; !isWherever(around, user); around.arm = arms[around.arm].outer)
    if (arms[around.arm].hasSibling)
      return true;
  return false;
}

bool Words::macroVaries(llvm::StringRef name, std::set<llvm::StringRef> &seen) const {
  const auto macro = macros.find(name);
  if (macro == macros.end() || !seen.insert(name).second)
    return false;
  const bool hasSeveral = macro->second.definitions.size() > 1;
  return llvm::any_of(macro->second.definitions, [&](llvm::ArrayRef<Word> definition) {
    return llvm::any_of(definition, [&](const Word &word) {
      if (!word.isIdentifier || macros.contains(word.text))
        return macroVaries(word.text, seen);
      const clang::IdentifierInfo &known = pass.context->Idents.get(word.text);
      return hasSeveral && (!known.isKeyword(pass.context->getLangOpts()) ||
                            known.getTokenID() == clang::tok::kw_asm);
    });
  });
}

bool Words::varies(clang::SourceRange range) const {
  std::set<llvm::StringRef> seen;
  return llvm::any_of(in(range), [&](const Word &word) {
    return word.isHidden || (word.directive.empty() && macroVaries(word.text, seen));
  });
}

bool Words::isSteadyMacro(llvm::StringRef name) const {
  const auto macro = macros.find(name);
  if (macro == macros.end() || macro->second.isUndefined)
    return false;
  // Definitions in different arms exclude each other; in one arm, the later replaces the earlier.
  std::set<unsigned> seen;
  return llvm::all_of(macro->second.definitions, [&](llvm::ArrayRef<Word> definition) {
    return !definition.empty() && seen.insert(definition.front().arm).second;
  });
}

llvm::ArrayRef<Word> Words::definitionAfter(const Word &name) const {
  return all().drop_front(&name - words.data() + 1).take_while([](const Word &word) {
    return word.directive == "define" && word.text != "#";
  });
}

void Words::addMacrosUsing(std::set<std::string> &names) const {
  const auto isNamed = [&](const Word &word) { return names.contains(word.text.str()); };
  for (size_t before = 0; before != names.size();) {
    before = names.size();
    for (const auto &macro : macros)
      for (const std::vector<Word> &definition : macro.second.definitions)
        if (llvm::any_of(definition, isNamed))
          names.insert(macro.first().str());
  }
}

} // namespace dcu
