#include "analysis/solver/Z3Solver.h"

#include <z3++.h>

#include <map>

namespace dcu {
namespace {

constexpr unsigned ResourceLimit = 40000;

class Translation {
public:
  explicit Translation(z3::solver &solver) : solver(solver), z3(solver.ctx()) {}

  z3::expr truth(Expr expr) {
    z3::expr_vector parts(z3);
    switch (expr.op()) {
    case Op::IsNegative:
      return number(expr.operand(0)) < 0;
    case Op::IsZero:
      return number(expr.operand(0)) == 0;
    case Op::IsNonZero:
      return number(expr.operand(0)) != 0;
    case Op::And:
    case Op::Or:
      for (const Expr operand : expr.operands())
        parts.push_back(truth(operand));
      return expr.op() == Op::And ? z3::mk_and(parts) : z3::mk_or(parts);
    default:
      return number(expr) != 0;
    }
  }

  z3::expr number(Expr expr) {
    auto known = numbers.find(expr.id());
    if (known == numbers.end())
      known = numbers.emplace(expr.id(), translate(expr)).first;
    return known->second;
  }

private:
  z3::expr translate(Expr expr) {
    if (expr.isCondition())
      return z3::ite(truth(expr), z3.int_val(1), z3.int_val(0));
    const auto operand = [&](unsigned index) { return number(expr.operand(index)); };
    switch (expr.op()) {
    case Op::Sum: {
      z3::expr sum = z3.int_val(expr.constantPart());
      for (const Term term : termsOf(expr))
        sum = sum + z3.int_val(term.coefficient) * number(term.atom);
      return sum;
    }
    case Op::Product: {
      z3::expr product = operand(0);
      for (const Expr factor : expr.operands().drop_front())
        product = product * number(factor);
      return product;
    }
    case Op::Divide:
      return truncated(operand(0), operand(1));
    case Op::Remainder:
      return operand(0) - truncated(operand(0), operand(1)) * operand(1);
    case Op::Min:
      return z3::min(operand(0), operand(1));
    case Op::Max:
      return z3::max(operand(0), operand(1));
    case Op::Select:
      return z3::ite(truth(expr.operand(0)), operand(1), operand(2));
    default:
      return variable(expr);
    }
  }

  /// Z3's division leaves a non-negative remainder; C's rounds towards zero.
  z3::expr truncated(const z3::expr &dividend, const z3::expr &divisor) {
    return z3::ite(dividend >= 0, dividend / divisor, -(-dividend / divisor));
  }

  z3::expr variable(Expr expr) {
    z3::expr fresh = z3.int_const(("v" + std::to_string(numbers.size())).c_str());
    solver.add(fresh >= z3.int_val(expr.usualRange().low) &&
               fresh <= z3.int_val(expr.usualRange().high));
    return fresh;
  }

  z3::solver &solver;
  z3::context &z3;
  std::map<unsigned, z3::expr> numbers;
};

} // namespace

struct Z3Solver::Context {
  z3::context z3;
};

Z3Solver::Z3Solver() : context(std::make_unique<Context>()) {}
Z3Solver::~Z3Solver() = default;

Solution Z3Solver::solve(Expr condition) {
  // Z3's non-linear procedures do not keep to the resource limit.
  const auto isNonLinear = [](Expr expr) {
    const bool divides = expr.op() == Op::Divide || expr.op() == Op::Remainder;
    return expr.op() == Op::Product || (divides && !expr.operand(1).isConstant());
  };
  if (anyIn(condition, ~Traits{0}, isNonLinear))
    return {};
  try {
    z3::solver solver(context->z3, z3::solver::simple());
    solver.set("rlimit", ResourceLimit);
    Translation translation(solver);
    solver.add(translation.truth(condition));
    const z3::check_result result = solver.check();
    if (result != z3::sat)
      return {result == z3::unsat ? Solution::Verdict::Impossible : Solution::Verdict::Undecided};
    Solution solution{Solution::Verdict::Possible};
    const z3::model model = solver.get_model();
    for (const Expr symbol : symbolsIn(condition, ~Traits{0}))
      solution.values[symbol] = std::clamp(
          model.eval(translation.number(symbol), /*model_completion=*/true).get_numeral_int64(),
          symbol.usualRange().low, symbol.usualRange().high);
    return solution;
  } catch (const z3::exception &) {
    return {};
  }
}

} // namespace dcu
