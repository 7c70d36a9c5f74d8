#include "analysis/frontend/evaluate/Machine.h"

namespace dcu {

const Site *Machine::here() {
  if (frame->node)
    return siteOf(frame->node->getSourceRange());
  return frame->function && !frame->callSite ? siteOf(frame->function->getLocation())
                                             : frame->callSite;
}

const Site *Machine::siteOf(clang::SourceRange range, llvm::StringRef callee) {
  // What happens inside a library is reported at the user's call.
  if (!frame->isUserCode && frame->callSite)
    return frame->callSite;
  Site site{index.placeOf(range), frame->callSite};
  if (!callee.empty())
    site.callee = Arena::keep(callee.str());
  return Arena::keep(site);
}

Value Machine::unknownOf(clang::QualType type, const Origin *origin, Expr dependency) const {
  dependency = jointDependency(dependency, anyThread);
  return type.isNull() ? Value::opaque(origin, dependency)
                       : freshValue(index.context(), type, Supply::unknown(origin, dependency));
}

void Machine::leave(bool forGood) {
  state.path = 0;
  countJump(forGood);
}

void Machine::countJump(bool forGood) {
  ++jumps;
  frame->ownJumps += !forGood;
}

const Origin *Machine::step() {
  if (++steps > Budget::of(Limit::Steps) && !outOfSteps)
    outOfSteps = skip(Budget::exhaust(Limit::Steps));
  return outOfSteps;
}

const Origin *Machine::skip(const Origin *origin) {
  const auto isSame = [&](const Origin *other) {
    return other->reason == origin->reason && other->site && origin->site &&
           other->site->place == origin->site->place;
  };
  if (llvm::none_of(skipped, isSame))
    skipped.push_back(origin);
  return origin;
}

} // namespace dcu
