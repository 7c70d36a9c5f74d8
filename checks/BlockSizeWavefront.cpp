// `block-size-wavefront`: a block size that the program fixes leaves lanes of a wavefront idle.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "block-size-wavefront";

/// `min(n, 256)` is chosen from the data, even where `n` is a constant.
bool isFittedToData(const Launch &launch) {
  return llvm::any_of(launch.block, [](const Quantity &side) {
    return anyStep(side.derivation,
                   [](const Derivation &step) { return step.kind == Derivation::Kind::Clamp; });
  });
}

/// The size, chosen at run time, that the host has found equal to the block; else it does not
/// exist.
Expr selectorOf(const Launch &launch) {
  const Quantity &side = launch.block[0];
  if (side.derivation && !side.derivation->value.isConstant())
    return side.derivation->value;
  for (const Expr test : conjunctsOf(launch.condition))
    if (test.op() == Op::IsZero && side.value.is(-test.operand(0).constantPart()))
      return test.operand(0) + side.value;
  return {};
}

/// One arm of a switch over such a size.
bool isOneOfCases(const CheckContext &context, const Launch &launch) {
  const Expr selector = selectorOf(launch);
  return selector.exists() && llvm::any_of(context.launches(), [&](const LaunchView &other) {
           const Expr twin = other.launch.block[0].value;
           return twin.isConstant() && twin != launch.block[0].value &&
                  selectorOf(other.launch) == selector;
         });
}

/// The keys of launches that a loop makes with several block sizes, as a tuner does.
llvm::StringMap<bool> findSweeps(const CheckContext &context) {
  llvm::StringMap<Expr> firstSize;
  llvm::StringMap<bool> isSweep;
  for (const LaunchView &view : context.launches()) {
    const std::string key = view.launch.key();
    const Expr size = view.launch.threadsPerBlock();
    isSweep[key] |= firstSize.try_emplace(key, size).first->second != size;
  }
  return isSweep;
}

} // namespace

void checkBlockSizeWavefront(CheckContext &context) {
  const int64_t lanes = context.program.target.wavefront;
  const llvm::StringMap<bool> isSweep = findSweeps(context);
  for (const LaunchView &view : context.launches()) {
    const Launch &launch = view.launch;
    const int64_t threads = launch.threadsPerBlock().constant().value_or(0);
    const bool isOneThread = threads == 1 && llvm::all_of(launch.grid, [](const Quantity &side) {
                               return side.value.is(1);
                             });
    if (threads <= 0 || threads > context.program.target.maxThreadsPerBlock ||
        threads % lanes == 0 || isOneThread || view.isStandIn() || isFittedToData(launch) ||
        isSweep.lookup(launch.key()) || isOneOfCases(context, launch) ||
        context.hasReported(Name, *launch.site->place) || view.scenarios().empty())
      continue;

    const auto waves = static_cast<int64_t>(llvm::divideCeil(threads, lanes));
    const int64_t idle = waves * lanes - threads;
    Finding finding = findingAt(*launch.site, launch);
    finding.confidence = Confidence::Proven;
    finding.message = formatv("a block of {0} is not a multiple of the wavefront size, {1}",
                              counted(threads, "thread"), lanes);
    finding.explanation =
        formatv("a block of {0} takes {1}, with {2} ({3}%)", shapeText(launch.block, {}),
                counted(waves, "wavefront"), counted(idle, "idle lane"),
                llvm::divideNearest(100 * idle, waves * lanes));
    finding.advice = formatv("use a multiple of {0}, such as {1}, and size the grid and any shared "
                             "arrays to match",
                             lanes, waves * lanes);
    finding.witness = {{"block_threads", threads}, {"waves", waves}, {"idle_lanes", idle}};
    for (const Quantity &side : launch.block)
      if (const Derivation *source = side.derivation ? &side.derivation->computation() : nullptr;
          source && source->kind == Derivation::Kind::Constant && !side.value.is(1) &&
          llvm::none_of(finding.notes,
                        [&](const Note &note) { return note.place == *source->place; }))
        finding.notes.push_back({*source->place, formatv("'{0}' is defined here", source->name)});
    finding.cause = causeOfBlock(launch);
    finding.experiment = experimentOf(launch, view.scenarios().front().inputs);
    context.report(Name, std::move(finding));
  }
}

} // namespace dcu
