#include "runtime-verify/extract/Prepare.h"

#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/frontend/parse/Parse.h"
#include "runtime-verify/extract/Arguments.h"
#include "runtime-verify/extract/Includes.h"
#include "runtime-verify/extract/KernelName.h"
#include "runtime-verify/extract/Marks.h"
#include "runtime-verify/extract/Selection.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"

namespace dcu {
namespace {

using namespace clang;

/// The kernel with this key in `declaration`: a plain one, an instantiation or a bare template.
const FunctionDecl *findKernel(const Decl &declaration, llvm::StringRef key) {
  llvm::SmallVector<const Decl *> members;
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    const bool matches = function->hasAttr<CUDAGlobalAttr>() && kernelKey(*function) == key;
    return matches ? function->getDefinition() : nullptr;
  }
  if (const auto *function = dyn_cast<FunctionTemplateDecl>(&declaration))
    llvm::append_range(members, function->specializations());
  else if (const auto *record = dyn_cast<ClassTemplateDecl>(&declaration))
    llvm::append_range(members, record->specializations());
  else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration))
    llvm::append_range(members, cast<DeclContext>(declaration).decls());
  if (const auto *generic = dyn_cast<RedeclarableTemplateDecl>(&declaration))
    members.push_back(generic->getTemplatedDecl());
  for (const Decl *member : members)
    if (const FunctionDecl *kernel = findKernel(*member, key))
      return kernel;
  return nullptr;
}

const FunctionDecl *findKernel(const ParsedPass &pass, llvm::StringRef key) {
  for (const Decl *declaration : pass.declarations)
    if (const FunctionDecl *kernel = findKernel(*declaration, key))
      return kernel;
  return nullptr;
}

/// Clang drops what it cannot compile, so such a kernel is not the one that the user runs.
llvm::Error checkForErrors(const ParsedPass &pass, const Reach &reach) {
  const SourceManager &sources = pass.context->getSourceManager();
  for (const FunctionDecl *function : reach.functions) {
    const CharSourceRange range = sources.getExpansionRange(function->getSourceRange());
    for (const SourceLocation error : pass.errors)
      if (range.isValid() && sources.isPointWithin(error, range.getBegin(), range.getEnd()))
        return llvm::createStringError("'%s' does not compile: there is an error at line %u",
                                       function->getNameAsString().c_str(),
                                       sources.getExpansionLineNumber(error));
  }
  return llvm::Error::success();
}

/// A made-up handle would fault a device.
llvm::Error checkForTextures(const Reach &reach) {
  const llvm::Regex fetch("^(tex|surf)([123]D|Cubemap)");
  for (const FunctionDecl *function : reach.functions)
    if (function->getIdentifier() && fetch.match(function->getName()) &&
        !isUserCode(function->getASTContext().getSourceManager(), function->getLocation()))
      return llvm::createStringError("the kernel calls '" + function->getName() +
                                     "', and only the host program can set up its texture");
  return llvm::Error::success();
}

/// The harness needs C++14.
std::string standardOf(const LangOptions &language) {
  if (language.CPlusPlus20)
    return "c++20";
  return language.CPlusPlus17 ? "c++17" : "c++14";
}

void noteUnsetVariables(const Reach &reach, std::vector<std::string> &assumptions) {
  for (const VarDecl *variable : reach.variables) {
    const Expr *initializer = variable->getAnyInitializer();
    const auto *construction = dyn_cast_or_null<CXXConstructExpr>(initializer);
    if ((!initializer || (construction && construction->getConstructor()->isTrivial())) &&
        !variable->hasAttr<CUDASharedAttr>() &&
        isUserCode(variable->getASTContext().getSourceManager(), variable->getLocation()))
      assumptions.push_back("'" + variable->getNameAsString() +
                            "' is zero, since the host program does not run");
  }
}

/// The toolkit compiles an extract for the host too, where code of the device pass may not compile.
void keepOffTheHost(const Reach &reach, const TokenText &tokens, TokenEdits &edits) {
  for (const FunctionDecl *function : reach.functions) {
    if (!function->hasAttr<CUDADeviceAttr>())
      continue;
    if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern())
      function = pattern;
    for (const FunctionDecl *declaration : function->redecls()) {
      const auto head = tokens.spanOf({declaration->getBeginLoc(), declaration->getLocation()});
      for (unsigned index = head ? head->first : 0; head && index < head->last; ++index)
        if (tokens.spelling(index) == "__host__")
          edits.replace({index, index}, "");
    }
  }
}

