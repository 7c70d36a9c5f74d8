#include "analysis/frontend/evaluate/Lowering.h"

#include "analysis/frontend/evaluate/KernelList.h"
#include "analysis/frontend/evaluate/device/KernelEvaluator.h"
#include "analysis/frontend/evaluate/host/HostEvaluator.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/model/LaunchCodec.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

namespace dcu {
namespace {

constexpr int64_t TypicalBlockSize = 256;

bool runsOnHost(const clang::FunctionDecl &function) {
  return !isKernel(function) &&
         (!function.hasAttr<clang::CUDADeviceAttr>() || function.hasAttr<clang::CUDAHostAttr>());
}

bool isCallableFromOtherFiles(const clang::FunctionDecl &function) {
  return function.isExternallyVisible() && !function.isMain() && !function.isDependentContext();
}

/// An evaluation that ran out of steps may have entered a function and not got to its launches.
bool hasFollowed(const HostEvaluator &evaluator, const clang::FunctionDecl &function) {
  const auto isInside = [&](const FoundLaunch &found) {
    return llvm::any_of(chainOf(found.launch->site), [&](const Site *site) {
      return site->callee && *site->callee == nameOf(function);
    });
  };
  return evaluator.hasEntered(function) &&
         (!evaluator.ranOutOfSteps() || llvm::any_of(evaluator.launches(), isInside));
}

/// Only the caller knows what such a grid was rounded from.
bool takesGridFromCaller(const Launch &launch) {
  const Quantity &blocks = launch.grid[0];
  return blocks.value.symbol() && !blocks.value.has(trait::DeviceProperty) &&
         roundingsIn(blocks.derivation).empty();
}

const Origin *exhaustAt(Limit limit, const Site *site) {
  const OriginScope scope([&] { return site; });
  return Budget::exhaust(limit);
}

std::string describe(const Place &place) {
  return llvm::sys::path::filename(place.file).str() + ":" + std::to_string(place.line);
}

/// Equal for launches that run the same kernel on the same values.
std::vector<const void *> signatureOf(const Launch &launch, const clang::FunctionDecl &kernel) {
  std::vector<const void *> signature{&kernel, launch.sharedBytes.get()};
  for (unsigned axis = 0; axis < 3; ++axis)
    signature.insert(signature.end(),
                     {launch.grid[axis].value.get(), launch.block[axis].value.get()});
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    signature.insert(signature.end(), {argument.buffer, argument.isNull.get()});
    if (argument.kind == Argument::Kind::Integer || argument.kind == Argument::Kind::Pointer)
      signature.push_back(argument.number.value.get());
  });
  return signature;
}

/// A launch of any shape with any arguments.
Launch *standInFor(const clang::FunctionDecl &kernel) {
  Launch launch{.kernelName = kernel.getNameAsString(),
                .kernelKey = kernelKey(kernel),
                .sharedBytes = makeUnknown(originHere(Reason::NoLaunch)),
                .condition = 1};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto size = [&](const std::string &variable, int64_t limit, int64_t typical) {
      return Quantity{makeSymbol({.kind = Symbol::Kind::Input,
                                  .name = variable + "." + "xyz"[axis],
                                  .range = {1, limit},
                                  .typical = axis == 0 ? typical : 1})};
    };
    launch.grid[axis] = size("gridDim", LargestInput, 4);
    launch.block[axis] = size("blockDim", 1024, TypicalBlockSize);
  }
  const clang::ASTContext &context = kernel.getASTContext();
  for (const clang::ParmVarDecl *parameter : kernel.parameters()) {
    const std::string name = nameOf(*parameter).str();
    const clang::QualType type = parameter->getType();
    launch.arguments.push_back(toArgument(context, freshValue(context, type, Supply::input(name)),
                                          type, name, [](const Location &) { return Value{}; }));
  }
  return Arena::keep(std::move(launch));
}

