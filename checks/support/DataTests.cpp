#include "checks/support/DataTests.h"

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {
namespace {

bool isData(Expr value) {
  const Origin &origin = *value.symbol()->origin;
  llvm::StringRef callee = origin.detail;
  callee.consume_front("std::");
  // What a real number was loaded from is not kept past a call.
  return origin.reason == Reason::LoadedIndex ||
         (origin.reason == Reason::CallOutOfView &&
          llvm::is_contained({"isnan", "isinf", "isfinite"}, callee));
}

} // namespace

bool hasLoadFrom(const ExprSet &unknowns, const Buffer &buffer) {
  return llvm::any_of(unknowns, [&](Expr value) {
    const Origin &origin = *value.symbol()->origin;
    return origin.reason == Reason::LoadedIndex && origin.detail == buffer.name;
  });
}

bool isLoadedAtSamePlace(Expr value, const ExprSet &others) {
  const auto placeOf = [](Expr one) {
    const Site *site = one.symbol()->origin->site;
    return site ? site->place : nullptr;
  };
  return llvm::any_of(others, [&](Expr other) { return placeOf(other) == placeOf(value); });
}

bool testsOnlyData(Expr test) {
  const ExprSet symbols = symbolsIn(test, trait::Varying | trait::Unreadable);
  return llvm::all_of(
             symbols,
             [](Expr symbol) {
               return symbol.has(trait::Unreadable) &&
                      (isOfData(symbol) ||
                       (isData(symbol) && llvm::all_of(symbol.symbol()->sources, isOfData)));
             }) &&
         llvm::any_of(unknownsBehind(test), isData);
}

Expr withoutTestsOfData(Expr guard) {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(guard);
  llvm::erase_if(parts, testsOnlyData);
  return allOf(parts);
}

Expr guardOf(const Access &access) { return guardForSomeData(withoutTestsOfData(access.guard)); }

ExprSet unreadableTestsOf(const Access &access) {
  ExprSet tests;
  for (const Expr test : conjunctsOf(access.guard))
    if (test.has(trait::Unreadable))
      tests.insert(test);
  return tests;
}

} // namespace dcu
