#include "checks/support/NamedModes.h"

#include "analysis/model/ExprWalk.h"

namespace dcu {

Expr forNamedModes(const Timeline &timeline, Expr question) {
  constexpr size_t FewestModes = 3;
  ExprSet guards;
  for (const HostEvent &event : timeline.events)
    guards.insert(event.guard);
  for (const Expr input : symbolsIn(question, trait::Input)) {
    ExprSet modes;
    for (const Expr guard : guards)
      for (const Expr test : findIn(guard, trait::Input, [&](Expr part) {
             return (part.op() == Op::IsZero || part.op() == Op::IsNonZero) &&
                    (part.operand(0) - input).isConstant();
           }))
        modes.insert(equal(test.operand(0), 0));
    if (modes.size() >= FewestModes)
      question = question && anyOf(modes.getArrayRef());
  }
  return question;
}

} // namespace dcu
