#include "checks/support/CopyOverrun.h"

#include "analysis/obligations/witness/LaunchView.h"
#include "analysis/obligations/witness/LostSizes.h"
#include "analysis/solver/Polynomial.h"
#include "analysis/solver/Prover.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace dcu {
namespace {

/// `reach` with each pitch as small as the runtime can make it, where it only grows with that.
Expr withLeastPitches(Expr reach, Expr size) {
  Substitution least;
  for (const Expr spare : symbolsIn(reach, trait::DeviceProperty))
    if (!mentions(size, spare))
      least.bind(spare, spare.range().low);
  const Expr smallest = least(reach);
  return smallest != reach && Prover().quicklyProvesNotNegative(
                                  allOf(llvm::map_to_vector(inputsIn(reach),
                                                            [](Expr input) { return input >= 1; })),
                                  reach - smallest)
             ? smallest
             : reach;
}

/// With an input on one side only, it is the caller who keeps the two in step.
bool haveSameInputs(Expr reach, Expr size, Expr condition) {
  const ExprSet sizing = symbolsIn(size, trait::Input);
  ExprSet reaching = symbolsIn(reach, trait::Input);
  for (const Expr test : conjunctsOf(condition))
    if (test.has(trait::HostCounter) && reach.has(trait::HostCounter) && !reach.has(trait::Input))
      reaching.set_union(symbolsIn(test, trait::Input));
  return reaching.size() == sizing.size() && llvm::set_is_subset(reaching, sizing);
}

/// The buffer is allocated without one of the sides that the copy has.
bool lacksSide(Expr reach, Expr size) {
  const Expr side = polynomialQuotient(reach, size);
  return size.has(trait::Input) && side.symbol() && side.traits() == trait::Input &&
         side * size == reach;
}

/// The one copy of this buffer has the length of a third, which is copied whole beside it.
bool hasSizeOfThird(const Timeline &timeline, const Transfer &transfer, const Transfer::End &end) {
  const Expr bytes = transfer.bytes.value;
  const Buffer *other = (&end == &transfer.source ? transfer.destination : transfer.source).buffer;
  // Two of the host's arrays are often as long as each other by a rule that is out of view.
  if (end.buffer->kind == Buffer::Kind::Pageable || !end.offset.is(0) || transfer.rows.exists() ||
      !bytes.has(trait::Input) || !end.buffer->bytes.has(trait::Input) ||
      (other && other->bytes == bytes))
    return false;
  const auto movesWhole = [&](const HostEvent &event) {
    const Transfer *one = event.transfer;
    return one && one->bytes.value == bytes &&
           llvm::any_of(
               std::array{one->destination.buffer, one->source.buffer}, [&](const Buffer *buffer) {
                 return buffer && buffer->bytes == bytes && buffer->kind == end.buffer->kind;
               });
  };
  const auto usesBuffer = [&](const HostEvent &event) {
    return event.transfer && event.transfer != &transfer &&
           (event.transfer->destination.buffer == end.buffer ||
            event.transfer->source.buffer == end.buffer);
  };
  return llvm::any_of(timeline.events, movesWhole) && llvm::none_of(timeline.events, usesBuffer);
}

} // namespace

std::optional<CopyOverrun> overrunOf(Solver &solver, const Timeline &timeline,
                                     const HostEvent &event, const Transfer::End &end) {
  const Transfer &transfer = *event.stated;
  const Expr lastRow = transfer.rows.exists() ? (transfer.rows - 1) * end.pitch.value : Expr(0);
  Expr size = end.buffer->bytes;
  if (!size.exists())
    return std::nullopt;
  Expr reach = inTermsOf(size, end.offset + lastRow + transfer.bytes.value);
  if ((reach > size).is(0))
    return std::nullopt;
  // A count that cannot be read is as good as an input if both sides have it, and no test does.
  Substitution asInputs;
  const ExprSet unread = symbolsIn(size, trait::Unreadable);
  // A multiple of the size is too much whatever that is, and whatever a check has made of it.
  const bool isMultiple =
      !size.isConstant() && exactQuotient(reach, size).value_or(0).constant() > 1;
  for (const Expr count : unread)
    if (isMultiple || (count.range().high > UINT16_MAX && !mentions(event.condition, count) &&
                       !coefficientOf(size, count).is(0) && !coefficientOf(reach, count).is(0)))
      asInputs.bind(count, makeInput(count.symbol()->name));
  reach = asInputs(withLeastPitches(reach, size));
  size = asInputs(size);
  if (size.has(trait::Unreadable) || reach.has(trait::Unreadable) ||
      (!unread.empty() && testsDivisibility(size + reach, trait::Input)))
    return std::nullopt;
  const HostCondition host(event.condition, inputsIn(reach + size * 2));
  // A buffer that is laid out in whole groups is meant for counts that fill them.
  const bool isGrouped =
      anyIn(size, trait::Input,
            [&](Expr part) { return part.op() == Op::Divide && !mentions(reach, part); }) &&
      symbolsIn(size, trait::Input).size() > 1;
  if (!isMultiple && (isGrouped || host.doubts(reach)))
    return std::nullopt;
  const bool isSure = haveSameInputs(reach, size, event.condition) ||
                      Prover().quicklyProvesNotNegative(host.readable, reach - size - 1);
  if (!isSure && !lacksSide(reach, size) && !hasSizeOfThird(timeline, transfer, end))
    return std::nullopt;
  InputProblem problem{.inputs = host.inputs, .condition = host.readable, .sizes = {size}};
  problem.inputs.remove_if([](Expr input) { return input.has(trait::HostCounter); });
  for (const Assignment &inputs : naturalInputs(problem, solver)) {
    const Scenario scenario(inputs);
    if (const Solution solution = solver.solve(scenario(
            host.readable && isInSureRound(reach, host.readable) && reach > size && size > 0)))
      return CopyOverrun{reach, size, scenario.with(solution.values), isSure && unread.empty()};
  }
  return std::nullopt;
}

} // namespace dcu