llvm::Error extract(const ParsedPass &pass, bool isDevicePass, const Reach &reach,
                    PreparedExperiment &prepared) {
  const TokenText tokens(*pass.context, pass.tokens);
  const Sites sites = sitesIn(reach, tokens);
  llvm::Expected<Marks> marks =
      markOperation(prepared.question, prepared.experiment, sites, tokens);
  if (!marks)
    return marks.takeError();
  TokenEdits marked{.wraps = marks->wraps};
  TokenEdits guarded = marked;
  llvm::append_range(guarded.wraps,
                     guardAccesses(prepared.experiment, sites, *reach.functions[0], tokens));
  llvm::Expected<std::string> instantiation = instantiationOf(reach, tokens, marked);
  if (!instantiation)
    return instantiation.takeError();

  Selection selection(pass, tokens, reach);
  selection.require(*instantiation);
  marked.replacements = guarded.replacements = selection.pruning().replacements;
  if (isDevicePass)
    keepOffTheHost(reach, tokens, guarded);

  Extract &result = prepared.extract;
  result.includes = includesFor(reach, selection.names());
  result.source =
      result.includes + markDefinitions().str() + selection.print(marked) + *instantiation;
  result.guardedSource = markDefinitions().str() + selection.print(guarded) +
                         llvm::cantFail(instantiationOf(reach, tokens, guarded));
  result.markedCalls = marks->markedCalls;
  result.marksSwitch = marks->marksSwitch;
  result.standard = standardOf(pass.context->getLangOpts());
  prepared.subjectElementBytes = marks->elementBytes;
  return llvm::Error::success();
}

llvm::Error prepareFrom(const ParsedFile &file, PreparedExperiment &prepared) {
  const Experiment &experiment = prepared.experiment;
  const FunctionDecl *kernel =
      file.device ? findKernel(*file.device, experiment.kernelKey) : nullptr;
  const bool isDevicePass = kernel != nullptr;
  const ParsedPass &pass = isDevicePass ? *file.device : file.host;
  kernel = kernel ? kernel : findKernel(pass, experiment.kernelKey);
  if (!kernel)
    return llvm::createStringError("the definition of the kernel is not in view");
  if (kernel->isDependentContext())
    return llvm::createStringError("the kernel is a template that no given file instantiates");
  const Reach reach = reachOf(*kernel);
  if (llvm::Error error = checkForErrors(pass, reach))
    return error;
  if (llvm::Error error = checkForTextures(reach))
    return error;

  prepared.kernelName = kernel->getNameAsString();
  prepared.compile.target = file.target;
  prepared.commandFlags = file.commandFlags;
  if (llvm::Error error = extract(pass, isDevicePass, reach, prepared))
    return error;
  if (llvm::Error error = layOutArguments(*kernel, prepared))
    return error;
  if (experiment.subjectBuffer >= 0)
    prepared.subjectElementBytes = prepared.buffers[experiment.subjectBuffer].elementBytes;
  noteUnsetVariables(reach, prepared.assumptions);
  return llvm::Error::success();
}

llvm::Error checkLaunch(Question question, const Experiment &experiment, const Target &target) {
  double blockThreads = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (experiment.grid[axis] < 0 || experiment.grid[axis] > INT32_MAX ||
        experiment.block[axis] < 1)
      return llvm::createStringError("no device accepts the launch's shape");
    blockThreads *= static_cast<double>(experiment.block[axis]);
  }
  if (blockThreads > target.maxThreadsPerBlock)
    return llvm::createStringError("no device accepts a block of %.0f threads", blockThreads);
  if (experiment.dynamicSharedBytes < 0 ||
      llvm::any_of(experiment.buffers, [](auto &buffer) { return buffer.bytes < 0; }))
    return llvm::createStringError("the launch has a negative size");
  if (experiment.subjectBuffer >= std::ssize(experiment.buffers) ||
      (question == Question::Coverage && experiment.subjectBuffer < 0))
    return llvm::createStringError("the finding names no buffer to watch");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<PreparedExperiment> prepare(Question question, const Experiment &experiment,
                                           const CompileOptions &options) {
  if (llvm::Error error = checkLaunch(question, experiment, options.target))
    return error;
  PreparedExperiment prepared{.question = question,
                              .experiment = experiment,
                              .compile = options,
                              .assumptions = experiment.assumptions};
  CompileOptions withTokens = options;
  withTokens.keepTokens = true;
  std::string failure;
  if (llvm::Error error = parseFile(experiment.file, withTokens, [&](const ParsedFile &file) {
        failure = toString(prepareFrom(file, prepared));
      }))
    return error;
  if (!failure.empty())
    return llvm::createStringError(failure);
  return prepared;
}

} // namespace dcu
