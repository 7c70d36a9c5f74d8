#include "analysis/frontend/parse/SyntaxTree.h"

#include "analysis/frontend/parse/DroppedCode.h"
#include "analysis/frontend/parse/LibraryBodySkipper.h"
#include "analysis/frontend/parse/UnknownNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"

namespace dcu {
namespace {

class ParseAction : public clang::ASTFrontendAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    return std::make_unique<LibraryBodySkipper>(compiler.getSourceManager());
  }
};

class DirectiveLog : public clang::PPCallbacks {
public:
  DirectiveLog(const clang::SourceManager &sources, ParsedPass &pass)
      : sources(sources), pass(pass) {}

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override {
    if (isUserCode(sources, range.getBegin()))
      pass.skipped.push_back(range);
  }

  void PragmaDirective(clang::SourceLocation at, clang::PragmaIntroducerKind) override {
    static const llvm::Regex Offloads(
        "^(#[ \t]*pragma[ \t]+|_Pragma[ \t(]+\")(acc|omp[ \t]+target)[^a-z]");
    const auto [file, offset] = sources.getDecomposedSpellingLoc(at);
    if (isUserCode(sources, at) && Offloads.match(sources.getBufferData(file).substr(offset, 64)))
      pass.offloads.push_back(sources.getFileLoc(at));
  }

private:
  const clang::SourceManager &sources;
  ParsedPass &pass;
};

/// The options change only once the precompiled header and the builtins, which are HIP's, are in.
void acceptDeviceLaunches(clang::CompilerInstance &compiler) {
  compiler.getLangOpts().HIP = false;
  compiler.getLangOpts().GPURelocatableDeviceCode = true;
  clang::ASTContext &context = compiler.getASTContext();
  const auto declared = [&](llvm::StringRef name) {
    return context.getTranslationUnitDecl()
        ->lookup(&context.Idents.get(name))
        .find_first<clang::FunctionDecl>();
  };
  context.setcudaGetParameterBufferDecl(declared("cudaGetParameterBuffer"));
  context.setcudaLaunchDeviceDecl(declared("cudaLaunchDevice"));
}

} // namespace

llvm::Expected<std::unique_ptr<SyntaxTree>> SyntaxTree::parse(Compilation &compilation,
                                                              const CompileJob &job) {
  clang::noteBottomOfStack();
  std::unique_ptr<SyntaxTree> tree(new SyntaxTree);
  if (llvm::Error error = compilation.prepare(job, tree->log).moveInto(tree->compiler))
    return error;
  clang::CompilerInstance &compiler = *tree->compiler;
  auto action = std::make_unique<ParseAction>();
  if (!compiler.createTarget() ||
      !action->BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs.front()))
    return llvm::createStringError("Clang could not start on the file");
  tree->action = std::move(action);
  compiler.createSema(clang::TU_Complete, nullptr);
  recoverFromUnknownNames(compiler.getSema());
  if (job.launchesFromDevice)
    acceptDeviceLaunches(compiler);
  tree->watchPreprocessor();
  if (llvm::Error error = tree->action->Execute())
    return error;
  if (!tree->log.limitPassed.empty())
    return llvm::createStringError(tree->log.limitPassed);

  ParsedPass &pass = tree->pass;
  pass.context = &compiler.getASTContext();
  pass.tokens = tree->tokens;
  for (clang::Decl *declaration : pass.context->getTranslationUnitDecl()->noload_decls())
    if (!declaration->isImplicit() &&
        isUserCode(compiler.getSourceManager(), declaration->getLocation()))
      pass.declarations.push_back(declaration);
  for (const ErrorLog::Error &error : tree->log.errors)
    pass.errors.push_back(error.location);
  pass.dropped = std::make_shared<DroppedCode>(pass);
  llvm::append_range(pass.errors, pass.dropped->lostMentions());
  return tree;
}

void SyntaxTree::watchPreprocessor() {
  clang::Preprocessor &preprocessor = compiler->getPreprocessor();
  auto uses = std::make_unique<MacroUses>(compiler->getSourceManager());
  macroUses = uses.get();
  preprocessor.addPPCallbacks(std::move(uses));
  preprocessor.addPPCallbacks(std::make_unique<DirectiveLog>(compiler->getSourceManager(), pass));
  preprocessor.setTokenWatcher([this](const clang::Token &token) {
    census.see(token);
    if (isUserCode(compiler->getSourceManager(), token.getLocation()))
      tokens.push_back(token);
  });
}

SyntaxTree::~SyntaxTree() {
  if (action)
    action->EndSourceFile();
}

} // namespace dcu
