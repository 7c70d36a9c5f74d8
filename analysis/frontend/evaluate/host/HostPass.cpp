#include "analysis/frontend/evaluate/host/HostPass.h"

#include "analysis/frontend/evaluate/host/HostEvaluator.h"
#include "analysis/frontend/evaluate/host/Summarizer.h"
#include "analysis/frontend/evaluate/source/Launching.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/summary/Encoding.h"

namespace dcu {
namespace {

/// An evaluation that ran out of steps may have entered a function and not got to its launches.
bool hasFollowed(HostEvaluator &evaluator, const clang::FunctionDecl &function) {
  const auto isInside = [&](const FoundLaunch &found) {
    return llvm::any_of(chainOf(found.launch->site), [&](const Site *site) {
      return site->callee && *site->callee == nameOf(function);
    });
  };
  return evaluator.hasEntered(function) &&
         (!evaluator.ranOutOfSteps() || llvm::any_of(evaluator.recorded().found, isInside));
}

class HostPass {
public:
  explicit HostPass(HostFile &file) : file(file), index(file.index), summarizer(file) {}

  HostResult run() && {
    std::vector<const clang::FunctionDecl *> functions;
    llvm::copy_if(index.functions(), std::back_inserter(functions),
                  [](const clang::FunctionDecl *function) { return runsOnHost(*function); });
    llvm::copy_if(functions, std::back_inserter(unreached),
                  [&](const clang::FunctionDecl *function) {
                    return index.isCalled(*function) && index.summaryOf(*function).launches;
                  });
    for (const clang::FunctionDecl *function : functions)
      evaluateForCallers(*function);
    // Called only through a pointer, by recursion, or from dead code. Callers come late in a file.
    while (!unreached.empty()) {
      const clang::FunctionDecl &function = *unreached.back();
      unreached.pop_back();
      if (!enteredPatterns.contains(function.getTemplateInstantiationPattern()) && admits(function))
        evaluateRoot(function, nullptr);
    }
    for (const clang::FunctionDecl *function : llvm::reverse(functions))
      if (index.mayRunUnseen(*function) || runUnseen.contains(function))
        evaluateUnseenCall(*function);
    // A lambda is not among the file's functions, and one callback may register another.
    size_t next = 0;
    while (next < runUnseen.size())
      evaluateUnseenCall(*runUnseen[next++]);
    for (const clang::FunctionDecl *kernel : index.kernelsLaunchedEarly())
      result.unfollowed.push_back(
          {kernel, originAt(Arena::keep(Site{index.placeOf(kernel->getLocation())}),
                            Reason::NotModelled, "a launch before main")});
    if (!file.imports.isAlone)
      summarizer.finish(result.unfollowed);
    // Their values end with `scratch`.
    file.setUps.clear();
    return std::move(result);
  }

private:
  bool isWorthEvaluating(const clang::FunctionDecl &function) {
    const FunctionSummary summary = index.summaryOf(function);
    if (summary.launches)
      return true;
    // Each file that includes it would evaluate it again, so it has to have something to lose.
    if (function.isInlined() || function.isDependentContext())
      return summary.usesRuntime && file.releases.allocates(function);
    return summary.usesRuntime || summary.readsClock || summary.callsOtherFiles;
  }

  /// Few objects end where evaluation sees it, so a destructor is held against its constructor.
  bool endsResources(const clang::FunctionDecl &function) {
    const auto *destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(&function);
    return destructor && !index.summaryOf(function).launches &&
           llvm::any_of(destructor->getParent()->ctors(), [&](const clang::FunctionDecl *one) {
             return one->getDefinition() && file.releases.allocates(*one->getDefinition());
           });
  }

  void evaluateForCallers(const clang::FunctionDecl &function) {
    const auto imported = isExported(function) ? file.imports.calls.find(kernelKey(function))
                                               : file.imports.calls.end();
    const Calls none;
    const Calls &calls = imported == file.imports.calls.end() ? none : imported->second;
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    const bool hasUnknownCallers = index.isCalled(function)
                                       ? calls.hasOthers
                                       : !calls.areAll || (method && method->isVirtual());
    if (((hasUnknownCallers && isWorthEvaluating(function)) || endsResources(function)) &&
        admits(function))
      evaluateRoot(function, nullptr);
    for (const std::string &encoded : calls.encoded) {
      if (llvm::Expected<Launch> caller = decodeLaunch(encoded))
        evaluateRoot(function, &*caller);
      else
        result.problems.push_back(llvm::toString(caller.takeError()));
    }
  }

  void evaluateUnseenCall(const clang::FunctionDecl &function) {
    if (runsOnHost(function) && !ranForAnyArguments.contains(&function) &&
        index.summaryOf(function).launches && admits(function))
      evaluateRoot(function, nullptr);
  }

  bool admits(const clang::FunctionDecl &root) {
    if (index.admits(root))
      return true;
    const OriginScope scope([&] { return Arena::keep(Site{index.placeOf(root.getLocation())}); });
    result.unfollowed.push_back({&root, Budget::exhaust(Limit::Instantiations)});
    return false;
  }

  void evaluateRoot(const clang::FunctionDecl &root, const Launch *caller) {
    HostEvaluator evaluator(file);
    if (stepsOfRoots > Budget::of(Limit::StepsOfRoots))
      evaluator.startLate();
    evaluator.evaluateRoot(root, caller);
    stepsOfRoots += evaluator.stepsTaken();
    HostRecorder &recorded = evaluator.recorded();
    if (evaluator.ranOutOfSteps() && isWorthReporting(root))
      result.problems.push_back("'" + root.getNameAsString() +
                                "' is too long to follow to its end");
    llvm::erase_if(unreached, [&](const clang::FunctionDecl *other) {
      const bool isDone = hasFollowed(evaluator, *other);
      if (isDone && other->getTemplateInstantiationPattern())
        enteredPatterns.insert(other->getTemplateInstantiationPattern());
      return isDone;
    });
    for (const clang::Stmt *statement : evaluator.ruledOut())
      if (ruledOut.insert(statement).second)
        addKernelsLaunchedIn(statement, result.ruledOutKernels);
    if (!file.imports.isAlone) {
      summarizer.noteCalls(recorded);
      if (!caller)
        summarizer.noteEnd(root, recorded);
    }
    runUnseen.insert_range(evaluator.lentFunctions());
    if (!caller)
      ranForAnyArguments.insert(&root);
    result.asksForWaveSize |= evaluator.asksForWaveSize();
    llvm::append_range(result.launches, recorded.found);
    llvm::append_range(result.unfollowed, recorded.unfollowed);
    result.timelines.push_back(std::move(recorded.timeline));
  }

  /// A function that only calls other files is covered there, for any arguments.
  bool isWorthReporting(const clang::FunctionDecl &root) {
    const FunctionSummary summary = index.summaryOf(root);
    return summary.launches || summary.usesRuntime || summary.readsClock;
  }

  Scratch scratch;
  HostFile &file;
  SourceIndex &index;
  Summarizer summarizer;
  HostResult result;
  /// Functions that launch, and that no evaluation has got to yet.
  std::vector<const clang::FunctionDecl *> unreached;
  llvm::DenseSet<const clang::FunctionDecl *> enteredPatterns;
  llvm::SetVector<const clang::FunctionDecl *> runUnseen;
  llvm::DenseSet<const clang::FunctionDecl *> ranForAnyArguments;
  llvm::DenseSet<const clang::Stmt *> ruledOut;
  size_t stepsOfRoots = 0;
};

} // namespace

HostResult evaluateHost(HostFile &file) { return HostPass(file).run(); }

} // namespace dcu
