#include "analysis/obligations/Naming.h"

#include "analysis/solver/Polynomial.h"

#include "llvm/ADT/StringSet.h"

namespace dcu {
namespace {

/// A longer condition tells its reader nothing.
bool isReadable(Expr sum) {
  constexpr unsigned HeaviestTerm = 80;
  return sum.get()->weight <= 2 * HeaviestTerm && llvm::all_of(termsOf(sum), [](Term term) {
           return term.atom.get()->weight <= HeaviestTerm;
         });
}

bool isFixedForLaunch(Expr expr) {
  return !expr.has(trait::Varying | trait::HostCounter | trait::Loaded);
}

/// A variable that is set twice gives its name to two values.
bool hasNamesakes(Expr expr) {
  llvm::StringSet<> names;
  return llvm::any_of(symbolsIn(expr, ~Traits{0}),
                      [&](Expr symbol) { return !names.insert(symbol.symbol()->name).second; });
}

/// The fields of a bundled class, such as a tensor accessor, mean nothing to the user.
std::string withoutLibraryFields(const std::string &name) {
  return name.substr(0, name.find(".__"));
}

/// The variable that holds `value`, if that is a default or an input of its name, as an option
/// chooses. Else empty.
llvm::StringRef variableOf(Expr value) {
  llvm::StringRef name;
  if (value.op() != Op::Select || !isFixedForLaunch(value) ||
      llvm::all_of(symbolsIn(value.operand(0), ~Traits{0}), [](Expr one) {
        return one.traits() == trait::Input && !one.symbol()->name.empty();
      }))
    return name;
  for (const Expr choice : choicesOf(value)) {
    if (choice.isConstant())
      continue;
    if (!choice.symbol() || choice.traits() != trait::Input ||
        (!name.empty() && name != choice.symbol()->name) || choice.symbol()->name.empty())
      return {};
    name = choice.symbol()->name;
  }
  return name;
}

} // namespace

Naming::Naming(const Launch &launch, Side side) : launch(launch), side(side) {
  if (side == Side::Host)
    return;
  launch.forEachArgument([&](const Argument &argument, const std::string &name) {
    if (argument.kind == Argument::Kind::Integer && !name.empty())
      addParameter(name, argument.number.value);
  });
  for (unsigned axis = 0; axis < 3; ++axis) {
    addParameter(std::string("gridDim.") + "xyz"[axis], launch.grid[axis].value);
    addParameter(std::string("blockDim.") + "xyz"[axis], launch.block[axis].value);
  }
}

void Naming::addParameter(const std::string &name, Expr value) {
  if (value.isConstant() || nameable.contains(value))
    return;
  const Expr parameter = makeInput(name, value.range());
  nameable[parameter] = true;
  if (value.op() != Op::Sum && value.op() != Op::Product) {
    nameable[value] = true;
    renaming.bind(value, parameter);
  } else {
    ties = ties && parameter <= value && parameter >= value;
  }
}

bool Naming::canName(Expr expr) {
  if (const auto known = nameable.find(expr); known != nameable.end())
    return known->second;
  if (const llvm::StringRef name = side == Side::Host ? variableOf(expr) : ""; !name.empty()) {
    addParameter(name.str(), expr);
    return true;
  }
  const Symbol *symbol = expr.symbol();
  const bool isNameable =
      symbol ? (isNamedConstant(expr) && (side == Side::Kernel || !expr.has(trait::Loaded))) ||
                   (side == Side::Host && !symbol->name.empty() &&
                    (expr.traits() & ~trait::DeviceProperty) == trait::Input)
             : llvm::all_of(expr.operands(), [&](Expr operand) { return canName(operand); });
  return nameable[expr] = isNameable;
}

std::optional<Expr> Naming::lowerBound(Prover &prover, Expr facts, Expr value) {
  // A value that has no name here must not be bounded away, as `a / b` would be by `a`: the
  // condition would hold, but no real caller would meet it.
  const auto isKept = [&](Expr expr) { return canName(expr) || isFixedForLaunch(expr); };
  std::optional<Expr> bound = prover.lowerBound(facts, value, isKept);
  if (bound && !canName(*bound))
    bound = translate(prover, *bound);
  // Of several limits on an index, one may have a name.
  if (!bound &&
      llvm::all_of(symbolsIn(value, ~Traits{0}),
                   [&](Expr symbol) { return canName(symbol) || !isFixedForLaunch(symbol); }) &&
      (facts.has(trait::Unknown | trait::HostCounter) || !ties.is(1)))
    bound = prover.lowerBound(facts && ties, value, [&](Expr expr) { return canName(expr); });
  return bound && isReadable(*bound) && !hasNamesakes(renaming(*bound)) ? bound : std::nullopt;
}

/// The same value in the names of the parameters that were computed from it.
std::optional<Expr> Naming::translate(Prover &prover, Expr expr) {
  if (ties.is(1))
    return std::nullopt;
  const auto isNamed = [&](Expr part) { return canName(part); };
  const std::optional<Expr> least = prover.lowerBound(ties, expr, isNamed);
  return least && least == prover.upperBound(ties, expr, isNamed) ? least : std::nullopt;
}

std::optional<Naming::Handle> Naming::handleOf(const Buffer &buffer) const {
  std::optional<Handle> handle;
  if (buffer.isDeclaredArray() || (side == Side::Host && buffer.isCallers() && !buffer.origin))
    handle = Handle{buffer.name, 0, buffer.elementBytes};
  else if (side == Side::Kernel)
    launch.forEachArgument([&](const Argument &argument, const std::string &name) {
      if (!handle && argument.buffer == &buffer)
        handle = Handle{withoutLibraryFields(name), argument.number.value, argument.elementBytes};
    });
  return handle && !handle->name.empty() ? handle : std::nullopt;
}

std::string Naming::text(Expr expr) {
  // As a person writes it: the largest terms first, and what is taken off last.
  llvm::SmallVector<Term, 8> terms = monomialsOf(renaming(expr));
  const auto rankOf = [](Term term) {
    return std::tuple(term.coefficient < 0, -static_cast<int>(factorsOf(term.atom).size()),
                      term.atom.id());
  };
  llvm::sort(terms, [&](Term a, Term b) { return rankOf(a) < rankOf(b); });
  std::string text;
  for (const auto [coefficient, atom] : terms) {
    const Expr size = atom * std::abs(coefficient);
    const bool needsBrackets =
        size == atom && (atom.op() == Op::Select || atom.isCondition() ||
                         (atom.op() >= Op::PowerOfTwo && atom.op() <= Op::BitXor));
    text += coefficient < 0 ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
    text += needsBrackets ? "(" + toString(size) + ")" : toString(size);
  }
  return text.empty() ? "0" : text;
}

std::string Naming::textOfNotNegative(Expr sum) {
  llvm::SmallVector<Term, 8> greater = monomialsOf(tightened(sum));
  llvm::erase_if(greater, [](Term term) { return term.coefficient < 0; });
  const Expr right = sumOf(greater);
  const Expr left = right - tightened(sum);
  return left.isConstant() ? text(right) + " >= " + text(left) : text(left) + " <= " + text(right);
}

std::string nameIn(const Launch &launch, const Buffer &buffer) {
  std::string found;
  launch.forEachArgument([&](const Argument &argument, const std::string &name) {
    if (found.empty() && argument.buffer &&
        llvm::is_contained(argument.buffer->candidates(), &buffer))
      found = name;
  });
  return found.empty() ? buffer.name : withoutLibraryFields(found);
}

int64_t elementBytesOf(const Launch &launch, const Buffer &buffer, int64_t accessBytes) {
  int64_t bytes = buffer.elementBytes;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (bytes == 0 && argument.buffer == &buffer)
      bytes = argument.elementBytes;
  });
  return bytes > 0 ? bytes : std::max<int64_t>(accessBytes, 1);
}

} // namespace dcu
