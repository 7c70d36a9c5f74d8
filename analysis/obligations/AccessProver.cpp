#include "analysis/obligations/AccessProver.h"

#include "analysis/solver/Linear.h"
#include "analysis/solver/Polynomial.h"

#include "llvm/ADT/Sequence.h"

namespace dcu {

Expr roomAfter(const Access &access) { return access.buffer->bytes - access.offset - access.bytes; }

std::optional<Access> withoutOtherTests(Access access) {
  if (access.fits.is(1))
    return std::nullopt;
  ExprSet used = symbolsIn(access.offset, ~Traits{0});
  if (access.buffer->bytes.exists())
    used.set_union(symbolsIn(access.buffer->bytes, ~Traits{0}));
  access.guard = partsBearingOn(access.guard, used);
  used.set_union(symbolsIn(access.guard, ~Traits{0}));
  llvm::SmallVector<Expr, 8> fits = conjunctsOf(access.fits);
  llvm::erase_if(fits, [&](Expr fit) {
    return !fit.isConstant() && !fit.has(trait::Varying) &&
           llvm::none_of(symbolsIn(fit, ~Traits{0}), [&](Expr one) { return used.contains(one); });
  });
  if (allOf(fits) == access.fits)
    return std::nullopt;
  access.fits = allOf(fits);
  return access;
}

bool AccessProver::holds(Expr facts, Expr notNegative) {
  if (notNegative.range().low >= 0)
    return true;
  const auto [known, isNew] = answers.try_emplace({facts, notNegative});
  if (isNew)
    known->second = prover.provesNotNegative(facts, notNegative);
  return known->second;
}

bool AccessProver::isInside(const Access &access, Expr facts) {
  return holds(facts, roomAfter(access)) && holds(facts, access.offset) && fits(access, facts);
}

bool AccessProver::fits(const Access &access, Expr facts) {
  return llvm::all_of(conjunctsOf(access.fits),
                      [&](Expr part) { return refutes(factsFor(part, facts), !part); });
}

Expr AccessProver::factsFor(Expr fit, Expr facts) const {
  if (fit.has(trait::Varying))
    return facts;
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(facts);
  llvm::erase_if(parts, [](Expr part) { return part.has(trait::Varying); });
  return given.condition && allOf(parts);
}

bool AccessProver::refutes(Expr facts, Expr condition) {
  if (assuming(facts, !condition).is(1))
    return true;
  if (condition.op() == Op::Or)
    return llvm::all_of(condition.operands(), [&](Expr way) { return refutes(facts, way); });
  const auto isPositive = [&](Expr value) { return holds(facts, value - 1); };
  if (condition.op() == Op::IsZero && (isPositive(condition.operand(0)) ||
                                       (condition.operand(0).op() == Op::Product &&
                                        llvm::all_of(condition.operand(0).operands(), isPositive))))
    return true;
  const Expr both = facts && condition;
  return both.is(0) || prover.quicklyProvesNotNegative(both, -1) ||
         llvm::any_of(conjunctsOf(condition), [&](Expr part) {
           return part.op() == Op::IsNegative &&
                  holds(facts && Substitution(part, 1)(condition), part.operand(0));
         });
}

bool AccessProver::holdsBySearch(Expr facts, Expr notNegative) {
  if (holds(facts, notNegative))
    return true;
  const Expr failure = partsBearingOn(facts, symbolsIn(notNegative, ~Traits{0})) && notNegative < 0;
  // The solver looks only at the inputs that a witness may have.
  if (failure.has(trait::Input | trait::Unreadable | trait::HostCounter))
    return !notNegative.has(trait::Unreadable) && isLinearlyImpossible(failure);
  return solver.solve(failure).isImpossible();
}

bool AccessProver::isInsideForAnyOption(const Access &access, Expr facts) {
  const Expr room = roomAfter(access);
  Substitution any;
  bool hasOptions = false;
  ExprSet values = variablesOf(launch.threadsPerBlock());
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer)
      values.set_union(variablesOf(argument.number.value));
  });
  for (const Expr part : variablesOf(room))
    if (llvm::none_of(
            values, [&](Expr value) { return value.op() == Op::Select && mentions(part, value); }))
      values.insert(part);
  for (const Expr value : values)
    if (value.op() == Op::Select && !value.has(trait::Varying) && mentions(room, value)) {
      any.bind(value, makeInput({}, value.range()));
      hasOptions = true;
    }
  return hasOptions && holds(any(facts), any(room)) && holds(any(facts), any(access.offset)) &&
         fits(access, facts);
}

bool AccessProver::isInsideForEachPower(const Access &access, Expr facts) {
  constexpr int64_t MostBits = 32;
  const ExprSet powers = findIn(access.offset, ~Traits{0}, [](Expr part) {
    return part.op() == Op::PowerOfTwo && part.operand(0).symbol();
  });
  if (powers.size() != 1 || access.offset.has(trait::Unreadable | trait::Input))
    return false;
  const Expr bits = powers.front().operand(0);
  const Interval range = prover.rangeUnder(facts, bits);
  return range.low <= range.high && range.within({0, MostBits}) &&
         llvm::all_of(llvm::seq(range.low, range.high + 1), [&](int64_t value) {
           Substitution one(bits, value);
           const Expr known = one(facts);
           return known.is(0) ||
                  (holdsBySearch(known, one(roomAfter(access))) &&
                   holdsBySearch(known, one(access.offset)) && refutes(known, !one(access.fits)));
         });
}

bool AccessProver::isInsideBySearch(const Access &access, Expr facts, bool hasSigns) {
  return (hasSigns && holdsBySearch(facts, roomAfter(access)) &&
          holdsBySearch(facts, access.offset) && fits(access, facts)) ||
         isInsideForAnyOption(access, facts) || isInsideForEachPower(access, facts);
}

} // namespace dcu
