#include "analysis/frontend/evaluate/Lowering.h"

#include "analysis/frontend/evaluate/Cover.h"
#include "analysis/frontend/evaluate/DeviceLaunches.h"
#include "analysis/frontend/evaluate/KernelList.h"
#include "analysis/frontend/evaluate/StandIn.h"
#include "analysis/frontend/evaluate/device/KernelEvaluator.h"
#include "analysis/frontend/evaluate/host/HostPass.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/summary/Encoding.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

namespace dcu {
namespace {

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

class Lowering {
public:
  Lowering(const ParsedFile &parsed, const Imports &imports, const Witness &overrides,
           FileReport &report)
      : parsed(parsed), imports(imports), overrides(overrides), report(report), host(parsed.host) {
    program.target = parsed.target;
    program.usesCudaNames = host.usesCudaNames();
    program.compiledByDtk = parsed.compiledByDtk;
    program.maySetKernelAttributes = host.setsKernelAttributes() || parsed.isPartial();
    program.maxThreadsPerBlock = parsed.maxThreadsPerBlock;
    if (parsed.device)
      device.emplace(*parsed.device);
    collectKernels(host);
    if (device)
      collectKernels(*device);
  }

  std::vector<const Launch *> standInsFor(const std::set<std::string> &keys) {
    // A template that a launch was followed into has no key among the forms.
    if (!llvm::all_of(keys, [&](const std::string &key) { return kernels.contains(key); }))
      return {};
    const llvm::StringRef name = nameOf(*kernels.find(*keys.begin())->second.definition);
    if (keys.size() > Budget::of(Limit::RunsPerLaunch) &&
        stepsOfRuns(name, keys.size()) > Budget::of(Limit::StepsPerKernel))
      return {};
    const Scratch forArguments;
    std::vector<const Launch *> launches;
    for (const std::string &key : keys) {
      const Kernel &kernel = kernels.find(key)->second;
      const OriginScope scope([&] { return Arena::keep(Site{kernel.place}); });
      Launch *&launch = standIns[kernel.definition];
      if (!launch) {
        launch = standInFor(*kernel.definition);
        launch->run = Arena::keep(KernelEvaluator(*kernel.index, parsed.target, *launch)
                                      .evaluateKernel(*kernel.definition));
      }
      launches.push_back(launch);
    }
    return launches;
  }

  Program lower() {
    addHost();
    for (const auto &[key, calls] : imports.calls)
      addForeign(key, calls);
    if (imports.isCutShort)
      markPartial("its calls to and from other files go round too often to follow");
    addStandIns();
    describeKernels();
    addCovers();
    addDeviceLaunches();
    listUnfollowed();
    program.exhaustedBudgets = Budget::exhausted();
    return std::move(program);
  }

private:
  struct Kernel {
    const clang::FunctionDecl *definition;
    SourceIndex *index;
    const Place *place;
    std::vector<Expr> templateNumbers{};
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

  void addHost() {
    HostFile file{host, parsed.target, overrides, imports, report.summary};
    HostResult result = evaluateHost(file);
    program.timelines = std::move(result.timelines);
    asksForWaveSize = result.asksForWaveSize;
    for (const std::string &problem : result.problems)
      markPartial(problem);
    for (const auto &[definition, origin] : result.unfollowed)
      noteUnfollowed(*definition, origin);
    for (const auto &[launch, kernel] : result.launches)
      add(*launch, kernel);
    std::set<Place> followedSites;
    for (const Launch *launch : program.launches)
      if (launch->run || launch->notFollowed)
        followedSites.insert(*launch->site->place);
    for (const auto &[launch, kernel] : result.launches)
      if (kernel && !followedSites.contains(*launch->site->place))
        followIntoTemplate(*launch, *kernel);
  }

  void noteUnfollowed(const clang::FunctionDecl &function, const Origin *origin) {
    if (isKernel(function))
      noteUnfollowed(function.getNameAsString(), origin);
    else
      noteLaunchesUnfollowed(function, host, origin);
  }

  void noteLaunchesUnfollowed(const clang::FunctionDecl &function, SourceIndex &index,
                              const Origin *origin) {
    if (!index.summaryOf(function).launches)
      return;
    for (const clang::FunctionDecl *kernel : index.kernelsNamedBy(function)) {
      noteUnfollowed(kernel->getNameAsString(), origin);
      if (!kernel->isDefined())
        report.summary.uses[kernelKey(*kernel)].calls.hasOthers = true;
    }
  }

