#include "analysis/frontend/parse/MacroUses.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroInfo.h"

#include <set>

namespace dcu {

bool MacroUses::hasComments(clang::FileID file) {
  const auto [entry, isNew] = commentedFiles.try_emplace(file, false);
  if (isNew)
    entry->second = sources.getBufferData(file).contains("NOLINT");
  return entry->second;
}

void MacroUses::MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                             clang::SourceRange use, const clang::MacroArgs *) {
  const clang::MacroInfo *macro = definition.getMacroInfo();
  if (!macro || !isUserCode(sources, macro->getDefinitionLoc()))
    return;
  const bool counts = !outweighed.contains(sources.getSpellingLoc(name.getLocation()));
  const auto acts = [](const clang::Token &token) {
    return token.isOneOf(clang::tok::l_square, clang::tok::lesslessless);
  };
  if (!counts || llvm::any_of(macro->tokens(), acts))
    for (const clang::Token &token : macro->tokens())
      if (token.is(clang::tok::identifier))
        outweighed.insert(token.getLocation());
  if (counts && hasComments(sources.getFileID(macro->getDefinitionLoc())))
    uses.push_back({use, {macro->getDefinitionLoc(), macro->getDefinitionEndLoc()}});
}

std::vector<MacroUse> MacroUses::placed(const clang::ASTContext &context) const {
  std::set<MacroUse> distinct;
  for (const auto &[use, definition] : uses)
    distinct.insert({placeOf(context, use), placeOf(context, definition)});
  return {distinct.begin(), distinct.end()};
}

} // namespace dcu
