#include "analysis/model/ExprWalk.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

/// Visits the parts of `root` until `ends` holds for one, and says whether it did. A node is older
/// than all that it is part of, so none before `firstId` is looked into.
template <typename Ends>
bool walk(Expr root, Traits traits, bool throughSources, Ends ends, unsigned firstId = 0) {
  llvm::SmallDenseSet<Expr, 32> seen;
  llvm::SmallVector<Expr, 32> pending{root};
  while (!pending.empty()) {
    const Expr next = pending.pop_back_val();
    if (!next.has(traits) || next.id() < firstId)
      continue;
    const llvm::ArrayRef<Expr> sources = throughSources && next.symbol()
                                             ? llvm::ArrayRef(next.symbol()->sources)
                                             : llvm::ArrayRef<Expr>();
    // Most nodes are leaves, which cost less to meet again than to remember.
    const bool isLeaf = next.operands().empty() && sources.empty();
    if (!isLeaf && !seen.insert(next).second)
      continue;
    if (ends(next))
      return true;
    pending.append(next.operands().rbegin(), next.operands().rend());
    pending.append(sources.begin(), sources.end());
  }
  return false;
}

template <typename Accept>
ExprSet collect(Expr root, Traits traits, bool throughSources, Accept accept) {
  ExprSet found;
  walk(root, traits, throughSources, [&](Expr part) {
    if (accept(part))
      found.insert(part);
    return false;
  });
  return found;
}

std::string grouped(Expr expr) {
  const bool simple = expr.isConstant() || expr.symbol() || expr.op() == Op::Product;
  return simple ? toString(expr) : "(" + toString(expr) + ")";
}

std::string joined(Expr expr, llvm::StringRef separator) {
  const bool divides = expr.op() == Op::Divide || expr.op() == Op::Remainder;
  if (divides && expr.operand(1).op() == Op::Product)
    return grouped(expr.operand(0)) + separator.str() + "(" + toString(expr.operand(1)) + ")";
  return llvm::join(llvm::map_range(expr.operands(), grouped), separator);
}

std::string sumText(Expr sum) {
  std::string text;
  const auto append = [&](int64_t coefficient, const std::string &atom) {
    if (text.empty())
      text = coefficient < 0 ? "-" : "";
    else
      text += coefficient < 0 ? " - " : " + ";
    const int64_t size = std::abs(coefficient);
    if (atom.empty() || size != 1)
      text += std::to_string(size) + (atom.empty() ? "" : "*");
    text += atom;
  };
  for (const Term term : termsOf(sum))
    append(term.coefficient, grouped(term.atom));
  if (sum.constantPart() != 0 || text.empty())
    append(sum.constantPart(), "");
  return text;
}

} // namespace

ExprSet findIn(Expr root, Traits traits, llvm::function_ref<bool(Expr)> accept) {
  return collect(root, traits, /*throughSources=*/false, accept);
}

bool anyIn(Expr root, Traits traits, llvm::function_ref<bool(Expr)> accept) {
  return walk(root, traits, /*throughSources=*/false, accept);
}

ExprSet symbolsIn(Expr root, Traits traits) {
  return collect(root, traits, /*throughSources=*/false,
                 [](Expr expr) { return expr.symbol() != nullptr; });
}

bool anySymbolNewerThan(Expr root, Expr mark, llvm::function_ref<bool(Expr)> accept) {
  return walk(
      root, ~Traits{0}, /*throughSources=*/false,
      [&](Expr expr) { return expr.symbol() && accept(expr); }, mark.id() + 1);
}

ExprSet inputsIn(Expr root) {
  return collect(root, trait::Input | trait::HostCounter, /*throughSources=*/true,
                 [](Expr expr) { return expr.symbol() && !expr.has(trait::Unreadable); });
}

bool isNamedConstant(Expr symbol) {
  const Symbol &one = *symbol.symbol();
  return one.origin &&
         (one.origin->reason == Reason::NotInstantiated || one.kind == Symbol::Kind::Loaded) &&
         one.sources.empty() && !one.name.empty();
}

bool mentions(Expr root, Expr symbol) {
  return walk(
      root, symbol.traits(), /*throughSources=*/true, [&](Expr expr) { return expr == symbol; },
      symbol.id());
}

bool testsDivisibility(Expr condition, Traits traits) {
  return anyIn(condition, traits, [](Expr part) {
    return part.op() == Op::Remainder || part.op() == Op::Divide || part.op() == Op::BitAnd;
  });
}

ExprSet divisorsIn(Expr root) {
  ExprSet divisors;
  for (const Expr quotient :
       findIn(root, trait::Input, [](Expr part) { return part.op() == Op::Divide; }))
    divisors.set_union(inputsIn(quotient.operand(1)));
  return divisors;
}

