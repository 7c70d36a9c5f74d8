#pragma once

// Every cap on evaluation. Caps count steps and sizes, never time, so results repeat. Going past
// one yields an `Origin`, which the unknown or the skipped code that results has to carry.

#include "analysis/model/Reason.h"

#include "llvm/ADT/MapVector.h"

namespace dcu {

enum class Limit {
  Steps,
  StepsOfRoots,
  CallDepth,
  ExpressionDepth,
  PlainFunctionSize,
  LatePlainFunctionSize,
  SetUpSize,
  Instantiations,
  SizeOfMoreInstantiations,
  RunsPerLaunch,
  StepsOfMoreRuns,
  SentCalls,
  Rounds,
  PointerDepth,
  StepsPerKernel,
  StepsOfCovers,
  StandIns,
  UnrolledTrips,
  UnrolledHostTrips,
  UnrolledDoublings,
  UnrolledTableTrips,
  UnrolledCopies,
  WideningRounds,
  TrackedElements,
  PassedElements,
  Callees,
  Candidates,
  PathLength,
  JoinedPaths,
  MergedWeight,
  NegatedWeight,
  JoinedWeight,
  Terms,
  Degree,
};

/// The caps, and where the current arena's analysis went past them.
class Budget {
public:
  static unsigned of(Limit limit);
  /// Null if `amount` is within `limit`; else `exhaust(limit)`.
  static const Origin *check(Limit limit, size_t amount) {
    return amount <= of(limit) ? nullptr : exhaust(limit);
  }
  /// Notes that `limit` was reached here. The origin's detail says what it limits, and to what.
  static const Origin *exhaust(Limit limit);
  /// One origin for each limit and place, in the order in which they were reached.
  static std::vector<const Origin *> exhausted();

private:
  llvm::MapVector<std::pair<Limit, const Place *>, const Origin *> reached;
};

} // namespace dcu
