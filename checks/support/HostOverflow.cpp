#include "checks/support/HostOverflow.h"

#include "analysis/obligations/witness/LostSizes.h"
#include "analysis/solver/Prover.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/Threshold.h"

namespace dcu {
namespace {

bool boundsPosition(const Launch &launch, Expr size) {
  return launch.run && llvm::any_of(launch.run->boundTests,
                                    [&](const BoundTest &test) { return test.end == size; });
}

const char *adviceFor(bool isCut) {
  return isCut ? "keep the count in 64 bits, or check that it fits first"
               : "convert to size_t before the first multiplication";
}

/// The first launch that is given `size`, as a count or in a pointer.
const Launch *launchUsing(const Timeline &timeline, const NarrowSize &size, const Argument *&used) {
  for (const HostEvent &event : timeline.events) {
    if (!event.launch)
      continue;
    event.launch->forEachArgument([&](const Argument &argument, const std::string &) {
      const bool isCount =
          argument.kind == Argument::Kind::Integer && argument.number.value == size.value &&
          size.use != NarrowSize::Use::Offset &&
          (argument.elementBytes == sizeof(int32_t)) == (size.use == NarrowSize::Use::Count);
      const bool isUse =
          isCount || (size.use != NarrowSize::Use::Count && argument.buffer &&
                      (!size.buffer || size.buffer == argument.buffer) &&
                      hasTermsOf(argument.number.value, size.value,
                                 /*allowsFactors=*/size.use == NarrowSize::Use::Offset));
      // The same product may be computed once in 32 bits and once in 64.
      const bool isOtherProduct = isUse && size.use == NarrowSize::Use::Widened &&
                                  !anyStep(argument.number.derivation, [&](const Derivation &step) {
                                    return step.right && !step.isWide && step.value == size.value;
                                  });
      const bool countsNothing = isCount && size.use == NarrowSize::Use::Widened &&
                                 !boundsPosition(*event.launch, size.value);
      used = !used && isUse && !isOtherProduct && !countsNothing ? &argument : used;
    });
    if (used)
      return event.launch;
  }
  return nullptr;
}

/// The host counts the blocks for `size` in 64 bits, and caps them as it would for no small one.
bool isGridMadeForMore(const Launch &launch, Expr size) {
  return launch.grid[0].value.op() == Op::Min &&
         llvm::any_of(roundingsIn(launch.grid[0].derivation), [&](const Rounding &rounding) {
           return rounding.extent == size && rounding.extentDerivation && rounding.division->isWide;
         });
}

/// A buffer of the launch has `count` elements, which the host took care to multiply in 64 bits.
bool isAllocatedWide(const Launch &launch, Expr count) {
  return count.op() == Op::Product && llvm::any_of(launch.arguments, [&](const Argument &one) {
           return one.buffer && one.buffer->sizedIn64Bits &&
                  one.buffer->bytes == count * one.elementBytes;
         });
}

std::optional<Finding> inLaunch(CheckContext &context, const LargeData &data,
                                const Timeline &timeline, const NarrowSize &size) {
  const Argument *argument = nullptr;
  if (size.value.has(trait::Unreadable) || size.use == NarrowSize::Use::Bytes)
    return std::nullopt;
  const Launch *launch = launchUsing(timeline, size, argument);
  const bool isSizedWide =
      size.use == NarrowSize::Use::Offset && data.areMultipliedWide(inputsIn(size.value));
  // Where the pointer goes may not have been followed.
  for (const HostEvent &event : llvm::drop_begin(timeline.events, size.position))
    launch = launch || !isSizedWide || size.buffer ? launch : event.launch;
  if (!launch)
    return std::nullopt;
  const LaunchView &view = context.viewOf(*launch);
  const Buffer *buffer = argument ? argument->buffer : nullptr;
  const int64_t limit = limitOf(size.isSigned);
  const std::optional<Expr> most = Prover().upperBound(
      view.happens(), size.value, [](Expr part) { return !part.has(trait::HostCounter); });
  if (!most || (view.doubts(size.value) && !isSizedWide) || view.scenarios().empty() ||
      (buffer && buffer->bytes.exists() && buffer->kind != Buffer::Kind::Unseen &&
       !buffer->sizedIn64Bits))
    return std::nullopt;
  const Expr fitsBlock = withoutUnreadable(launch->threadsPerBlock() <=
                                           int64_t{context.program.target.maxThreadsPerBlock});
  const std::optional<Scenario> failing =
      smallestFailing(context.solver, view.scenarios().front(),
                      sizesAmong(*launch, inputsIn(*most)), view.happens(), *most > limit);
  const Solution solution =
      failing ? context.solver.solve((*failing)(view.happens() && size.value > limit && fitsBlock))
              : Solution{};
  if (!solution || *llvm::max_element(llvm::make_second_range(failing->inputs)) > MaxBytes)
    return std::nullopt;
  if (std::string text = atMostText(*launch, *most, limit); !text.empty())
    context.require(*launch, std::move(text));
  const Assignment values = failing->with(solution.values);
  Finding finding = findingAt(*size.site, *launch);
  const bool isCut = size.use == NarrowSize::Use::Count;
  const bool expectsMore =
      isSizedWide || size.use == NarrowSize::Use::Widened || (buffer && buffer->sizedIn64Bits) ||
      (isCut && (isGridMadeForMore(*launch, size.value) || isAllocatedWide(*launch, size.value)));
  finding.severity = expectsMore ? Severity::Warning : Severity::Note;
  addInputs(finding.witness, *most, values);
  const std::string name = argument ? "'" + argument->name + "'" : "the data";
  if (isCut)
    finding.message = "a count of 64 bits is cut to 32 on its way to " + name;
  else if (argument && !buffer)
    finding.message = "the 64-bit count " + name + " is computed in 32 bits";
  else
    finding.message = "the offset into " + name + " is computed in 32 bits";
  describeOverflow(finding, valueAt(size.value, values).value_or(0), size.isSigned);
  finding.advice = adviceFor(isCut);
  if (buffer)
    noteAllocation(finding, *buffer, argument->name, "");
  return finding;
}

/// The most sizes that one term of `value` multiplies.
size_t sidesOf(Expr value) {
  size_t most = 0;
  for (const Term term : termsOf(value))
    most = std::max<size_t>(most, llvm::count_if(factorsOf(term.atom), [](Expr factor) {
                              return factor.usualRange().high > UINT16_MAX;
                            }));
  return most;
}

/// With the least sizes for which `size` fails on its way to `event`, which is on `buffer`.
std::optional<Finding> failingIn(Solver &solver, const NarrowSize &size, Substitution &freed,
                                 const HostEvent &event, const Buffer &buffer, Severity severity) {
  constexpr int64_t AnySize = 1000;
  const Expr value = freed(size.value);
  const HostCondition host(size.condition, inputsIn(value + freed(buffer.bytes)));
  Expr usual = host.readable;
  for (const Expr input : inputsIn(value))
    usual = usual && input >= input.usualRange().low;
  const std::optional<Expr> most =
      Prover().upperBound(usual, value, [](Expr part) { return !part.has(trait::HostCounter); });
  if (!most || most->traits() != trait::Input || host.doubts(value))
    return std::nullopt;
  ExprSet inputs = inputsIn(*most);
  Assignment start;
  for (const Expr input : inputs)
    start[input] = std::min(AnySize, input.usualRange().high);
  inputs.remove_if([](Expr input) { return input.usualRange().high <= UINT16_MAX; });
  const std::optional<Scenario> failing = smallestFailing(
      solver, Scenario(start), inputs, host.readable && withoutUnreadable(event.guard),
      *most > limitOf(size.isSigned));
  if (!failing || failing->valueOf(freed(buffer.bytes)) > MaxBytes)
    return std::nullopt;
  Finding finding = findingAt(*size.site);
  finding.severity = severity;
  addInputs(finding.witness, *most, failing->inputs);
  finding.message = (size.use == NarrowSize::Use::Offset ? "the offset into " : "the size of ") +
                    quotedName(buffer) + " is computed in 32 bits";
  describeOverflow(finding, failing->valueOf(*most).value_or(0), size.isSigned);
  finding.advice = adviceFor(size.use == NarrowSize::Use::Bytes);
  noteAllocation(finding, buffer, buffer.name, "");
  return finding;
}

bool isMultipleOf(Expr bytes, Expr count) {
  return bytes.exists() && exactQuotient(bytes, count).value_or(0).constant() > 0;
}

/// Another allocation takes care to multiply a side of `product` in 64 bits.
bool isWidenedElsewhere(const Timeline &timeline, Expr product) {
  return llvm::any_of(timeline.events, [&](const HostEvent &event) {
    return event.kind == HostEvent::Kind::Allocate && event.buffer->sizedIn64Bits &&
           event.buffer->hasReadableSize() && sidesOf(event.buffer->bytes) == sidesOf(product) &&
           llvm::any_of(inputsIn(product), [&](Expr side) {
             return side.range().high <= UINT32_MAX && mentions(event.buffer->bytes, side);
           });
  });
}

std::optional<Finding> inAllocation(Solver &solver, const Timeline &timeline,
                                    const NarrowSize &size) {
  constexpr size_t SidesOfVolume = 3;
  const bool isCut = size.use == NarrowSize::Use::Bytes;
  if (size.use != NarrowSize::Use::Widened && !isCut)
    return std::nullopt;
  // A field that was lost is as free as the sides beside it.
  Substitution freed;
  if (size.isKeptWide)
    for (const Expr lost : lostIn(size.value))
      freed.bind(lost, makeInput(lost.symbol()->name));
  const Expr value = freed(size.value);
  // A `sizeof` widens a product whether or not its writer thought of that, but a volume fails
  // early.
  const size_t sides = sidesOf(value);
  const bool expectsMore =
      isCut || (size.isWidenedOnPurpose && (sides > 1 || value.op() == Op::PowerOfTwo)) ||
      (size.isKeptWide && sides >= SidesOfVolume) ||
      (sides > 1 && isWidenedElsewhere(timeline, value));
  if (value.traits() != trait::Input || (!expectsMore && sides < SidesOfVolume))
    return std::nullopt;
  const auto later = llvm::drop_begin(timeline.events, size.position);
  const auto allocation = llvm::find_if(later, [&](const HostEvent &event) {
    return event.kind == HostEvent::Kind::Allocate &&
           event.buffer->kind != Buffer::Kind::Pageable &&
           (isCut || !event.buffer->sizedIn64Bits) && isMultipleOf(event.buffer->bytes, size.value);
  });
  if (allocation == later.end())
    return std::nullopt;
  return failingIn(solver, size, freed, *allocation, *allocation->buffer,
                   expectsMore ? Severity::Warning : Severity::Note);
}

/// Whether `end` of `transfer` starts at `size`, or the transfer is as long as that.
bool isPlacedBy(const Transfer &transfer, const Transfer::End &end, const NarrowSize &size) {
  if (size.use == NarrowSize::Use::Offset)
    return size.buffer == end.buffer && isMultipleOf(end.offset, size.value);
  return size.use != NarrowSize::Use::Count && isMultipleOf(transfer.bytes.value, size.value) &&
         anyStep(transfer.bytes.derivation, [&](const Derivation &step) {
           return step.right && step.value == size.value &&
                  step.isWide == (size.use == NarrowSize::Use::Bytes);
         });
}

/// The buffer is allocated in 64 bits, and then copied or filled by a size in 32.
std::optional<Finding> inTransfer(Solver &solver, const Timeline &timeline,
                                  const NarrowSize &size) {
  for (const HostEvent &event : llvm::drop_begin(timeline.events, size.position)) {
    if (!event.transfer)
      continue;
    for (const Transfer::End *end : {&event.transfer->destination, &event.transfer->source}) {
      if (!end->buffer || !end->buffer->sizedIn64Bits || !isPlacedBy(*event.transfer, *end, size) ||
          (size.use != NarrowSize::Use::Offset && !isMultipleOf(end->buffer->bytes, size.value)))
        continue;
      Substitution none;
      return failingIn(solver, size, none, event, *end->buffer, Severity::Warning);
    }
  }
  return std::nullopt;
}

} // namespace

std::optional<Finding> overflowOnHost(CheckContext &context, const LargeData &data,
                                      const Timeline &timeline, const NarrowSize &size) {
  std::optional<Finding> finding = inLaunch(context, data, timeline, size);
  finding = finding ? finding : inTransfer(context.solver, timeline, size);
  return finding ? finding : inAllocation(context.solver, timeline, size);
}

} // namespace dcu