class Lowering {
public:
  Lowering(const ParsedFile &parsed, const Witness &overrides, FileReport &report)
      : parsed(parsed), overrides(overrides), report(report), host(parsed.host) {
    program.target = parsed.target;
    program.usesCudaNames = host.usesCudaNames();
    program.compiledByDtk = parsed.compiledByDtk;
    program.maxThreadsPerBlock = parsed.maxThreadsPerBlock;
    if (parsed.device)
      device.emplace(*parsed.device);
    collectKernels(host);
    if (device)
      collectKernels(*device);
  }

  Program lower(llvm::ArrayRef<ExternalLaunch> foreignLaunches) && {
    evaluateHost();
    for (const ExternalLaunch &foreign : foreignLaunches)
      addForeign(foreign);
    addStandIns();
    describeKernels();
    program.exhaustedBudgets = Budget::exhausted();
    return std::move(program);
  }

private:
  struct Kernel {
    const clang::FunctionDecl *definition;
    SourceIndex *index;
    const Place *place;
  };

  /// A later pass replaces the kernels of an earlier one.
  void collectKernels(SourceIndex &index) {
    for (const clang::FunctionDecl *function : index.functions())
      if (isKernel(*function) && !function->isInvalidDecl())
        kernels[kernelKey(*function)] = {function, &index, index.placeOf(function->getLocation())};
    for (const auto &[key, kernel] : kernels)
      if (kernel.definition->isExternC())
        keysByPlainName[nameOf(*kernel.definition).str()] = key;
  }

  void evaluateHost() {
    std::vector<const clang::FunctionDecl *> unreached;
    for (const clang::FunctionDecl *function : host.functions())
      if (runsOnHost(*function) && host.isCalled(*function) && host.summaryOf(*function).launches)
        unreached.push_back(function);
    llvm::DenseSet<const clang::FunctionDecl *> enteredPatterns;
    const auto evaluateRoot = [&](const clang::FunctionDecl &root) {
      HostEvaluator evaluator(host, parsed.target, overrides);
      program.timelines.push_back(evaluator.evaluateRoot(root));
      if (evaluator.ranOutOfSteps())
        markPartial("'" + root.getNameAsString() + "' is too long to follow to its end");
      llvm::erase_if(unreached, [&](const clang::FunctionDecl *other) {
        const bool isDone = hasFollowed(evaluator, *other);
        if (isDone && other->getTemplateInstantiationPattern())
          enteredPatterns.insert(other->getTemplateInstantiationPattern());
        return isDone;
      });
      addLaunchesOf(evaluator);
      if (!isCallableFromOtherFiles(root))
        return;
      const std::string key = program.timelines.back().functionKey = kernelKey(root);
      if (llvm::any_of(evaluator.launches(),
                       [](const auto &found) { return takesGridFromCaller(*found.launch); })) {
        launchers[key] = &root;
        report.exportedKernels.push_back(key);
      }
    };
    for (const clang::FunctionDecl *function : host.functions()) {
      const FunctionSummary summary = host.summaryOf(*function);
      if (runsOnHost(*function) && !host.isCalled(*function) && admits(*function) &&
          (summary.launches || ((summary.usesRuntime || summary.readsClock) &&
                                !function->isInlined() && !function->isDependentContext())))
        evaluateRoot(*function);
    }
    // Called only through a pointer, by recursion, or from dead code. Callers come late in a file.
    while (!unreached.empty()) {
      const clang::FunctionDecl &function = *unreached.back();
      unreached.pop_back();
      if (!enteredPatterns.contains(function.getTemplateInstantiationPattern()) && admits(function))
        evaluateRoot(function);
    }
  }

  bool admits(const clang::FunctionDecl &root) {
    if (host.admits(root))
      return true;
    noteUnfollowed(root, exhaustAt(Limit::Instantiations,
                                   Arena::keep(Site{host.placeOf(root.getLocation())})));
    return false;
  }

  void noteUnfollowed(const clang::FunctionDecl &function, const Origin *origin) {
    if (host.summaryOf(function).launches)
      for (const clang::FunctionDecl *kernel : host.kernelsNamedBy(function))
        noteUnfollowed(kernel->getNameAsString(), origin);
  }

