#include "analysis/frontend/evaluate/Lowering.h"

#include "analysis/frontend/evaluate/Cover.h"
#include "analysis/frontend/evaluate/DeviceLaunches.h"
#include "analysis/frontend/evaluate/KernelForms.h"
#include "analysis/frontend/evaluate/KernelList.h"
#include "analysis/frontend/evaluate/RunBudget.h"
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
  for (const Expr number : launch.templateNumbers)
    signature.push_back(number.get());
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
    kernels.collect(host);
    if (device)
      kernels.collect(*device);
  }

  std::vector<const Launch *> standInsFor(const std::set<std::string> &keys) {
    // A template that a launch was followed into has no key among the forms.
    if (!llvm::all_of(keys, [&](const std::string &key) { return kernels.find(key); }))
      return {};
    const llvm::StringRef name = kernels.find(*keys.begin())->name();
    if (keys.size() > Budget::of(Limit::RunsPerLaunch) &&
        budget.stepsOf(name, keys.size()) > Budget::of(Limit::StepsPerKernel))
      return {};
    const Scratch forArguments;
    std::vector<const Launch *> launches;
    for (const std::string &key : keys) {
      const KernelForm &kernel = *kernels.find(key);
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
  void addHost() {
    HostFile file{host, parsed.target, overrides, imports, report.summary};
    HostResult result = evaluateHost(file);
    program.timelines = std::move(result.timelines);
    asksForWaveSize = result.asksForWaveSize;
    ruledOutKernels = std::move(result.ruledOutKernels);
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
      for (const KernelForm &kernel : kernels.named(kernelName))
        noteLaunchesUnfollowed(*kernel.definition, *kernel.index, origin);
  }

  void sendToDefiner(Launch &launch) {
    launch.notFollowed = budget.checkSending(launch);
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
    if (const KernelForm *defined = kernels.find(launch.kernelKey))
      follow(launch, *defined);
    else if (kernel->isExternallyVisible() && !kernel->isDependentContext())
      sendToDefiner(launch);
  }

  /// For a launch whose form of a template did not compile, or is not one that was instantiated.
  void followIntoTemplate(const Launch &launch, const clang::FunctionDecl &form) {
    const clang::FunctionDecl *generic = form.getTemplateInstantiationPattern();
    const KernelForm *sibling =
        kernels.firstAt(*host.placeOf((generic ? generic : &form)->getLocation()));
    if (!sibling)
      return;
    const KernelForm kernel = sibling->pattern();
    if (!kernel.definition->isDependentContext() ||
        kernel.definition->getNumParams() != launch.arguments.size())
      return;
    Launch *open = launchOfTemplate(launch, form);
    open->kernelKey = kernelKey(*kernel.definition);
    if (!budget.checkRunOf(*open)) {
      open->run = runOf(*open, kernel);
      program.launches.push_back(open);
    }
  }

  /// Other files' launches of the kernel that they know as `key`.
  void addForeign(const std::string &key, const Calls &calls) {
    const auto byName = kernels.keysByPlainName().find(key);
    const std::string &ownKey = byName == kernels.keysByPlainName().end() ? key : byName->second;
    const KernelForm *defined = kernels.find(ownKey);
    if (!defined)
      return;
    const clang::FunctionDecl &kernel = *defined->definition;
    const OriginScope scope([&] { return Arena::keep(Site{defined->place}); });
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
      launch.kernelKey = ownKey;
      launch.arguments.resize(kernel.getNumParams());
      for (auto [argument, parameter] : llvm::zip(launch.arguments, kernel.parameters()))
        fitToParameter(argument, *parameter);
      program.launches.push_back(&launch);
      follow(launch, *defined);
    }
  }

  void addStandIns() {
    std::map<Place, unsigned> counts;
    for (const auto &[key, kernel] : kernels) {
      if (launchedPlaces.contains(*kernel.place))
        continue;
      const OriginScope scope([&] { return Arena::keep(Site{kernel.place}); });
      if (const Origin *over =
              budget.checkCount(Limit::StandIns, ++counts[*kernel.place], kernel.name())) {
        noteUnfollowed(kernel.definition->getNameAsString(), over);
        continue;
      }
      Launch *launch = standInOf(kernel);
      const bool isNamed = llvm::any_of(host.namedKernels(), [&](const clang::FunctionDecl *named) {
        return nameOf(*named) == kernel.name();
      });
      launch->mayBeForOtherWaves = asksForWaveSize && isNamed;
      launch->isForUnreadLaunch = isNamed || !parsed.lostLaunches.empty();
      (ruledOutKernels.contains(launch->kernelName) ? program.covers : program.launches)
          .push_back(launch);
    }
  }

  Launch *standInOf(const KernelForm &kernel) {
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
      const size_t stepsOfOthers = budget.stepsOf(name, forms.size() - 1);
      if (unfollowedKernels.contains(name) || Budget::check(Limit::StepsOfCovers, stepsOfOthers))
        continue;
      for (const auto &[key, launches] : forms) {
        Launch *cover = coverOf(launches, launches.front()->notFollowed);
        cover->run = runOf(*cover, *kernels.find(key));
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
      if (const KernelForm *defined = kernels.find(launch->kernelKey)) {
        launch->run = runOf(*launch, *defined);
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
        for (const KernelForm &kernel : formsOf(name, origin->reason)) {
          const OriginScope scope([&] { return Arena::keep(Site{kernel.place}); });
          unfollowed.standIns.push_back(standInOf(kernel));
        }
      if (parsed.hasSkippedCode || !coversAll)
        countUnevaluated(unfollowed);
    }
  }

  bool hasFewForms(llvm::StringRef name) {
    const size_t forms = kernels.named(name).size();
    return budget.stepsOf(name, forms) <= Budget::of(Limit::StepsOfCovers) ||
           !Budget::check(Limit::StandIns, forms);
  }

  /// An instantiation that was never evaluated may reach functions that no other does.
  void countUnevaluated(Unfollowed &unfollowed) {
    std::map<Place, std::pair<SourceIndex *, std::vector<const clang::FunctionDecl *>>> forms;
    for (const KernelForm &kernel : kernels.named(unfollowed.kernelName))
      if (!evaluated.contains(kernel.definition)) {
        forms[*kernel.place].first = kernel.index;
        forms[*kernel.place].second.push_back(kernel.definition);
      }
    for (const auto &[place, found] : forms)
      unfollowed.unevaluated[place] = accessesOf(*found.first, found.second, unfollowed.origin);
  }

  /// The definitions that cover all that a launch of a kernel called `name` may run.
  std::vector<KernelForm> formsOf(llvm::StringRef name, Reason reason) {
    std::vector<KernelForm> forms = kernels.named(name);
    // Code that was not compiled has instantiated nothing.
    if (reason != Reason::DidNotCompile && reason != Reason::NotInstantiated && hasFewForms(name))
      return forms;
    llvm::DenseSet<const clang::FunctionDecl *> seen;
    llvm::erase_if(forms, [&](KernelForm &form) {
      form = form.pattern();
      return !seen.insert(form.definition).second;
    });
    return forms;
  }

  void follow(Launch &launch, const KernelForm &kernel) {
    launchedPlaces.insert(*kernel.place);
    const KernelRun *&run = runs[signatureOf(launch, *kernel.definition)];
    if (!run)
      launch.notFollowed = budget.checkRunOf(launch);
    if (!run && !launch.notFollowed)
      run = runOf(launch, kernel);
    launch.run = run;
    if (!run)
      passedOver[launch.kernelName][launch.kernelKey].push_back(&launch);
  }

  const KernelRun *runOf(const Launch &launch, const KernelForm &kernel) {
    const Scratch scratch;
    KernelEvaluator evaluator(*kernel.index, parsed.target, launch);
    const KernelRun *run = Arena::keep(evaluator.evaluateKernel(*kernel.definition));
    evaluated.insert(kernel.definition);
    for (const Launch &made : evaluator.launchesMade())
      if (!made.notFollowed)
        fromDevice.add(made);
    if (const Origin *origin = parsed.launchesFromDevice ? evaluator.passedOver() : nullptr)
      noteLaunchesUnfollowed(*kernel.definition, *kernel.index, origin);
    budget.spend(launch.kernelName, evaluator.stepsTaken());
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
    for (const auto &[name, key] : kernels.keysByPlainName())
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
  KernelForms kernels;
  RunBudget budget;
  bool asksForWaveSize = false;
  llvm::DenseSet<llvm::StringRef> ruledOutKernels;

  std::set<Place> launchedPlaces;
  std::map<std::string, const Origin *> unfollowedKernels;
  llvm::DenseMap<const clang::FunctionDecl *, Launch *> standIns;
  std::map<std::vector<const void *>, const KernelRun *> runs;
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
