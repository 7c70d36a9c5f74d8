#include "analysis/frontend/parse/BundledHeaders.h"
#include "analysis/frontend/parse/Parse.h"
#include "support/Files.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

/// The range in the user's text, at the innermost level of macro argument that holds all of it.
clang::CharSourceRange writtenRange(const clang::SourceManager &sources, clang::SourceRange range) {
  clang::SourceLocation begin = range.getBegin();
  clang::SourceLocation end = range.getEnd();
  const auto isArgument = [&](clang::SourceLocation location) {
    return location.isMacroID() && sources.isMacroArgExpansion(location);
  };
  // Each step leaves one macro: into the argument that both ends are in, or out to its use.
  while (begin.isMacroID() || end.isMacroID()) {
    if (isArgument(begin) && isArgument(end) &&
        sources.getImmediateExpansionRange(begin).getBegin() ==
            sources.getImmediateExpansionRange(end).getBegin()) {
      begin = sources.getImmediateSpellingLoc(begin);
      end = sources.getImmediateSpellingLoc(end);
      continue;
    }
    // Of two expansions, the inner one is made later.
    const bool leaveBegin =
        begin.isMacroID() &&
        (!end.isMacroID() || !(sources.getFileID(begin) < sources.getFileID(end)));
    if (leaveBegin)
      begin = sources.getImmediateExpansionRange(begin).getBegin();
    else
      end = sources.getImmediateExpansionRange(end).getEnd();
  }
  return clang::CharSourceRange::getTokenRange(begin, end);
}

const clang::SrcMgr::FileInfo *fileOf(const clang::SourceManager &sources,
                                      clang::SourceLocation location) {
  if (location.isInvalid())
    return nullptr;
  bool invalid = false;
  const auto &entry =
      sources.getSLocEntry(sources.getFileID(sources.getExpansionLoc(location)), &invalid);
  return !invalid && entry.isFile() ? &entry.getFile() : nullptr;
}

} // namespace

Place placeOf(const clang::ASTContext &context, clang::SourceRange range) {
  if (range.getBegin().isInvalid())
    return {};
  if (range.getEnd().isInvalid())
    range.setEnd(range.getBegin());
  const clang::SourceManager &sources = context.getSourceManager();
  const clang::CharSourceRange written = writtenRange(sources, range);
  const auto [file, begin] = sources.getDecomposedLoc(written.getBegin());
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry)
    return {};
  const auto [lastFile, lastOffset] = sources.getDecomposedLoc(written.getEnd());
  const unsigned last = lastFile == file && lastOffset >= begin ? lastOffset : begin;
  const unsigned end = last + clang::Lexer::MeasureTokenLength(sources.getComposedLoc(file, last),
                                                               sources, context.getLangOpts());
  return {absolutePath(entry->getName()), sources.getLineNumber(file, begin),
          sources.getColumnNumber(file, begin), sources.getLineNumber(file, end),
          sources.getColumnNumber(file, end)};
}

bool isUserCode(const clang::SourceManager &sources, clang::SourceLocation location) {
  // Asking more of a location in the precompiled header would load its file.
  if (location.isInvalid() || sources.isLoadedSourceLocation(location))
    return false;
  const clang::SrcMgr::FileInfo *file = fileOf(sources, location);
  return file && !clang::SrcMgr::isSystem(file->getFileCharacteristic()) &&
         file->getContentCache().OrigEntry && !file->getName().starts_with(VirtualRoot);
}

bool isBundledCode(const clang::SourceManager &sources, clang::SourceLocation location) {
  const clang::SrcMgr::FileInfo *file = fileOf(sources, location);
  return file && file->getName().starts_with(VirtualRoot);
}

} // namespace dcu