  void noteUnfollowed(const std::string &kernelName, const Origin *origin) {
    if (unfollowedKernels.insert(kernelName).second)
      program.unfollowed.push_back({kernelName, origin});
  }

  void addLaunchesOf(const HostEvaluator &evaluator) {
    for (const auto &[definition, origin] : evaluator.unfollowedCalls())
      noteUnfollowed(*definition, origin);
    asksForWaveSize |= evaluator.asksForWaveSize();
    for (const auto &[launch, kernel] : evaluator.launches())
      add(*launch, kernel);
    for (Launch *call : evaluator.callsWithGrids())
      sendToDefiner(*call);
  }

  void sendToDefiner(Launch &launch) {
    if (hasRoomFor(launch))
      report.externalLaunches.push_back({launch.kernelKey, encodeLaunch(launch)});
  }

  void add(Launch &launch, const clang::FunctionDecl *kernel) {
    program.launches.push_back(&launch);
    if (!kernel) {
      if (!launch.kernelKey.empty())
        sendToDefiner(launch);
      // It may be any kernel whose address is taken.
      if (launch.kernelKey.empty())
        for (const clang::FunctionDecl *named : host.kernelsAddressed())
          noteUnfollowed(named->getNameAsString(), launch.notFollowed);
      return;
    }
    if (const auto defined = kernels.find(launch.kernelKey); defined != kernels.end())
      follow(launch, defined->second);
    else if (kernel->isExternallyVisible() && !kernel->isDependentContext())
      sendToDefiner(launch);
  }

  void addForeign(const ExternalLaunch &foreign) {
    llvm::Expected<Launch *> launch = decodeLaunch(foreign.encoded);
    if (!launch) {
      markPartial(llvm::toString(launch.takeError()));
      return;
    }
    if (const clang::FunctionDecl *launcher = launchers.lookup(foreign.kernelKey)) {
      HostEvaluator evaluator(host, parsed.target, overrides);
      evaluator.evaluateRoot(*launcher, *launch);
      addLaunchesOf(evaluator);
      return;
    }
    const auto byName = keysByPlainName.find(foreign.kernelKey);
    const auto defined =
        kernels.find(byName == keysByPlainName.end() ? foreign.kernelKey : byName->second);
    if (defined == kernels.end() ||
        (*launch)->arguments.size() < defined->second.definition->getNumParams())
      return;
    const OriginScope scope([&] { return (*launch)->site; });
    (*launch)->kernelKey = defined->first;
    (*launch)->arguments.resize(defined->second.definition->getNumParams());
    for (auto [argument, parameter] :
         llvm::zip((*launch)->arguments, defined->second.definition->parameters()))
      fitToParameter(argument, *parameter);
    program.launches.push_back(*launch);
    follow(**launch, defined->second);
  }

  void addStandIns() {
    std::map<Place, unsigned> standIns;
    for (const auto &[key, kernel] : kernels) {
      if (launchedPlaces.contains(*kernel.place))
        continue;
      const OriginScope scope([&] { return Arena::keep(Site{kernel.place}); });
      if (const Origin *over = Budget::check(Limit::StandIns, ++standIns[*kernel.place])) {
        noteUnfollowed(kernel.definition->getNameAsString(), over);
        continue;
      }
      Launch *launch = standInFor(*kernel.definition);
      launch->mayBeForOtherWaves =
          asksForWaveSize &&
          llvm::any_of(host.namedKernels(), [&](const clang::FunctionDecl *named) {
            return nameOf(*named) == nameOf(*kernel.definition);
          });
      launch->run = runOf(*launch, kernel);
      program.launches.push_back(launch);
    }
  }

