#include "checks/support/Evidence.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

void addNote(Finding &finding, const Place &place, std::string message) {
  const auto isThere = [&](const Note &note) { return note.place == place; };
  if (place != finding.place && llvm::none_of(finding.notes, isThere))
    finding.notes.push_back({place, std::move(message)});
}

void noteCalls(Finding &finding, const Site &site) {
  for (const Site *call = site.caller; call; call = call->caller)
    addNote(finding, *call->place,
            call->callee ? "in this call to '" + *call->callee + "'" : "in this call");
}

void addOnce(Witness &witness, llvm::StringRef name, int64_t value) {
  if (!name.empty() && !llvm::is_contained(llvm::make_first_range(witness), name))
    witness.emplace_back(name, value);
}

/// The inputs that give `expr` its value here, without those that only choose between values.
void addValueInputs(Witness &witness, Expr expr, const Assignment &values) {
  if (!expr.has(trait::Input))
    return;
  if (expr.symbol() && values.contains(expr))
    addOnce(witness, expr.symbol()->name, values.lookup(expr));
  if (expr.op() == Op::Select && !expr.operand(0).has(trait::Varying)) {
    addValueInputs(witness, expr.operand(valueAt(expr.operand(0), values) == 0 ? 2 : 1), values);
    return;
  }
  for (const Expr operand : expr.operands())
    addValueInputs(witness, operand, values);
}

std::optional<int64_t> readableValue(Expr expr, const Assignment &values) {
  return !expr.exists() || expr.has(trait::Unreadable) ? std::nullopt : valueAt(expr, values);
}

class ExperimentBuilder {
public:
  ExperimentBuilder(const Launch &launch, const Assignment &values, Experiment &experiment)
      : launch(launch), values(values), experiment(experiment) {}

  Experiment::Argument build(const Argument &argument) {
    using Kind = Experiment::Argument::Kind;
    Experiment::Argument built{.name = argument.name, .real = argument.real};
    const std::optional<int64_t> number = readableValue(argument.number.value, values);
    if (argument.kind == Argument::Kind::Real)
      built.kind = Kind::Real;
    if (argument.kind == Argument::Kind::Integer && number) {
      built.kind = Kind::Integer;
      built.integer = *number;
    }
    if (argument.kind == Argument::Kind::Pointer) {
      built.kind = Kind::Pointer;
      built.integer = number.value_or(0);
      built.buffer = argument.buffer ? indexOf(*argument.buffer) : -1;
    }
    if (argument.kind == Argument::Kind::Record)
      built.kind = Kind::Record;
    for (const Argument &field : argument.fields)
      built.fields.push_back(build(field));
    return built;
  }

  int find(const Buffer *buffer) const { return indices.lookup_or(buffer, -1); }

private:
  int indexOf(const Buffer &buffer) {
    const auto [entry, isNew] = indices.try_emplace(&buffer, experiment.buffers.size());
    const std::optional<int64_t> bytes = readableValue(buffer.bytes, values);
    if (isNew)
      experiment.buffers.push_back(
          {nameIn(launch, buffer), bytes.value_or(0), elementBytesOf(launch, buffer, 1), !bytes});
    return entry->second;
  }

  const Launch &launch;
  const Assignment &values;
  Experiment &experiment;
  llvm::DenseMap<const Buffer *, int> indices;
};

} // namespace

Finding findingAt(const Site &site) {
  Finding finding{.place = *site.place};
  noteCalls(finding, site);
  return finding;
}

Finding findingAt(const Site &site, const Launch &launch) {
  Finding finding = findingAt(site);
  noteLaunch(finding, launch);
  return finding;
}

void deferToLaunch(Finding &finding, const Launch &launch) {
  if (launch.site || launch.isForUnreadLaunch)
    return;
  finding.unlessLaunched = launch.kernelName;
  finding.holdsForUnreadLaunch = true;
}

void noteLaunch(Finding &finding, const Launch &launch) {
  finding.kernel = launch.kernelName;
  if (!launch.site)
    return;
  finding.launch = *launch.site->place;
  addNote(finding, finding.launch, "launched here");
  noteCalls(finding, *launch.site);
}

void noteAllocation(Finding &finding, const Buffer &buffer, const std::string &name,
                    const std::string &size) {
  if (!buffer.site)
    return;
  const bool isDeclared = buffer.isDeclaredArray();
  addNote(finding, *buffer.site->place,
          llvm::formatv("{0} is {1} here{2}", name.empty() ? quotedName(buffer) : "'" + name + "'",
                        isDeclared ? "declared" : "allocated",
                        size.empty() ? "" : ", with " + size));
}

std::string quotedName(const Buffer &buffer) {
  return buffer.name.empty() ? "a buffer" : "'" + buffer.name + "'";
}

