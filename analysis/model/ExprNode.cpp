// Interning of expression nodes, and what each node knows about itself.

#include "analysis/model/Arena.h"
#include "analysis/model/Expr.h"

namespace dcu {
namespace {

constexpr unsigned WeightCap = 1U << 20;

unsigned hashOfShape(const ExprNode &node) {
  uint64_t hash = static_cast<uint64_t>(node.op) ^ reinterpret_cast<uintptr_t>(node.symbol);
  const auto add = [&](uint64_t part) {
    hash = llvm::DenseMapInfo<uint64_t>::getHashValue(hash * 31 + part);
  };
  add(node.constant);
  for (const Expr operand : node.operands)
    add(operand.id());
  for (const int64_t coefficient : node.coefficients)
    add(coefficient);
  return hash;
}

Traits ownTraits(const Symbol &symbol) {
  switch (symbol.kind) {
  case Symbol::Kind::Input:
    return trait::Input;
  case Symbol::Kind::DeviceProperty:
    return trait::Input | trait::DeviceProperty;
  case Symbol::Kind::ThreadIndex:
    return trait::thread(symbol.axis);
  case Symbol::Kind::BlockIndex:
    return trait::block(symbol.axis);
  case Symbol::Kind::DeviceCounter:
    return trait::DeviceCounter;
  case Symbol::Kind::HostCounter:
    return trait::HostCounter;
  case Symbol::Kind::Loaded:
    return trait::Loaded;
  case Symbol::Kind::Lost:
    return trait::Unknown | trait::Lost;
  case Symbol::Kind::Unknown:
    break;
  }
  return trait::Unknown;
}

Interval usualPartOf(Interval values, int64_t least) {
  return {std::max(values.low, least),
          std::min(values.high, values.high > UINT32_MAX ? LargestWideInput : LargestInput)};
}

Interval truthRange(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

Interval lesser(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::min(a.high, b.high)};
}

Interval greater(Interval a, Interval b) {
  return {std::max(a.low, b.low), std::max(a.high, b.high)};
}

template <typename Combine> Interval fold(llvm::ArrayRef<Interval> operands, Combine combine) {
  Interval result = operands.front();
  for (const Interval operand : operands.drop_front())
    result = combine(result, operand);
  return result;
}

} // namespace

Interval rangeOf(const ExprNode &node, llvm::ArrayRef<Interval> operands) {
  switch (node.op) {
  case Op::Sum: {
    Interval sum = Interval::point(node.constant);
    for (size_t index = 0; index < operands.size(); ++index)
      sum = sum + operands[index] * Interval::point(node.coefficients[index]);
    return sum;
  }
  case Op::Product:
    return fold(operands, std::multiplies<>());
  case Op::Symbol:
    return node.symbol->range;
  case Op::Divide:
    return operands[0] / operands[1];
  case Op::Remainder:
    return operands[0] % operands[1];
  case Op::PowerOfTwo:
    return powerOfTwo(operands[0]);
  case Op::Logarithm:
    return logarithm(operands[0]);
  case Op::BitAnd:
    return operands[0] & operands[1];
  case Op::BitOr:
    return operands[0] | operands[1];
  case Op::BitXor:
    return operands[0] ^ operands[1];
  case Op::Min:
  case Op::And:
    return fold(operands, lesser);
  case Op::Max:
  case Op::Or:
    return fold(operands, greater);
  case Op::Select:
    if (operands[0].isPoint())
      return operands[operands[0].low != 0 ? 1 : 2];
    return hull(operands[1], operands[2]);
  case Op::IsNegative:
    return truthRange(operands[0].high < 0, operands[0].low >= 0);
  case Op::IsZero:
    return truthRange(operands[0] == Interval::point(0), !operands[0].contains(0));
  case Op::IsNonZero:
    return truthRange(!operands[0].contains(0), operands[0] == Interval::point(0));
  }
  return {};
}

bool ExprNode::Shape::isEqual(const ExprNode &wanted, const ExprNode *node) {
  return node != getEmptyKey() && node != getTombstoneKey() && wanted.hash == node->hash &&
         wanted.op == node->op && wanted.constant == node->constant &&
         wanted.symbol == node->symbol && wanted.operands == node->operands &&
         wanted.coefficients == node->coefficients;
}

const ExprNode *ExprNode::get(Op op, llvm::ArrayRef<Expr> operands,
                              llvm::ArrayRef<int64_t> coefficients, int64_t constant,
                              const Symbol *symbol) {
  Arena &arena = Arena::current();
  ExprNode wanted{.op = op,
                  .constant = constant,
                  .symbol = symbol,
                  .operands = operands,
                  .coefficients = coefficients};
  wanted.hash = hashOfShape(wanted);
  if (const auto known = arena.expressions.find_as(wanted); known != arena.expressions.end())
    return *known;

  ExprNode *node = Arena::keep(wanted);
  node->id = arena.expressions.size();
  node->weight = 1;
  node->operands = operands.copy(arena.pool.memory);
  node->coefficients = coefficients.copy(arena.pool.memory);
  llvm::SmallVector<Interval, 8> ranges;
  for (const Expr operand : operands) {
    ranges.push_back(operand.range());
    node->traits |= operand.traits();
    node->weight = std::min(node->weight + operand.get()->weight, WeightCap);
  }
  if (symbol) {
    node->traits = ownTraits(*symbol);
    for (const Expr source : symbol->sources)
      node->traits |= source.traits();
  }
  node->usualRange = node->range = rangeOf(*node, ranges);
  if (symbol) {
    node->usualRange = symbol->usualRange.value_or(symbol->range);
  } else if (node->traits & trait::Input) {
    llvm::transform(operands, ranges.begin(), [](Expr operand) { return operand.usualRange(); });
    node->usualRange = rangeOf(*node, ranges);
  }
  arena.expressions.insert(node);
  return node;
}

Expr::Expr(int64_t constant) {
  if (constant >= -Arena::LargestSmall && constant <= Arena::LargestSmall) {
    const ExprNode *&small = Arena::current().smallConstants[constant + Arena::LargestSmall];
    node = small = small ? small : ExprNode::get(Op::Sum, {}, {}, constant);
  } else if (constant > -Interval::Infinity && constant < Interval::Infinity) {
    node = ExprNode::get(Op::Sum, {}, {}, constant);
  } else {
    node = makeUnknown(originHere(Reason::Wraps)).get();
  }
}

Expr makeSymbol(Symbol symbol) {
  if (!symbol.origin && (ownTraits(symbol) & trait::Unreadable) != 0)
    llvm::report_fatal_error("an unknown was made without a reason");
  return Expr(ExprNode::get(Op::Symbol, {}, {}, 0, Arena::keep(std::move(symbol))));
}

Expr makeInput(std::string name, Interval range) {
  return makeSymbol({.kind = Symbol::Kind::Input, .name = std::move(name), .range = range});
}

Expr makeInputOfType(std::string name, Interval values, int64_t least) {
  return makeSymbol({.kind = Symbol::Kind::Input,
                     .name = std::move(name),
                     .range = values,
                     .usualRange = usualPartOf(values, least)});
}

Expr makeCount(Interval values, int64_t least) {
  return makeSymbol({.kind = Symbol::Kind::Input,
                     .range = values,
                     .isCounted = true,
                     .usualRange = usualPartOf(values, least)});
}

Expr makeUnknown(const Origin *origin, llvm::ArrayRef<Expr> sources, Interval range) {
  Symbol symbol{.kind = Symbol::Kind::Unknown, .range = range, .origin = origin};
  for (const Expr source : sources)
    if (source.exists() && !source.isConstant())
      symbol.sources.push_back(source);

  return makeSymbol(std::move(symbol));
}

void nameIfAnonymous(Expr symbol, llvm::StringRef name) {
  // The name is for people and takes no part in a symbol's identity.
  if (symbol.symbol() && symbol.symbol()->name.empty())
    const_cast<Symbol *>(symbol.symbol())->name = name;
}

} // namespace dcu
