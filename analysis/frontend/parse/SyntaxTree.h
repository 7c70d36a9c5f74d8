#pragma once

#include "analysis/frontend/parse/Census.h"
#include "analysis/frontend/parse/Compilation.h"
#include "analysis/frontend/parse/ErrorLog.h"
#include "analysis/frontend/parse/MacroUses.h"
#include "analysis/frontend/parse/Parse.h"

#include "clang/Lex/Token.h"

#include <memory>

namespace dcu {

/// One pass over a file, kept alive.
class SyntaxTree {
public:
  static llvm::Expected<std::unique_ptr<SyntaxTree>> parse(Compilation &compilation,
                                                           const CompileJob &job);
  ~SyntaxTree();

  ParsedPass pass;
  ErrorLog log;
  Census census;
  /// The preprocessor owns it.
  const MacroUses *macroUses = nullptr;

private:
  SyntaxTree() = default;
  void watchPreprocessor();

  std::vector<clang::Token> tokens;
  std::unique_ptr<clang::CompilerInstance> compiler;
  std::unique_ptr<clang::FrontendAction> action;
};

} // namespace dcu
