#include "analysis/frontend/evaluate/host/Summarizer.h"

#include "analysis/frontend/evaluate/host/HostEvaluator.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/summary/Encoding.h"
#include "analysis/timeline/Ordering.h"

namespace dcu {
namespace {

bool anyPart(const Argument &argument, llvm::function_ref<bool(const Argument &)> matches) {
  return matches(argument) || llvm::any_of(argument.fields, [&](const Argument &field) {
           return anyPart(field, matches);
         });
}

/// A call from a function that takes any arguments itself says no more than the callee knows,
/// unless it brings a buffer, a tensor or a grid.
bool isWorthSending(const Launch &call) {
  return !call.hasUnseenCallers || llvm::any_of(call.arguments, [](const Argument &argument) {
    return holdsSizedBuffer(argument) || anyPart(argument, [](const Argument &part) {
             return (part.buffer && part.buffer->isTensor) ||
                    !roundingsIn(part.number.derivation).empty();
           });
  });
}

/// Each call takes all of these with it, and a function that is called often makes the same again.
/// Only a use with a division in it can tell where a tail is.
std::vector<const Derivation *> distinctDivisions(llvm::ArrayRef<const Derivation *> uses) {
  std::set<llvm::FoldingSetNodeID> seen;
  std::vector<const Derivation *> distinct;
  for (const Derivation *use : uses) {
    if (!anyStep(use, [](const Derivation &step) {
          return step.isDivision() || step.kind == Derivation::Kind::Remainder;
        }))
      continue;
    llvm::FoldingSetNodeID steps;
    walkDerivation(use, [&](const Derivation &step) {
      steps.AddInteger(static_cast<int>(step.kind));
      steps.AddPointer(step.value.get());
      steps.AddPointer(step.place);
      return true;
    });
    if (seen.insert(steps).second)
      distinct.push_back(use);
  }
  return distinct;
}

bool isRecursive(const Site &call) {
  return llvm::any_of(chainOf(call.caller),
                      [&](const Site *outer) { return *outer->place == *call.place; });
}

/// Whether a call that was not followed may have gone into `launch`.
bool hasOpenValues(const Launch &launch) {
  const auto isOpen = [](Expr value) {
    return value.exists() &&
           (value.has(trait::Unreadable) || llvm::any_of(inputsIn(value), [](Expr input) {
              return input.symbol()->name.empty() || input.symbol()->isCounted;
            }));
  };
  bool isAnyOpen = llvm::any_of(llvm::concat<const Quantity>(launch.grid, launch.block),
                                [&](const Quantity &side) { return isOpen(side.value); });
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    isAnyOpen |= argument.kind == Argument::Kind::Integer && isOpen(argument.number.value);
    isAnyOpen |=
        argument.buffer && (!argument.buffer->bytes.exists() || isOpen(argument.buffer->bytes));
  });
  return isAnyOpen;
}

/// Whether a caller learns more than it assumes of any function out of view.
bool tellsAnything(const Outcome &outcome, llvm::ArrayRef<Parameter> parameters) {
  const auto isSize = [](const Argument &part) {
    const Expr value = part.number.value;
    return part.kind == Argument::Kind::Integer && !value.has(trait::Unreadable) &&
           !value.range().within({-1, 1});
  };
  const auto tells = [&](const Argument &given) {
    return holdsSizedBuffer(given) || anyPart(given, isSize);
  };
  const auto isWritableObject = [](const Parameter &parameter) {
    const clang::QualType object = elementTypeOf(parameter.type);
    return !object.isNull() && !object.isConstQualified() && object->isRecordType() &&
           !object->isIncompleteType();
  };
  return tells(outcome.result) || llvm::any_of(parameters, isWritableObject) ||
         llvm::any_of(outcome.writes,
                      [&](const Outcome::Write &write) { return tells(write.value); }) ||
         testsDivisibility(outcome.condition, trait::Input);
}

/// Or check a size.
bool mayGiveValues(const clang::FunctionDecl &function) {
  const clang::QualType result = function.getReturnType();
  return (!result->isVoidType() && !result->isFloatingType()) ||
         llvm::any_of(parametersOf(function), [](const Parameter &parameter) {
           const clang::QualType object = elementTypeOf(parameter.type);
           return isInteger(parameter.type) || (!object.isNull() && !object.isConstQualified() &&
                                                !object->isFloatingType() && !object->isCharType());
         });
}

} // namespace

bool isExported(const clang::FunctionDecl &function) {
  return function.isExternallyVisible() && !function.isMain() && !function.isDependentContext() &&
         !function.isInlined() &&
         function.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation;
}

Summarizer::Summarizer(HostFile &file) : file(file), index(file.index), summary(file.summary) {
  summary.hasMain = llvm::any_of(index.functions(), std::mem_fn(&clang::FunctionDecl::isMain));
}

