#include "analysis/model/Budget.h"

#include "analysis/model/Arena.h"

namespace dcu {
namespace {

struct Cap {
  unsigned amount;
  const char *unit;
};

Cap capOf(Limit limit) {
  switch (limit) {
  case Limit::Steps:
    return {600000, "expressions in one host function or launch"};
  case Limit::StepsOfRoots:
    return {1000000, "expressions in the host functions of a file, before the rest follow less"};
  case Limit::CallDepth:
    return {24, "nested calls"};
  case Limit::ExpressionDepth:
    return {1500, "nested expressions"};
  case Limit::PlainFunctionSize:
    return {6000, "syntax nodes in a host function that does not use the GPU"};
  case Limit::LatePlainFunctionSize:
    return {600, "syntax nodes in a host function that does not use the GPU, late in a long one"};
  case Limit::SetUpSize:
    return {8000, "syntax nodes in a constructor or set-up function"};
  case Limit::Instantiations:
    return {8, "instantiations of a host template that launches"};
  case Limit::RunsPerLaunch:
    return {8, "different runs of a kernel from one launch"};
  case Limit::SizeOfMoreInstantiations:
    return {20000,
            "syntax nodes in all instantiations of a host template, for any past the first few"};
  case Limit::StepsOfMoreRuns:
    return {20000, "expressions in all runs of a kernel, for any past the first few"};
  case Limit::SentCalls:
    return {32, "forms of one call or launch that go to another file"};
  case Limit::Rounds:
    return {8, "rounds in which files are analysed again for each other"};
  case Limit::PointerDepth:
    return {2, "pointers between an argument and an object that goes to another file"};
  case Limit::StepsPerKernel:
    return {60000, "expressions in all runs of one kernel"};
  case Limit::StepsOfCovers:
    return {200000, "expressions in the runs that cover a kernel's other launches"};
  case Limit::StandIns:
    return {2, "instantiations of a kernel that has no launch"};
  case Limit::UnrolledTrips:
    return {4, "trips of an unrolled loop in a kernel"};
  case Limit::UnrolledHostTrips:
    return {8, "trips of an unrolled loop on the host"};
  case Limit::UnrolledDoublings:
    return {32, "trips of an unrolled loop that doubles or halves"};
  case Limit::UnrolledTableTrips:
    return {32, "trips of an unrolled loop that walks or fills a table"};
  case Limit::UnrolledCopies:
    return {128, "copies of a statement in nested unrolled loops"};
  case Limit::WideningRounds:
    return {8, "rounds to find what a loop changes"};
  case Limit::TrackedElements:
    return {64, "known elements of an array"};
  case Limit::PassedElements:
    return {16, "known elements of an array in an argument"};
  case Limit::Callees:
    return {8, "functions that a pointer may hold"};
  case Limit::Candidates:
    return {16, "buffers that a pointer may point into"};
  case Limit::PathLength:
    return {48, "conditions on one path"};
  case Limit::JoinedPaths:
    return {32, "paths that meet at one place"};
  case Limit::MergedWeight:
    return {3000, "terms in a value that depends on the path"};
  case Limit::JoinedWeight:
    return {4000, "terms in the condition of paths that have met"};
  case Limit::NegatedWeight:
    return {4000, "terms in a negated condition"};
  case Limit::Terms:
    return {96, "terms in a polynomial"};
  case Limit::Degree:
    return {8, "factors in a product"};
  }
  llvm_unreachable("every limit has a cap");
}

} // namespace

unsigned Budget::of(Limit limit) { return capOf(limit).amount; }

const Origin *Budget::exhaust(Limit limit) {
  const Site *site = OriginScope::here();
  const Origin *&origin = Arena::current().budget.reached[{limit, site ? site->place : nullptr}];
  if (!origin)
    origin = originAt(site, Reason::Budget,
                      "more than " + std::to_string(of(limit)) + " " + capOf(limit).unit);
  return origin;
}

std::vector<const Origin *> Budget::exhausted() {
  const auto origins = llvm::make_second_range(Arena::current().budget.reached);
  return {origins.begin(), origins.end()};
}

} // namespace dcu
