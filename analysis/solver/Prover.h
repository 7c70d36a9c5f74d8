#pragma once

// Proves inequalities between polynomials for all values of their symbols, and finds symbolic
// bounds. To show `p >= 0` it takes a variable of `p`, subtracts a non-negative multiple of a fact
// so that the variable cancels, and goes on with what is left:
//
//     w*h - 1 - y*w - x   less  w * (h - 1 - y)   is   w - 1 - x,   which is a fact.
//
// Quotients, remainders, minima and bit operations are variables with facts of their own;
// selections and disjunctions are split into cases. Every step is exact over the integers, so an
// answer is never wrong, but there may be none.
//
// Assumed: no divisor is zero where its quotient or remainder is used.

#include "analysis/solver/Facts.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>

namespace dcu {

class Prover {
public:
  /// Says whether an expression may stand in a bound.
  using Vocabulary = llvm::function_ref<bool(Expr)>;

  static constexpr unsigned UsualSteps = 600;

  explicit Prover(unsigned stepsPerQuestion = UsualSteps) : stepsPerQuestion(stepsPerQuestion) {}

  /// Whether `value >= 0` wherever `facts` hold.
  bool provesNotNegative(Expr facts, Expr value);
  /// The same with few steps, for what is only nice to know.
  bool quicklyProvesNotNegative(Expr facts, Expr value);
  /// An expression in `vocabulary` that `value` is never below where `facts` hold.
  std::optional<Expr> lowerBound(Expr facts, Expr value, Vocabulary vocabulary);
  std::optional<Expr> upperBound(Expr facts, Expr value, Vocabulary vocabulary);
  /// The last question stayed open for want of steps. Each question has the same number.
  bool ranOutOfSteps() const { return stepsLeft == 0; }
  /// The values that `value` can have under `facts`, as far as ranges alone tell.
  Interval rangeUnder(Expr facts, Expr value);

private:
  struct Case : Facts {
    using Facts::Facts;
    llvm::DenseMap<Expr, llvm::SmallVector<Expr, 4>> definitions;
  };
  class Search;

  Case &caseOf(Expr facts);
  Case &beginQuestion(Expr facts);
  std::optional<Expr> ask(Expr facts, Expr value, Vocabulary vocabulary);
  /// A short search, for the side conditions of a step. Without a vocabulary it is a proof.
  std::optional<Expr> askAside(Case &facts, Expr value, Vocabulary vocabulary = nullptr);
  bool isNotNegative(Case &facts, Expr value) {
    return facts.rangeOf(value).low >= 0 || askAside(facts, value);
  }

  // Definitions.cpp
  /// Polynomials that are not negative by the meaning of `operation`.
  llvm::SmallVector<Expr, 4> definitionsOf(Case &facts, Expr operation);
  void defineQuotient(Case &facts, Expr quotient, llvm::SmallVectorImpl<Expr> &found);
  void defineRemainder(Case &facts, Expr remainder, llvm::SmallVectorImpl<Expr> &found);
  void defineBitwise(Case &facts, Expr operation, llvm::SmallVectorImpl<Expr> &found);

  llvm::DenseMap<Expr, std::unique_ptr<Case>> cases;
  const unsigned stepsPerQuestion;
  unsigned stepsLeft = 1;
  unsigned asides = 0;
};

} // namespace dcu