void Summarizer::noteCalls(const HostRecorder &recorded) {
  if (recorded.calls.empty())
    return;
  const llvm::ArrayRef<HostEvent> events = recorded.timeline.events;
  size_t lastLaunch = 0;
  size_t lastOpen = 0;
  for (const auto [position, event] : llvm::enumerate(events)) {
    if (!event.launch)
      continue;
    lastLaunch = position;
    if (hasOpenValues(*event.launch))
      lastOpen = position;
  }
  for (const OutgoingCall &call : recorded.calls)
    if (hasOpenValues(*call.launch))
      lastOpen = std::max(lastOpen, call.position);

  const std::vector<const Derivation *> tailUses = distinctDivisions(*recorded.tailUses);
  for (const OutgoingCall &call : recorded.calls) {
    Use &use = summary.uses[call.launch->kernelKey];
    // One that gives nothing back may still check a size, for any launch that follows.
    use.needsOutcome |= call.position < (call.hasOutputs ? lastOpen : lastLaunch);
    use.isBesideLaunch |= lastLaunch > 0 || (!events.empty() && events.front().launch);
    use.isTimed |= llvm::any_of(events.drop_front(call.position), [&](const HostEvent &event) {
      return event.kind == HostEvent::Kind::Interval && event.start < call.position &&
             call.position < event.end;
    });
    const OriginScope scope([&] { return call.launch->site; });
    if (!isWorthSending(*call.launch) ||
        Budget::check(Limit::SentCalls, ++sent[call.callee->getCanonicalDecl()][call.expr]) ||
        isRecursive(*call.launch->site)) {
      use.calls.hasOthers = true;
      continue;
    }
    Launch sentCall = *call.launch;
    sentCall.tailUses = &tailUses;
    use.calls.encoded.push_back(encode(sentCall));
    use.isFromMain |= !call.launch->hasUnseenCallers;
    // A guess, or a test that cannot be read, leaves open which arguments get there.
    use.losesArguments |=
        call.losesArguments || call.launch->guess || call.launch->condition.has(trait::Unreadable);
  }
}

void Summarizer::noteEnd(const clang::FunctionDecl &function, const HostRecorder &recorded) {
  if (!isExported(function))
    return;
  ended.insert(&function);
  Definition &definition = summary.definitions[kernelKey(function)];
  Solver solver;
  Ordering ordering(recorded.timeline, solver);
  definition.gift.unwaitedWork = ordering.workLeftRunning();
  if (!recorded.calls.empty() && ordering.isNeverWaitedFor(recorded.calls.back().position))
    definition.lastCallee = recorded.calls.back().launch->kernelKey;
}

void Summarizer::define(const clang::FunctionDecl &function) {
  const FunctionSummary does = index.summaryOf(function);
  if (!ended.contains(&function) && (does.launches || does.usesRuntime || does.callsOtherFiles) &&
      !summary.hasMain) {
    HostEvaluator evaluator(file);
    evaluator.evaluateRoot(function);
    noteEnd(function, evaluator.recorded());
  }
  Definition &definition = summary.definitions[kernelKey(function)];
  definition.launches = does.launches;
  definition.gift.isTimer =
      does.readsClock && !does.launches && !does.usesRuntime && !does.callsOtherFiles;
  definition.isCalledHere = index.isCalled(function);
  for (const clang::FunctionDecl *callee : index.externalsNamedBy(function))
    definition.callees.insert(kernelKey(*callee));
  // What a program's main file exports is rarely the source of a size.
  // Nor is a plain launcher.
  const bool onlyLaunches = does.launches && function.getReturnType()->isVoidType() &&
                            !llvm::isa<clang::CXXMethodDecl>(function);
  if (summary.hasMain || onlyLaunches || !mayGiveValues(function) ||
      does.size > Budget::of(Limit::SetUpSize))
    return;
  if (const std::optional<Outcome> outcome = HostEvaluator(file).evaluateOutcome(function);
      outcome && tellsAnything(*outcome, parametersOf(function)))
    definition.gift.outcome = encode(*outcome);
}

void Summarizer::finish(llvm::ArrayRef<UnfollowedCall> unfollowed) {
  for (const clang::FunctionDecl *function : index.functions())
    if (runsOnHost(*function) && isExported(*function) && !function->isInvalidDecl())
      define(*function);
  // Its address may be taken, or a call may be in code that was not reached.
  for (const auto &[function, mentions] : index.externals())
    if (mentions > sent.lookup(function).size())
      summary.uses[kernelKey(*function)].calls.hasOthers = true;
  llvm::DenseSet<const clang::FunctionDecl *> seen;
  for (const UnfollowedCall &call : unfollowed)
    if (seen.insert(call.definition).second)
      for (const clang::FunctionDecl *function : index.externalsNamedBy(*call.definition))
        summary.uses[kernelKey(*function)].calls.hasOthers = true;
  for (const clang::ValueDecl *variable : index.sharedVariablesWritten())
    summary.writtenVariables.insert(index.qualifiedNameOf(*variable).str());
}

} // namespace dcu
