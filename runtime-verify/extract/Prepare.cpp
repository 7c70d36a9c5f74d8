#include "runtime-verify/extract/Prepare.h"

#include "analysis/frontend/parse/Parse.h"
#include "runtime-verify/extract/Arguments.h"
#include "runtime-verify/extract/Constants.h"
#include "runtime-verify/extract/FindKernel.h"
#include "runtime-verify/extract/Includes.h"
#include "runtime-verify/extract/KernelName.h"
#include "runtime-verify/extract/Marks.h"
#include "runtime-verify/extract/OtherFiles.h"
#include "runtime-verify/extract/Selection.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Regex.h"

namespace dcu {
namespace {

using namespace clang;

/// A made-up texture would fault a device, and the guards do not know the device's heap.
void noteLibraryCalls(const Reach &reach, PreparedExperiment &prepared) {
  const llvm::Regex fetch("^(tex|surf)([123]D|Cubemap)");
  std::string &obstacle = prepared.extract.obstacleOnDevice;
  for (const FunctionDecl *function : reach.functions) {
    if (isUserCode(function->getASTContext().getSourceManager(), function->getLocation()))
      continue;
    const std::string name = function->getNameAsString();
    if (fetch.match(name)) {
      prepared.readsTextures = true;
      obstacle =
          "the kernel calls '" + name + "', and only the host program can set up its texture";
    }
    if (name == "malloc" || (name.starts_with("operator new") && function->getNumParams() == 1))
      obstacle = "the kernel allocates memory, which no probe can follow";
  }
  if (prepared.readsTextures)
    prepared.assumptions.emplace_back("every texel is 1, since the host program does not run");
}

/// The harness needs C++14.
std::string standardOf(const LangOptions &language) {
  if (language.CPlusPlus20)
    return "c++20";
  return language.CPlusPlus17 ? "c++17" : "c++14";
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
  llvm::Expected<OperationMarks> marks =
      markOperation(prepared.question, prepared.experiment, sites, tokens);
  if (!marks)
    return marks.takeError();
  TokenEdits marked{.wraps = marks->wraps};
  llvm::append_range(marked.wraps, initializeVariables(pass, reach, tokens, prepared));
  TokenEdits guarded = marked;
  llvm::append_range(guarded.wraps, guardAccesses(prepared, sites, *reach.functions[0], tokens));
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
  nameFiles(reach, result);
  result.markedCalls = marks->markedCalls;
  result.marksSwitch = marks->marksSwitch;
  result.standard = standardOf(pass.context->getLangOpts());
  prepared.subjectElementBytes = marks->elementBytes;
  return llvm::Error::success();
}

/// If the kernel is a bare template, this fails and may suggest `instances`.
llvm::Error prepareFrom(const Surroundings &around, PreparedExperiment &prepared,
                        MadeUpInstances &instances) {
  const ParsedFile &file = *around.parsed;
  const Experiment &experiment = prepared.experiment;
  const FunctionDecl *kernel =
      file.device ? findKernel(*file.device, experiment.kernelKey) : nullptr;
  const bool isDevicePass = kernel != nullptr;
  const ParsedPass &pass = isDevicePass ? *file.device : file.host;
  kernel = kernel ? kernel : findKernel(pass, experiment.kernelKey);
  if (!kernel)
    return llvm::createStringError("the definition of the kernel is not in view");
  if (kernel->isDependentContext()) {
    instances = madeUpInstances(*kernel);
    prepared.commandFlags = file.commandFlags;
    return llvm::createStringError("the kernel is a template that no given file instantiates");
  }
  const Reach reach = reachOf(kernel);
  if (llvm::Error error = checkForErrors(pass, reach))
    return error;
  noteLibraryCalls(reach, prepared);

  prepared.kernelName = kernel->getNameAsString();
  prepared.compile.target = file.target;
  prepared.commandFlags = file.commandFlags;
  if (llvm::Error error = extract(pass, isDevicePass, reach, prepared))
    return error;
  linkOtherFiles(reach, around.files, prepared);
  if (llvm::Error error = layOutArguments(*kernel, prepared))
    return error;
  if (experiment.subjectBuffer >= 0)
    prepared.subjectElementBytes = prepared.buffers[experiment.subjectBuffer].elementBytes;
  return llvm::Error::success();
}

llvm::Error prepareFile(llvm::StringRef path, const CompileOptions &options,
                        const Surroundings &around, PreparedExperiment &prepared,
                        MadeUpInstances &instances) {
  if (around.parsed)
    return prepareFrom(around, prepared, instances);
  std::string failure;
  if (llvm::Error error = parseFile(path, options, [&](const ParsedFile &file) {
        failure = toString(prepareFrom({&file, around.files}, prepared, instances));
      }))
    return error;
  return failure.empty() ? llvm::Error::success() : llvm::createStringError(failure);
}

/// Goes through a file that includes the user's and instantiates the kernel.
llvm::Error prepareInstance(const std::string &instance, const Surroundings &around,
                            PreparedExperiment &prepared) {
  const std::string &included = prepared.experiment.file;
  llvm::SmallString<128> path;
  int descriptor = -1;
  if (llvm::sys::fs::createTemporaryFile("dcu-lint-instance", "cu", descriptor, path))
    return llvm::createStringError("no temporary file to instantiate the kernel in can be made");
  const llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true)
      << "#include \"" << included << "\"\nauto dcu_instance = &::" << instance << ";\n";
  CompileOptions options = prepared.compile;
  options.flags = prepared.commandFlags;
  prepared.assumptions.push_back("no file instantiates the kernel, so it is run as " + instance);
  MadeUpInstances unused;
  if (llvm::Error error = prepareFile(path, options, {.files = around.files}, prepared, unused))
    return llvm::createStringError("no file instantiates the kernel; as " + instance + ", " +
                                   toString(std::move(error)));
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
                                           const CompileOptions &options,
                                           const Surroundings &around) {
  if (llvm::Error error = checkLaunch(question, experiment, options.target))
    return error;
  PreparedExperiment prepared{.question = question,
                              .experiment = experiment,
                              .compile = options,
                              .assumptions = experiment.assumptions,
                              .guesses = experiment.guesses};
  MadeUpInstances instances;
  std::string failure =
      toString(prepareFile(experiment.file, options, around, prepared, instances));
  if (failure.empty())
    return prepared;
  // The analysis took types to have four bytes, but a value may decide a finding.
  if (question != Question::AnyFault && !instances.guesses.empty())
    return llvm::createStringError(failure);
  llvm::append_range(prepared.guesses, instances.guesses);
  for (const std::string &instance : instances.names) {
    PreparedExperiment attempt = prepared;
    const std::string problem = toString(prepareInstance(instance, around, attempt));
    if (problem.empty())
      return attempt;
    if (&instance == &instances.names.front())
      failure = problem;
  }
  return llvm::createStringError(failure);
}

} // namespace dcu