  /// Dispatch over types and tile sizes makes hundreds of forms of one launch.
  bool hasRoomFor(Launch &launch) {
    const OriginScope scope([&] { return launch.site; });
    launch.notFollowed =
        Budget::check(Limit::RunsPerLaunch, ++runsAt[{*launch.site->place, launch.kernelName}]);
    if (!launch.notFollowed)
      launch.notFollowed = Budget::check(Limit::StepsPerKernel, stepsIn[launch.kernelName]);
    return !launch.notFollowed;
  }

  void follow(Launch &launch, const Kernel &kernel) {
    launchedPlaces.insert(*kernel.place);
    const KernelRun *&run = runs[signatureOf(launch, *kernel.definition)];
    if (!run && hasRoomFor(launch))
      run = runOf(launch, kernel);
    launch.run = run;
  }

  const KernelRun *runOf(const Launch &launch, const Kernel &kernel) {
    KernelEvaluator evaluator(*kernel.index, parsed.target, launch);
    const KernelRun *run = Arena::keep(evaluator.evaluateKernel(*kernel.definition));
    stepsIn[launch.kernelName] += evaluator.stepsTaken();
    const auto unread = llvm::find_if(
        run->skipped, [](const Origin *origin) { return origin->reason == Reason::DidNotCompile; });
    if (unread != run->skipped.end())
      markPartial("kernel '" + run->name + "' has code that could not be read, near " +
                  describe(*(*unread)->site->place));
    if (evaluator.ranOutOfSteps())
      markPartial("kernel '" + run->name + "' is too long to follow to its end");
    return run;
  }

  void describeKernels() {
    std::set<Place> written;
    std::vector<const clang::FunctionDecl *> definitions;
    for (const auto &[key, kernel] : kernels) {
      written.insert(*kernel.place);
      definitions.push_back(kernel.definition);
      if (kernel.definition->isExternallyVisible() && !kernel.definition->isDependentContext())
        report.exportedKernels.push_back(key);
    }
    llvm::append_range(report.exportedKernels, llvm::make_first_range(keysByPlainName));
    program.kernels = listKernels(parsed, definitions);
    // A launch that did not compile may be of any kernel.
    if (!parsed.lostLaunches.empty())
      for (const KernelVerdict &kernel : program.kernels)
        noteUnfollowed(kernel.name,
                       originAt(Arena::keep(Site{Arena::keep(parsed.lostLaunches.front())}),
                                Reason::DidNotCompile));
    report.kernels = written.size() + parsed.lostKernels.size();
    std::set<std::string> named;
    for (const clang::FunctionDecl *kernel : host.namedKernels())
      named.insert(kernel->getNameAsString());
    for (const Launch *launch : program.launches)
      if (launch->site && !launch->kernelName.empty())
        named.insert(launch->kernelName);
    report.launchedKernels.assign(named.begin(), named.end());
  }

  void markPartial(const std::string &reason) {
    report.status = FileStatus::Partial;
    if (!llvm::is_contained(report.reasons, reason))
      report.reasons.push_back(reason);
  }

  const ParsedFile &parsed;
  const Witness &overrides;
  FileReport &report;
  SourceIndex host;
  std::optional<SourceIndex> device;
  Program program;
  llvm::MapVector<std::string, Kernel, std::map<std::string, unsigned>> kernels;
  llvm::StringMap<unsigned> stepsIn;
  bool asksForWaveSize = false;
  /// For the `extern "C"` kernels, which a program may load from a module.
  std::map<std::string, std::string> keysByPlainName;
  /// Host functions that launch with a grid of their caller's.
  llvm::StringMap<const clang::FunctionDecl *> launchers;
  std::set<Place> launchedPlaces;
  llvm::StringSet<> unfollowedKernels;
  std::map<std::vector<const void *>, const KernelRun *> runs;
  std::map<std::pair<Place, std::string>, unsigned> runsAt;
};

} // namespace

Program lowerToModel(const ParsedFile &parsed, llvm::ArrayRef<ExternalLaunch> foreignLaunches,
                     const Witness &overrides, FileReport &report) {
  return Lowering(parsed, overrides, report).lower(foreignLaunches);
}

} // namespace dcu
