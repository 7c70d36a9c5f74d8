#include "analysis/summary/Outcome.h"

#include "analysis/summary/Rewriter.h"

namespace dcu {
namespace {

void bind(Rewriter &rewriter, const Argument &parameter, const Argument &given) {
  const Expr number = parameter.number.value;
  if (parameter.kind == Argument::Kind::Integer && number.symbol()) {
    const Origin *origin = given.origin ? given.origin : originHere(Reason::NotModelled);
    rewriter.bind(number, given.kind == Argument::Kind::Integer
                              ? given.number
                              : Quantity{makeUnknown(origin, {}, number.range())});
  }
  if (parameter.buffer && given.kind == Argument::Kind::Pointer && !given.isNull.exists())
    rewriter.bind(*parameter.buffer, given.buffer, given.number.value);
  const Argument lost{.origin = given.origin};
  for (const auto [position, field] : llvm::enumerate(parameter.fields))
    bind(rewriter, field, position < given.fields.size() ? given.fields[position] : lost);
}

} // namespace

Outcome outcomeFor(Outcome outcome, llvm::ArrayRef<Argument> arguments) {
  Rewriter rewriter;
  for (const auto [parameter, given] : llvm::zip(outcome.parameters, arguments))
    bind(rewriter, parameter, given);
  for (Outcome::Write &write : outcome.writes)
    rewriter.update(write.value);
  rewriter.update(outcome.result);
  outcome.condition = rewriter(outcome.condition);
  return outcome;
}

} // namespace dcu
