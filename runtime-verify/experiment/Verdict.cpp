#include "runtime-verify/experiment/Verdict.h"

namespace dcu {

llvm::StringRef nameOf(Outcome outcome) {
  if (outcome == Outcome::Confirmed)
    return "confirmed";
  return outcome == Outcome::NotReproduced ? "not-reproduced" : "inconclusive";
}

} // namespace dcu
