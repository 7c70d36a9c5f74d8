#include "analysis/frontend/evaluate/memory/Targets.h"

#include "llvm/ADT/SetVector.h"

namespace dcu {
namespace {

void collectTargets(const Value &value, llvm::SetVector<const Location *> &targets) {
  if (value.is(Value::Kind::Address))
    targets.insert(value.location);
  else if (value.targets)
    targets.insert_range(*value.targets);
  else if (value.is(Value::Kind::Record))
    for (const Value &member : llvm::make_second_range(value.aggregate->members))
      collectTargets(member, targets);
}

} // namespace

Value withTargetsOf(const Value &known, Value unknown) {
  llvm::SetVector<const Location *> targets;
  if (known.targets && !unknown.targets) {
    unknown.targets = known.targets;
    return unknown;
  }
  collectTargets(unknown, targets);
  collectTargets(known, targets);
  if (!targets.empty())
    unknown.targets = Scratch::keep(targets.getArrayRef().vec());
  return unknown;
}

} // namespace dcu
