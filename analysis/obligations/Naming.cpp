#include "analysis/obligations/Naming.h"

#include "analysis/solver/Polynomial.h"

namespace dcu {
namespace {

/// The fields of a bundled class, such as a tensor accessor, mean nothing to the user.
std::string withoutLibraryFields(const std::string &name) {
  return name.substr(0, name.find(".__"));
}

bool isTemplateParameter(const Symbol &symbol) {
  return symbol.origin && symbol.origin->reason == Reason::NotInstantiated &&
         symbol.sources.empty() && !symbol.name.empty();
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
  const Symbol *symbol = expr.symbol();
  const bool isNameable =
      symbol ? isTemplateParameter(*symbol) ||
                   (side == Side::Host && !symbol->name.empty() &&
                    (expr.traits() & ~trait::DeviceProperty) == trait::Input)
             : llvm::all_of(expr.operands(), [&](Expr operand) { return canName(operand); });
  return nameable[expr] = isNameable;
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

std::string Naming::text(Expr expr) { return toString(renaming(expr)); }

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
