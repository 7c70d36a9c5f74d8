#include "checks/support/Rerun.h"

#include "analysis/model/UnusedValuesError.h"
#include "analysis/obligations/witness/GridExtent.h"
#include "checks/support/Evidence.h"
#include "checks/support/RunPlans.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace dcu {
namespace {

/// The variables and inputs that the launch's shape and arguments come from.
std::set<std::string> namesBehind(const LaunchView &view) {
  std::set<std::string> names;
  const auto add = [&](const Quantity &quantity) {
    walkDerivation(quantity.derivation, [&](const Derivation &step) {
      if (step.value.isConstant() || step.value.symbol())
        names.insert(step.name.str());
      return true;
    });
  };
  llvm::for_each(view.launch.grid, add);
  llvm::for_each(view.launch.block, add);
  view.launch.forEachArgument(
      [&](const Argument &argument, const std::string &) { add(argument.number); });
  for (const Expr input : view.inputs())
    names.insert(input.symbol()->name);
  names.erase("");
  return names;
}

std::optional<int64_t> lookUp(const Witness &values, llvm::StringRef name) {
  for (const auto &[candidate, value] : values)
    if (candidate == name)
      return value;
  return std::nullopt;
}

/// The scenario that the finding came from, with `values` put in.
Assignment inputsFor(const LaunchView &view, const Finding &finding, const Witness &values) {
  const auto agrees = [&](const Scenario &scenario) {
    return llvm::all_of(scenario.inputs, [&](const auto &input) {
      return lookUp(finding.witness, input.first.symbol()->name).value_or(input.second) ==
             input.second;
    });
  };
  const auto *same = llvm::find_if(view.scenarios(), agrees);
  Assignment inputs = (same == view.scenarios().end() ? view.scenarios().front() : *same).inputs;
  const auto setThrough = [&](const Quantity &quantity) {
    walkDerivation(quantity.derivation, [&](const Derivation &step) {
      if (const auto value = lookUp(values, step.name); value && inputs.contains(step.value))
        inputs[step.value] = *value;
      return true;
    });
  };
  llvm::for_each(view.launch.grid, setThrough);
  view.launch.forEachArgument(
      [&](const Argument &argument, const std::string &) { setThrough(argument.number); });
  for (auto &[input, value] : inputs)
    value = lookUp(values, input.symbol()->name).value_or(value);
  return inputs;
}

llvm::Expected<Experiment> rerun(CheckContext &context, const LaunchView &view,
                                 const Finding &finding, const Witness &values) {
  const std::set<std::string> names = namesBehind(view);
  if (llvm::none_of(values, [&](const auto &value) { return names.contains(value.first); }))
    return llvm::make_error<UnusedValuesError>(
        "the launch does not depend on '" + values.front().first + "'" +
        (names.empty() ? "" : "; it depends on " + llvm::join(names, ", ")));
  const Assignment inputs = inputsFor(view, finding, values);
  if (!context.solver.solve(Scenario(inputs)(view.happens())))
    return llvm::createStringError(
        "the host's own checks do not let the launch happen with these values");

  const Experiment &original = *finding.experiment;
  const Buffer *subject = nullptr;
  view.launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (original.subjectBuffer >= 0 && argument.buffer &&
        nameIn(view.launch, *argument.buffer) == original.subjectName)
      subject = argument.buffer;
  });
  std::optional<Experiment> experiment = experimentOf(view.launch, inputs, nullptr, subject);
  if (!experiment)
    return llvm::createStringError("the block's shape cannot be read");
  experiment->file = original.file;
  experiment->operation = original.operation;
  experiment->callPath = original.callPath;
  experiment->subjectName = original.subjectName;
  experiment->isWrite = original.isWrite;
  experiment->spareElements = original.spareElements;
  experiment->descends = original.descends;
  llvm::copy_if(original.guesses, std::back_inserter(experiment->guesses),
                [&](const std::string &name) { return !lookUp(values, name); });
  for (const auto [buffer, before] : llvm::zip(experiment->buffers, original.buffers)) {
    buffer.contents = before.contents;
    buffer.isUnwritten = before.isUnwritten;
  }
  if (finding.check.empty())
    sizeOpenMemory(context, view, Scenario(inputs), *experiment);
  if (subject)
    inferSubjectSize(context.solver, view, inputs, *subject, *experiment);
  return *experiment;
}

} // namespace

llvm::Expected<Experiment> rerunWith(CheckContext &context, const Finding &finding,
                                     const Witness &values) {
  std::vector<const LaunchView *> views;
  llvm::copy_if(context.kernelRunsAndGuesses(), std::back_inserter(views),
                [](const LaunchView *view) { return view->launch.hasGuessedSizes; });
  llvm::append_range(views, llvm::make_pointer_range(context.launches()));
  for (const LaunchView *view : views)
    if (finding.experiment && !values.empty() && view->launch.run &&
        view->launch.key() == finding.experiment->launchKey && !view->scenarios().empty())
      return rerun(context, *view, finding, values);
  return llvm::createStringError("the launch does not happen with these values");
}

} // namespace dcu