  void noteUnfollowed(const std::string &kernelName, const Origin *origin) {
    const Origin *&known = unfollowedKernels[kernelName];
    if (known && (!isOutOfView(known->reason) || isOutOfView(origin->reason)))
      return;
    known = origin;
    if (parsed.launchesFromDevice)
      for (const auto &[key, kernel] : kernels)
        if (nameOf(*kernel.definition) == kernelName)
          noteLaunchesUnfollowed(*kernel.definition, *kernel.index, origin);
  }

  void sendToDefiner(Launch &launch) {
    const OriginScope scope([&] { return launch.site; });
    launch.notFollowed =
        Budget::check(Limit::SentCalls, ++runsAt[{*launch.site->place, launch.kernelName}]);
    Calls &calls = report.summary.uses[launch.kernelKey].calls;
    if (launch.notFollowed)
      calls.hasOthers = true;
    else
      calls.encoded.push_back(encode(launch));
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

  /// For a launch whose form of a template did not compile, or is not one that was instantiated.
  void followIntoTemplate(const Launch &launch, const clang::FunctionDecl &form) {
    const clang::FunctionDecl *generic = form.getTemplateInstantiationPattern();
    const Place &place = *host.placeOf((generic ? generic : &form)->getLocation());
    const auto sibling =
        llvm::find_if(kernels, [&](const auto &kernel) { return *kernel.second.place == place; });
    if (sibling == kernels.end())
      return;
    Kernel kernel = sibling->second;
    if (const clang::FunctionDecl *pattern = kernel.definition->getTemplateInstantiationPattern())
      kernel.definition = pattern;
    if (!kernel.definition->isDependentContext() ||
        kernel.definition->getNumParams() != launch.arguments.size())
      return;
    kernel.templateNumbers = templateNumbersOf(form);
    Launch *open = launchOfTemplate(launch);
    open->kernelKey = kernelKey(*kernel.definition);
    if (hasRoomFor(*open)) {
      open->run = runOf(*open, kernel);
      program.launches.push_back(open);
    }
  }

  /// Other files' launches of the kernel that they know as `key`.
  void addForeign(const std::string &key, const Calls &calls) {
    const auto byName = keysByPlainName.find(key);
    const auto defined = kernels.find(byName == keysByPlainName.end() ? key : byName->second);
    if (defined == kernels.end())
      return;
    const clang::FunctionDecl &kernel = *defined->second.definition;
    const OriginScope scope([&] { return Arena::keep(Site{defined->second.place}); });
    if (calls.hasOthers)
      noteUnfollowed(kernel.getNameAsString(),
                     Budget::exhaust(imports.isCutShort ? Limit::Rounds : Limit::SentCalls));
    for (const std::string &encoded : calls.encoded) {
      Launch &launch = *Arena::keep(Launch{});
      if (llvm::Error error = decodeLaunch(encoded).moveInto(launch)) {
        markPartial(llvm::toString(std::move(error)));
        continue;
      }
      if (launch.arguments.size() < kernel.getNumParams())
        continue;
      launch.kernelKey = defined->first;
      launch.arguments.resize(kernel.getNumParams());
      for (auto [argument, parameter] : llvm::zip(launch.arguments, kernel.parameters()))
        fitToParameter(argument, *parameter);
      program.launches.push_back(&launch);
      follow(launch, defined->second);
    }
  }

  void addStandIns() {
    std::map<Place, unsigned> counts;
    for (const auto &[key, kernel] : kernels) {
      if (launchedPlaces.contains(*kernel.place))
        continue;
      const OriginScope scope([&] { return Arena::keep(Site{kernel.place}); });
      if (const Origin *over =
              checkRuns(Limit::StandIns, ++counts[*kernel.place], nameOf(*kernel.definition))) {
        noteUnfollowed(kernel.definition->getNameAsString(), over);
        continue;
      }
      Launch *launch = standInOf(kernel);
      const bool isNamed = llvm::any_of(host.namedKernels(), [&](const clang::FunctionDecl *named) {
        return nameOf(*named) == nameOf(*kernel.definition);
      });
      launch->mayBeForOtherWaves = asksForWaveSize && isNamed;
      launch->isForUnreadLaunch = isNamed || !parsed.lostLaunches.empty();
      (host.isSwitchedOff(launch->kernelName) ? program.covers : program.launches)
          .push_back(launch);
    }
  }

  Launch *standInOf(const Kernel &kernel) {
    Launch *&launch = standIns[kernel.definition];
    if (!launch) {
      launch = standInFor(*kernel.definition);
      launch->run = runOf(*launch, kernel);
    }
    return launch;
  }

  /// Either all of a kernel's launches that were passed over are covered, or none: some would not
  /// change its verdict.
  void addCovers() {
    for (const auto &[name, forms] : passedOver) {
      const Launch &first = *forms.front().second.front();
      const OriginScope scope([&] { return first.site; });
      const size_t stepsOfOthers = stepsOfRuns(name, forms.size() - 1);
      if (unfollowedKernels.contains(name) || Budget::check(Limit::StepsOfCovers, stepsOfOthers))
        continue;
      for (const auto &[key, launches] : forms) {
        Launch *cover = coverOf(launches, launches.front()->notFollowed);
        cover->run = runOf(*cover, kernels[key]);
        program.covers.push_back(cover);
        covered.insert_range(launches);
      }
    }
  }

  void addDeviceLaunches() {
    for (const clang::FunctionDecl *function : host.functions())
      if (parsed.launchesFromDevice && !runsOnHost(*function) && !isKernel(*function) &&
          (!host.isCalled(*function) || host.isShared(*function)))
        noteUnfollowed(*function, originAt(Arena::keep(Site{host.placeOf(function->getLocation())}),
                                           Reason::CallOutOfView, nameOf(*function)));
    while (Launch *launch = fromDevice.takeWidened()) {
      if (const auto defined = kernels.find(launch->kernelKey); defined != kernels.end()) {
        launch->run = runOf(*launch, defined->second);
        program.covers.push_back(launch);
        continue;
      }
      // Whether the parent gets there is not known, so it gives no witness.
      launch->condition =
          launch->condition && makeUnknown(originAt(launch->site, Reason::NotModelled), {}, {0, 1});
      sendToDefiner(*launch);
    }
  }

  void listUnfollowed() {
    for (const Launch *launch : program.launches)
      if (const Origin *origin = launch->notFollowed && !covered.contains(launch)
                                     ? launch->notFollowed
                                     : launch->guess)
        noteUnfollowed(launch->kernelName, origin);
    for (const auto &[name, origin] : unfollowedKernels) {
      Unfollowed &unfollowed = program.unfollowed.emplace_back(name, origin);
      const bool coversAll = isOutOfView(origin->reason) || hasFewForms(name);
      if (!parsed.hasSkippedCode)
        for (const Kernel &kernel : formsOf(name, origin->reason)) {
          const OriginScope scope([&] { return Arena::keep(Site{kernel.place}); });
          unfollowed.standIns.push_back(standInOf(kernel));
        }
      if (parsed.hasSkippedCode || !coversAll)
        countUnevaluated(unfollowed);
    }
  }

  /// To go by those that it has had.
  size_t stepsOfRuns(llvm::StringRef kernelName, size_t count) {
    return stepsIn[kernelName] / std::max(runsOf[kernelName], 1U) * count;
  }

  bool hasFewForms(llvm::StringRef name) {
    const size_t forms = llvm::count_if(
        kernels, [&](const auto &kernel) { return nameOf(*kernel.second.definition) == name; });
    return stepsOfRuns(name, forms) <= Budget::of(Limit::StepsOfCovers) ||
           !Budget::check(Limit::StandIns, forms);
  }

  /// An instantiation that was never evaluated may reach functions that no other does.
  void countUnevaluated(Unfollowed &unfollowed) {
    std::map<Place, std::pair<SourceIndex *, std::vector<const clang::FunctionDecl *>>> forms;
    for (const auto &[key, kernel] : kernels)
      if (nameOf(*kernel.definition) == unfollowed.kernelName &&
          !evaluated.contains(kernel.definition)) {
        forms[*kernel.place].first = kernel.index;
        forms[*kernel.place].second.push_back(kernel.definition);
      }
    for (const auto &[place, found] : forms)
      unfollowed.unevaluated[place] = accessesOf(*found.first, found.second, unfollowed.origin);
  }

  /// The definitions that cover all that a launch of a kernel called `name` may run.
  std::vector<Kernel> formsOf(llvm::StringRef name, Reason reason) {
    std::vector<Kernel> forms;
    for (const auto &[key, kernel] : kernels)
      if (nameOf(*kernel.definition) == name)
        forms.push_back(kernel);
    // Code that was not compiled has instantiated nothing.
    if (reason != Reason::DidNotCompile && reason != Reason::NotInstantiated && hasFewForms(name))
      return forms;
    llvm::DenseSet<const clang::FunctionDecl *> seen;
    llvm::erase_if(forms, [&](Kernel &form) {
      if (const clang::FunctionDecl *pattern = form.definition->getTemplateInstantiationPattern())
        form.definition = pattern;
      return !seen.insert(form.definition).second;
    });
    return forms;
  }

  /// A kernel that is cheap to evaluate gets more runs than `limit`.
  const Origin *checkRuns(Limit limit, unsigned count, llvm::StringRef kernelName) {
    return stepsIn[kernelName] > Budget::of(Limit::StepsOfMoreRuns) ? Budget::check(limit, count)
                                                                    : nullptr;
  }

  /// Dispatch over types and tile sizes makes hundreds of forms of one launch.
  bool hasRoomFor(Launch &launch) {
    const OriginScope scope([&] { return launch.site; });
    launch.notFollowed =
        checkRuns(Limit::RunsPerLaunch, ++runsAt[{*launch.site->place, launch.kernelName}],
                  launch.kernelName);
    // A launcher is reached from its caller, and once more for any arguments.
    if (!launch.notFollowed && runsOf[launch.kernelName] >= 2)
      launch.notFollowed = Budget::check(Limit::StepsPerKernel, stepsIn[launch.kernelName]);
    return !launch.notFollowed;
  }

  void follow(Launch &launch, const Kernel &kernel) {
    launchedPlaces.insert(*kernel.place);
    const KernelRun *&run = runs[signatureOf(launch, *kernel.definition)];
    if (!run && hasRoomFor(launch))
      run = runOf(launch, kernel);
    launch.run = run;
    if (!run)
      passedOver[launch.kernelName][launch.kernelKey].push_back(&launch);
  }

  const KernelRun *runOf(const Launch &launch, const Kernel &kernel) {
    const Scratch scratch;
    KernelEvaluator evaluator(*kernel.index, parsed.target, launch);
    const KernelRun *run =
        Arena::keep(evaluator.evaluateKernel(*kernel.definition, kernel.templateNumbers));
    evaluated.insert(kernel.definition);
    for (const Launch &made : evaluator.launchesMade())
      if (!made.notFollowed)
        fromDevice.add(made);
    if (const Origin *origin = parsed.launchesFromDevice ? evaluator.passedOver() : nullptr)
      noteLaunchesUnfollowed(*kernel.definition, *kernel.index, origin);
    ++runsOf[launch.kernelName];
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
    const Definition exported{.isKernel = true, .launches = true, .isCalledHere = true};
    for (const auto &[key, kernel] : kernels) {
      written.insert(*kernel.place);
      definitions.push_back(kernel.definition);
      if (kernel.definition->isExternallyVisible() && !kernel.definition->isDependentContext())
        report.summary.definitions[key] = exported;
    }

    program.kernels = listKernels(parsed, definitions);
    // Code that was not read may launch any kernel.
    if (parsed.isPartial()) {
      const Site *site = parsed.lostLaunches.empty()
                             ? nullptr
                             : Arena::keep(Site{Arena::keep(parsed.lostLaunches.front())});
      for (const KernelVerdict &kernel : program.kernels)
        noteUnfollowed(kernel.name, originAt(site, Reason::DidNotCompile));
    }
    for (const auto &[name, key] : keysByPlainName)
      report.summary.definitions[name] = exported;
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
  const Imports &imports;
  const Witness &overrides;
  FileReport &report;
  SourceIndex host;
  std::optional<SourceIndex> device;
  Program program;
  llvm::MapVector<std::string, Kernel, std::map<std::string, unsigned>> kernels;
  llvm::StringMap<unsigned> stepsIn;
  llvm::StringMap<unsigned> runsOf;
  bool asksForWaveSize = false;
  /// For the `extern "C"` kernels, which a program may load from a module.
  std::map<std::string, std::string> keysByPlainName;

  std::set<Place> launchedPlaces;
  std::map<std::string, const Origin *> unfollowedKernels;
  llvm::DenseMap<const clang::FunctionDecl *, Launch *> standIns;
  std::map<std::vector<const void *>, const KernelRun *> runs;
  std::map<std::pair<Place, std::string>, unsigned> runsAt;
  llvm::DenseSet<const clang::FunctionDecl *> evaluated;
  /// The launches for which there was no room, by the name and the key of their kernel.
  std::map<std::string, llvm::MapVector<std::string, std::vector<const Launch *>,
                                        std::map<std::string, unsigned>>>
      passedOver;
  llvm::DenseSet<const Launch *> covered;
  DeviceLaunches fromDevice;
};

} // namespace

Program lowerToModel(const ParsedFile &parsed, const Imports &imports, const Witness &overrides,
                     FileReport &report) {
  const Scratch forArguments;
  const auto lowering = std::make_shared<Lowering>(parsed, imports, overrides, report);
  Program program = lowering->lower();
  program.standInsFor = [lowering](const auto &keys) { return lowering->standInsFor(keys); };
  return program;
}

} // namespace dcu
