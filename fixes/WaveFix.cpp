#include "fixes/WaveFix.h"

#include "checks/support/LaneGroups.h"
#include "fixes/Insertion.h"
#include "fixes/Users.h"
#include "fixes/WideLanes.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

namespace dcu {
namespace {

using Kind = WaveOperation::Kind;

bool worksOnWholeWaves(CheckContext &context, const LaunchView &view, bool readsWarpSize) {
  const Launch &launch = view.launch;
  const bool reachesUpperHalf =
      llvm::any_of(launch.run->waveOperations, [](const WaveOperation &one) {
        return one.isShuffle() && one.lane.exists() && one.lane.is(Warp);
      });
  const bool shufflesWarps = llvm::any_of(launch.run->waveOperations, [](const WaveOperation &one) {
    return one.isShuffle() && isWrittenByUser(one) && one.width.exists() && one.width.is(Warp);
  });
  if (!(readsWarpSize || reachesUpperHalf || groupsThreadsBy(launch, Wavefront)) ||
      groupsThreadsBy(launch, Warp) || shufflesWarps || readOfWarpArray(launch))
    return false;
  const std::optional<Shortfall> shortfall = shortfallOf(context, view);
  return !shortfall || !countsWarpsOnHost(launch, *shortfall);
}

void addOnce(Fix &fix, Edit edit) {
  if (!llvm::is_contained(fix.edits, edit))
    fix.edits.push_back(std::move(edit));
}

/// Whether `expr` has one value in every call and instantiation of its function.
bool isAlwaysTheSame(const Syntax &syntax, const clang::Expr &expr) {
  bool isSame = !expr.isInstantiationDependent();
  forEachNode(&expr, [&](const clang::Stmt &node) {
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&node)) {
      const auto *variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
      isSame = isSame && variable && !llvm::isa<clang::ParmVarDecl>(variable) &&
               variable->getInit() && variable->getInit()->getEndLoc() != expr.getEndLoc() &&
               (variable->getType().isConstQualified() || syntax.isOnlyRead(*variable)) &&
               isAlwaysTheSame(syntax, *variable->getInit());
    }
    isSame = isSame && !llvm::isa<clang::SubstNonTypeTemplateParmExpr, clang::MemberExpr>(node);
  });
  return isSame;
}

bool isCallOf(llvm::ArrayRef<Word> words, llvm::StringRef name) {
  return words.size() > 2 && words.front().text.starts_with(name) && words.back().text == ")";
}

bool usesRows(const Syntax &syntax, const CheckContext &context) {
  return llvm::any_of(context.kernelRuns(),
                      [](const LaunchView *view) {
                        return !view->isStandIn() &&
                               !(view->launch.block[1].value * view->launch.block[2].value).is(1);
                      }) ||
         llvm::any_of(syntax.words.all().drop_back(2), [](const Word &one) {
           return (one.text == "threadIdx" && (&one)[2].text != "x") ||
                  one.text == "hipThreadIdx_y";
         });
}

} // namespace

WaveFixes::WaveFixes(const Syntax &syntax, CheckContext &context)
    : source(syntax), hasRows(usesRows(syntax, context)) {
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    std::optional<std::vector<WaveCall>> calls = source.of(run);
    if (!calls || (calls->empty() && run.warpSizeReads.empty()))
      continue;
    Kernel &kernel = kernels.emplace_back(view, std::move(*calls), source.warpSizesOf(run));
    // A full mask that is handed in cannot be replaced where it is used.
    const bool canWidenMasks = llvm::all_of(kernel.calls, [&](const WaveCall &call) {
      return !call.hasFullNarrowMask() || isAlwaysTheSame(syntax, *call.expr->getArg(0));
    });
    if (canWidenMasks && worksOnWholeWaves(context, *view, !kernel.warpSizes.empty()))
      kernel.wideEdits = widenLanes(source, run, kernel.calls);
    kernel.isRightAsItIs = kernel.wideEdits && kernel.wideEdits->empty() &&
                           llvm::none_of(kernel.calls, std::mem_fn(&WaveCall::hasFullNarrowMask));
  }
  // A helper can serve only one way.
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (Kernel &wide : kernels)
      if (wide.wideEdits && llvm::any_of(kernels, [&](const Kernel &other) {
            return !other.wideEdits && shareCode(wide, other);
          })) {
        wide.wideEdits.reset();
        hasChanged = true;
      }
}

bool WaveFixes::shareCode(const Kernel &a, const Kernel &b) {
  return llvm::any_of(a.calls,
                      [&](const WaveCall &call) {
                        return std::ranges::count(b.calls, call.name, &WaveCall::name) > 0;
                      }) ||
         llvm::any_of(a.warpSizes,
                      [&](const Word *word) { return llvm::is_contained(b.warpSizes, word); });
}

/// 32 in the upper half of a wavefront, and else 0.
std::string WaveFixes::firstLaneAt(const Word &word) const {
  return hasRows || !source.syntax.sources.isWrittenInMainFile(word.location)
             ? "(((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) & (warpSize "
               "- 32))"
             : "(threadIdx.x & (warpSize - 32))";
}

