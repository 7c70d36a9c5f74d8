#include "analysis/obligations/Requirements.h"

#include "analysis/solver/Polynomial.h"
#include "analysis/solver/Solver.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

using Kind = Requirement::Kind;

/// Comparing each with each is worth it only for as many as a person would read.
constexpr size_t MostCompared = 12;
/// A launch's requirements are only made shorter by these.
constexpr unsigned MostProofs = 24;

std::string lengthText(const Requirement &length) {
  const int64_t unit = std::max<int64_t>(length.buffer.elementBytes, 1);
  const int64_t constant = length.value.constantPart();
  const std::optional<Expr> whole = exactQuotient(length.value - constant, unit);
  const bool isInElements = whole && length.buffer.elementBytes > 0;
  const Expr count = isInElements ? *whole + llvm::divideCeilSigned(constant, unit) : length.value;
  return "'" + length.buffer.name + "' has at least " + length.naming->text(count) +
         (isInElements ? " element" : " byte") + (count.is(1) ? "" : "s");
}

/// "'a' is", "'a' and 'b' are".
std::string namesAre(llvm::ArrayRef<std::string> names) {
  const std::string last = "'" + names.back() + "'";
  return names.size() == 1 ? last + " is"
                           : "'" + llvm::join(names.drop_back(), "', '") + "' and " + last + " are";
}

bool areComparable(const Requirement &a, const Requirement &b) {
  return a.kind == b.kind && a.naming == b.naming && a.buffer.name == b.buffer.name;
}

/// Whether `margin` is negative where all its symbols have one value that `facts` do not rule out.
/// That spares most searches for a proof, at the price of a needless sentence now and then.
bool isPlainlyNegative(Expr margin, Expr facts) {
  constexpr int64_t Large = 1024;
  Assignment values;
  for (const Expr symbol : symbolsIn(margin, ~Traits{0}))
    values[symbol] = std::clamp(Large, symbol.range().low, symbol.range().high);
  return valueAt(margin, values).value_or(0) < 0 && !Substitution(values)(facts).is(0);
}

} // namespace

std::vector<std::string> describe(llvm::ArrayRef<Requirement> requirements, Expr launchFacts,
                                  Prover &prover) {
  std::vector<std::string> notNegative;
  for (const Requirement &one : requirements) {
    if (one.kind != Kind::NotNegative)
      continue;
    launchFacts = launchFacts && one.value >= 0;
    if (const std::string name = one.naming->text(one.value);
        !llvm::is_contained(notNegative, name))
      notNegative.push_back(name);
  }
  std::vector<Requirement> kept;
  unsigned proofs = 0;
  const auto follows = [&](const Requirement &weaker, const Requirement &stronger) {
    const Expr margin = (stronger.value - weaker.value) * (weaker.kind == Kind::Length ? 1 : -1);
    if (weaker.kind != Kind::Length &&
        (tightened(weaker.value) - tightened(stronger.value)).range().low >= 0)
      return true;
    if (margin.range().low >= 0 || margin.range().high < 0)
      return margin.range().low >= 0;
    if (proofs == MostProofs || isPlainlyNegative(margin, launchFacts))
      return false;
    ++proofs;
    return prover.quicklyProvesNotNegative(launchFacts, margin);
  };
  for (const Requirement &one : requirements) {
    if (one.kind == Kind::NotNegative)
      continue;
    size_t compared = 0;
    const auto isRival = [&](const Requirement &other) {
      return areComparable(one, other) &&
             (++compared <= 2 * MostCompared || (one.value - other.value).isConstant());
    };
    if (llvm::any_of(kept, [&](auto &other) { return isRival(other) && follows(one, other); }))
      continue;
    llvm::erase_if(kept, [&](auto &other) { return isRival(other) && follows(other, one); });
    kept.push_back(one);
  }
  std::vector<std::string> sentences;
  sentences.reserve(kept.size() + 1);
  for (const Requirement &one : kept)
    sentences.push_back(one.kind == Kind::Length ? lengthText(one)
                                                 : one.naming->textOfNotNegative(one.value));
  if (!notNegative.empty())
    sentences.push_back(namesAre(notNegative) + " not negative");
  return sentences;
}

} // namespace dcu