Place causeOfBlock(const Launch &launch) {
  Place cause;
  for (const Quantity &side : launch.block) {
    if (side.value.is(1))
      continue;
    const Derivation *source = side.derivation ? &side.derivation->computation() : nullptr;
    if (!source || source->kind != Derivation::Kind::Constant)
      return {};
    cause = cause.valid() ? cause : *source->place;
  }
  return cause;
}

void addInputs(Witness &witness, llvm::ArrayRef<Expr> exprs, const Assignment &values) {
  constexpr unsigned MaxWalkedWeight = 5000;
  for (const Expr expr : exprs)
    if (expr.exists() && expr.get()->weight < MaxWalkedWeight)
      addValueInputs(witness, expr, values);
}

Witness witnessOf(const Launch &launch, llvm::ArrayRef<Expr> exprs, const Assignment &values) {
  Witness witness;
  for (const Quantity &side : launch.grid) {
    addInputs(witness, side.value, values);
    for (const Rounding &rounding : roundingsIn(side.derivation))
      walkDerivation(rounding.extentDerivation, [&](const Derivation &step) {
        // A helper's parameter is known by the name of the variable that was passed to it.
        const Derivation *source = &step;
        while (source->kind == Derivation::Kind::Variable && source->left &&
               source->left->kind == Derivation::Kind::Variable)
          source = source->left;
        if (step.value.isConstant())
          addOnce(witness, source->name, step.value.constantPart());
        return step.name.empty();
      });
  }
  addInputs(witness, exprs, values);
  return witness;
}

void dropMadeUpShape(Witness &witness, const Launch &launch) {
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    if (const Symbol *symbol = side.value.symbol())
      llvm::erase_if(witness, [&](const auto &named) { return named.first == symbol->name; });
}

std::string withClause(const Witness &witness) {
  std::string text;
  for (const auto [position, named] : llvm::enumerate(witness)) {
    const bool isLast = position + 1 == witness.size();
    if (position > 0)
      text += isLast ? " and " : ", ";
    text += named.first + " = " + std::to_string(named.second);
  }
  return text.empty() ? text : "with " + text + ", ";
}

std::string shapeText(const std::array<Quantity, 3> &shape, const Assignment &values) {
  llvm::SmallVector<std::string, 3> sides;
  for (const Quantity &side : shape) {
    const std::optional<int64_t> length = readableValue(side.value, values);
    sides.push_back(length ? std::to_string(*length) : "?");
  }
  while (sides.size() > 1 && sides.back() == "1")
    sides.pop_back();
  return llvm::join(sides, "x");
}

std::string blockText(const Launch &launch, const Assignment &values) {
  llvm::SmallVector<std::string, 3> parts;
  for (const Expr index : launch.run->blockIndex)
    parts.push_back(std::to_string(valueAt(index, values).value_or(0)));
  while (parts.size() > 1 && valueAt(launch.grid[parts.size() - 1].value, values) == 1)
    parts.pop_back();
  return parts.size() == 1 ? parts.front() : "(" + llvm::join(parts, ", ") + ")";
}

std::string counted(int64_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::optional<Experiment> experimentOf(const Launch &launch, const Assignment &values,
                                       const Site *operation, const Buffer *subject) {
  if (!launch.run)
    return std::nullopt;
  Experiment experiment{.kernelKey = launch.run->key, .launchKey = launch.key()};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::optional<int64_t> side = readableValue(launch.block[axis].value, values);
    const std::optional<int64_t> blocks = readableValue(launch.grid[axis].value, values);
    if (!side)
      return std::nullopt;
    if (!blocks)
      experiment.assumptions.push_back(
          llvm::formatv("gridDim.{0} could not be read, and is taken as 1", "xyz"[axis]));
    experiment.block[axis] = *side;
    experiment.grid[axis] = blocks.value_or(1);
  }
  if (!launch.site)
    experiment.assumptions.emplace_back(
        "no launch is in view, so its shape and arguments are made up");
  experiment.dynamicSharedBytes = readableValue(launch.sharedBytes, values).value_or(0);
  ExperimentBuilder builder(launch, values, experiment);
  for (const Argument &argument : launch.arguments)
    experiment.arguments.push_back(builder.build(argument));
  if (!launch.constants.empty() && (operation || subject))
    experiment.obstacle = llvm::formatv("the kernel reads '{0}', which only the host program sets",
                                        launch.constants.front().name);
  if (operation) {
    experiment.operation = *operation->place;
    for (const Site *call : chainOf(operation->caller))
      experiment.callPath.push_back(*call->place);
  }
  if (subject) {
    experiment.subjectBuffer = builder.find(subject);
    experiment.subjectName = nameIn(launch, *subject);
  }
  return experiment;
}

} // namespace dcu
