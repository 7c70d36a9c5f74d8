#include "analysis/solver/Tape.h"

namespace dcu {

Tape::Tape(llvm::ArrayRef<Expr> roots) {
  for (const Expr root : roots)
    rootSteps.push_back(add(root));
  values.resize(steps.size());
}

unsigned Tape::add(Expr expr) {
  if (const auto known = stepOf.find(expr); known != stepOf.end())
    return known->second;
  llvm::SmallVector<unsigned, 8> operands;
  for (const Expr operand : expr.operands())
    operands.push_back(add(operand));
  steps.push_back(
      {expr.get(), static_cast<unsigned>(expr.symbol() ? box.size() : operandSteps.size())});
  llvm::append_range(operandSteps, operands);
  if (expr.symbol()) {
    symbolList.push_back(expr);
    box.push_back(expr.usualRange());
  }
  return stepOf[expr] = steps.size() - 1;
}

void Tape::set(Expr symbol, int64_t value) {
  if (const auto *found = llvm::find(symbolList, symbol); found != symbolList.end())
    box[found - symbolList.begin()] = Interval::point(value);
}

void Tape::set(const Assignment &assignment) {
  for (const auto &[symbol, value] : assignment)
    set(symbol, value);
}

void Tape::evaluate() {
  llvm::SmallVector<Interval, 16> operands;
  for (size_t index = 0; index < steps.size(); ++index) {
    const auto [node, first] = steps[index];
    if (node->symbol) {
      values[index] = box[first];
      continue;
    }
    operands.clear();
    for (size_t operand = 0; operand < node->operands.size(); ++operand)
      operands.push_back(values[operandSteps[first + operand]]);
    values[index] = rangeOf(*node, operands);
  }
}

} // namespace dcu
