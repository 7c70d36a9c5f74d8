#include "checks/support/Threshold.h"

#include "analysis/obligations/Naming.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {

ExprSet sizesAmong(const Launch &launch, ExprSet inputs) {
  inputs.remove_if([&](Expr input) {
    const auto isPiece = [&](const Quantity &side) {
      return llvm::any_of(roundingsIn(side.derivation), [&](const Rounding &rounding) {
        return mentions(rounding.piece, input) && !mentions(rounding.extent, input);
      });
    };
    return input.traits() != trait::Input || input.usualRange().high <= UINT16_MAX ||
           llvm::any_of(launch.grid, isPiece);
  });
  return inputs;
}

std::optional<Scenario> smallestFailing(Solver &solver, const Scenario &start, ExprSet sizes,
                                        Expr accepted, Expr fails) {
  constexpr int64_t Large = 1 << 16;
  const auto with = [&](llvm::ArrayRef<Expr> changed, int64_t value) {
    Assignment inputs = start.inputs;
    for (const Expr size : changed)
      inputs[size] = std::min(value, size.range().high);
    return inputs;
  };
  const auto isAccepted = [&](const Assignment &inputs) {
    return static_cast<bool>(solver.solve(Substitution(inputs)(accepted)));
  };
  // A divisor that has a cap, as a block's side does, soon stops growing with the size.
  for (const Expr quotient : findIn(fails, trait::Input, [](Expr part) {
         return (part.op() == Op::Divide || part.op() == Op::Remainder) &&
                part.operand(1).range().high > Large;
       }))
    sizes.set_subtract(inputsIn(quotient.operand(1)));
  // Sizes that must be equal to each other can only grow together.
  if (!isAccepted(with(sizes.getArrayRef(), Large)) && sizes.size() > 1)
    sizes.remove_if([&](Expr size) { return !isAccepted(with(size, Large)); });
  const auto values = llvm::seq<int64_t>(1, LargestWideInput);
  const auto passes = [&](int64_t value) {
    return valueAt(fails, with(sizes.getArrayRef(), value)) == 0;
  };
  if (sizes.empty() || passes(LargestWideInput))
    return std::nullopt;
  const int64_t least = *llvm::partition_point(values, passes);
  // The host may demand a multiple.
  for (const int64_t step : {1, 8, 64, 1024})
    if (Assignment inputs = with(sizes.getArrayRef(), llvm::divideCeilSigned(least, step) * step);
        valueAt(fails, inputs) == 1 && isAccepted(inputs))
      return Scenario(std::move(inputs));
  return std::nullopt;
}

std::string atMostText(const Launch &launch, Expr value, int64_t most) {
  for (const Naming::Side side : {Naming::Side::Host, Naming::Side::Kernel})
    if (Naming naming(launch, side); naming.canName(value))
      return naming.textOfNotNegative(most - value);
  return {};
}

} // namespace dcu