/// A macro that is only ever a mask is mended where it is defined.
void WaveFixes::replaceMask(const WaveCall &call, const std::string &mask, Fix &fix) const {
  const Syntax &syntax = source.syntax;
  const llvm::ArrayRef<Word> written = call.arguments.front();
  const llvm::StringRef name = written.front().text;
  const llvm::ArrayRef<std::vector<Word>> definitions = syntax.words.definitionsOf(name);
  const bool isMacro = written.size() == 1 && definitions.size() == 1 &&
                       definitions.front().size() == 1 &&
                       syntax.sources.isWrittenInMainFile(definitions.front().front().location);
  const auto isMaskOfKernel = [&](const Word &word) {
    return llvm::any_of(kernels, [&](const Kernel &kernel) {
      return llvm::any_of(kernel.calls, [&](const WaveCall &one) {
        return one.hasMask() && one.arguments.front().data() == &word;
      });
    });
  };
  const bool isOnlyMask =
      isMacro &&
      llvm::all_equal(
          llvm::map_range(kernels, [](const Kernel &one) { return one.wideEdits.has_value(); })) &&
      llvm::count_if(syntax.words.all(), [&](const Word &word) {
        return word.text == name && !isMaskOfKernel(word);
      }) == 1;
  addOnce(fix, isOnlyMask ? source.replace(definitions.front(), "(" + mask + ")")
                          : source.replace(written, mask));
}

void WaveFixes::splitWaves(const Kernel &kernel, Fix &fix) const {
  const Syntax &syntax = source.syntax;
  for (const WaveCall &call : kernel.calls) {
    const WaveOperation &operation = *call.operation;
    const std::string firstLane = firstLaneAt(*call.name);
    const std::string ownHalf = "0xffffffffull << " + firstLane;
    const bool isMask = llvm::any_of(kernel.calls, [&](const WaveCall &outer) {
      return outer.hasMask() && outer.arguments.front().data() == call.name;
    });
    const llvm::ArrayRef<Word> mask =
        call.hasMask() ? call.arguments.front() : llvm::ArrayRef<Word>();
    const bool isMended = call.hasMask() && operation.mask.has(trait::Thread) &&
                          !operation.mask.has(trait::Unreadable) &&
                          operation.mask.range().high > int64_t{UINT32_MAX};
    if (isMended || llvm::any_of(mask, [](const Word &word) { return word.text == "warpSize"; }))
      continue;
    if ((call.hasFullNarrowMask() || (call.hasMask() && operation.mask.is(-1))) &&
        isAlwaysTheSame(syntax, *call.expr->getArg(0))) {
      replaceMask(call, ownHalf, fix);
    } else if (isCallOf(mask, "__activemask")) {
      addOnce(fix, editAfter(syntax, mask.back().location, " & " + ownHalf));
    } else if (call.hasMask() && !isCallOf(mask, "__ballot")) {
      addOnce(fix, editBefore(syntax, mask.front().location, "(unsigned long long)(unsigned)("));
      addOnce(fix, editAfter(syntax, mask.back().location, ") << " + firstLane));
    }
    const bool givesLanes =
        operation.kind == Kind::Ballot || call.name->text.starts_with("__match_");
    const bool picksOwnLanes =
        call.close != &syntax.words.all().back() && call.close[1].text == ">>";
    if (operation.isShuffle() && call.arguments.size() == (call.hasMask() ? 3U : 2U)) {
      addOnce(fix, editBefore(syntax, call.close->location, ", 32"));
    } else if (givesLanes && !isMask &&
               (operation.narrowedAt || call.hasMask() || call.arguments.empty() ||
                (!kernel.warpSizes.empty() && !picksOwnLanes))) {
      addOnce(fix, editBefore(syntax, call.name->location, "(unsigned)("));
      addOnce(fix, editAfter(syntax, call.close->location, " >> " + firstLane + ")"));
    } else if (!operation.isShuffle() && !call.hasMask() && !isMask && !picksOwnLanes) {
      fix.doubt("the vote at " + shortText(*operation.site->place) + " still spans the whole wave");
    }
  }
  for (const Word *word : kernel.warpSizes) {
    addOnce(fix, source.replace(*word, "32"));
    fix.doubt("other code may count by warpSize as this kernel did");
  }
}

std::optional<Fix> WaveFixes::fixFor(const LaunchView &view) {
  const auto own = std::ranges::find(kernels, &view, &Kernel::view);
  if (own == kernels.end())
    return std::nullopt;
  Fix fix{own->wideEdits ? "make the kernel's masks, ballots and reductions cover a whole wave"
                         : "make each half of a wavefront work as a warp of its own"};
  std::vector<const Kernel *> group{&*own};
  for (size_t next = 0; next < group.size(); ++next)
    for (const Kernel &other : kernels)
      if (!llvm::is_contained(group, &other) && shareCode(*group[next], other))
        group.push_back(&other);
  llvm::DenseSet<const clang::FunctionDecl *> changed;
  for (const Kernel *kernel : group) {
    if (!kernel->wideEdits) {
      splitWaves(*kernel, fix);
      if (kernel->isRightAsItIs)
        fix.doubt("'" + kernel->view->launch.kernelName + "' uses the same code for whole waves");
    } else {
      for (const Edit &edit : *kernel->wideEdits)
        addOnce(fix, edit);
    }
    for (const WaveCall &call : kernel->calls) {
      if (kernel->wideEdits && call.hasFullNarrowMask())
        replaceMask(call, "~0ull", fix);
      const clang::FunctionDecl *function = source.syntax.functionAround(*call.expr);
      if (!function || !changed.insert(function).second)
        continue;
      if (!function->hasAttr<clang::CUDAGlobalAttr>()) {
        expose(fix, source.syntax, *function);
        doubtHiddenUses(fix, source.syntax, *function);
      }
      if (source.syntax.words.varies(function->getSourceRange()))
        fix.doubt("another configuration compiles other code in '" + function->getNameAsString() +
                  "'");
    }
  }
  return fix.edits.empty() ? std::nullopt : std::optional(std::move(fix));
}

} // namespace dcu