ExprSet choicesOf(Expr expr) {
  ExprSet choices;
  choices.insert(expr);
  for (size_t position = 0; position < choices.size(); ++position)
    if (const Expr next = choices[position]; next.op() == Op::Select)
      choices.insert_range(next.operands().drop_front());
  choices.remove_if([](Expr choice) { return choice.op() == Op::Select; });
  return choices;
}

Expr rebuild(Op op, llvm::ArrayRef<Expr> operands, llvm::ArrayRef<int64_t> coefficients,
             int64_t constant) {
  switch (op) {
  case Op::Sum: {
    llvm::SmallVector<Term, 8> terms;
    for (const auto [coefficient, atom] : llvm::zip(coefficients, operands))
      terms.push_back({coefficient, atom});
    return sumOf(terms, constant);
  }
  case Op::Product: {
    Expr product = operands.front();
    for (const Expr factor : operands.drop_front())
      product = product * factor;
    return product;
  }
  case Op::Divide:
    return operands[0] / operands[1];
  case Op::Remainder:
    return operands[0] % operands[1];
  case Op::PowerOfTwo:
    return Expr(1) << operands[0];
  case Op::Logarithm:
    return logarithm(operands[0]);
  case Op::BitAnd:
    return operands[0] & operands[1];
  case Op::BitOr:
    return operands[0] | operands[1];
  case Op::BitXor:
    return operands[0] ^ operands[1];
  case Op::Min:
    return minimum(operands[0], operands[1]);
  case Op::Max:
    return maximum(operands[0], operands[1]);
  case Op::Select:
    return select(operands[0], operands[1], operands[2]);
  case Op::IsNegative:
    return operands[0] < 0;
  case Op::IsZero:
    return !operands[0];
  case Op::IsNonZero:
    return truthOf(operands[0]);
  case Op::And:
    return allOf(operands);
  case Op::Or:
    return anyOf(operands);
  case Op::Symbol:
    break;
  }
  llvm_unreachable("a symbol has no operands to be rebuilt from");
}

Substitution::Substitution(const Assignment &values) {
  for (const auto &[symbol, value] : values)
    bind(symbol, value);
}

void Substitution::bind(Expr from, Expr to) {
  results[from] = to;
  affected |= from.traits();
  oldest = std::min(oldest, from.id());
}

Expr Substitution::operator()(Expr expr) {
  if (!expr.has(affected) || expr.id() < oldest)
    return expr;
  if (const auto known = results.find(expr); known != results.end())
    return known->second;
  llvm::SmallVector<Expr, 8> operands;
  for (const Expr operand : expr.operands())
    operands.push_back((*this)(operand));
  const Expr result =
      llvm::ArrayRef(operands) == expr.operands()
          ? expr
          : rebuild(expr.op(), operands, expr.get()->coefficients, expr.constantPart());
  return results[expr] = result;
}

Expr assuming(Expr facts, Expr expr) {
  Substitution known;
  for (const Expr fact : conjunctsOf(facts)) {
    if (fact.isConstant())
      continue;
    known.bind(fact, 1);
    known.bind(!fact, 0);
  }
  return known(expr);
}

std::string toString(Expr expr) {
  switch (expr.op()) {
  case Op::Sum:
    return sumText(expr);
  case Op::Symbol:
    if (!expr.symbol()->name.empty())
      return expr.symbol()->name;
    return (expr.has(trait::Unreadable) ? "?" : "$") + std::to_string(expr.id());
  case Op::Product:
    return joined(expr, "*");
  case Op::Divide:
    return joined(expr, " / ");
  case Op::Remainder:
    return joined(expr, " % ");
  case Op::PowerOfTwo:
    return "1 << " + grouped(expr.operand(0));
  case Op::Logarithm:
    return "ceil(log2(" + toString(expr.operand(0)) + "))";
  case Op::BitAnd:
    return joined(expr, " & ");
  case Op::BitOr:
    return joined(expr, " | ");
  case Op::BitXor:
    return joined(expr, " ^ ");
  case Op::Min:
    return "min(" + joined(expr, ", ") + ")";
  case Op::Max:
    return "max(" + joined(expr, ", ") + ")";
  case Op::Select:
    return grouped(expr.operand(0)) + " ? " + grouped(expr.operand(1)) + " : " +
           grouped(expr.operand(2));
  case Op::IsNegative:
    return toString(expr.operand(0)) + " < 0";
  case Op::IsZero:
    return toString(expr.operand(0)) + " == 0";
  case Op::IsNonZero:
    return toString(expr.operand(0)) + " != 0";
  case Op::And:
    return joined(expr, " && ");
  case Op::Or:
    return joined(expr, " || ");
  }
  return {};
}

} // namespace dcu
