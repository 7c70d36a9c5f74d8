#pragma once

#include "analysis/obligations/Naming.h"
#include "analysis/solver/Prover.h"

namespace dcu {

/// One thing that a launch needs of its caller.
struct Requirement {
  enum class Kind {
    Length,      ///< `buffer` has at least `value` bytes.
    Relation,    ///< `value` is not negative.
    NotNegative, ///< The same, for a `value` that is one name.
  };

  Kind kind = Kind::Relation;
  Naming *naming = nullptr;
  Expr value;
  Naming::Handle buffer;
};

/// The sentences for one launch, without the requirements that follow from others.
std::vector<std::string> describe(llvm::ArrayRef<Requirement> requirements, Expr launchFacts,
                                  Prover &prover);

} // namespace dcu
