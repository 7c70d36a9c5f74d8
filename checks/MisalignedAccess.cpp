// `misaligned-access`: the address of a vector or 64-bit access can be off its alignment.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/MadeUpBlock.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using llvm::formatv;

int64_t alignmentOf(const Access &access) {
  return access.isAtomic ? access.bytes : access.alignment;
}

/// A word is a vector too, in a buffer of bytes or halves.
bool isWide(const Access &access) {
  constexpr int64_t Word = 4;
  const int64_t element = access.buffer->elementBytes;
  return alignmentOf(access) > Word ||
         (alignmentOf(access) == Word && element > 0 && element < Word);
}

/// The inputs in the offset that bound both the vectors and single elements that are left over: the
/// kernel expects them to be odd.
ExprSet lengthsWithTail(const KernelRun &run, const Access &vector) {
  ExprSet lengths;
  const ExprSet bounds = inputsIn(vector.guard);
  for (const Access &single : run.accesses)
    if (single.buffer == vector.buffer && single.bytes < vector.bytes &&
        single.guard != vector.guard && single.isWrite == vector.isWrite)
      for (const Expr input : inputsIn(vector.offset))
        if (bounds.contains(input) && mentions(single.guard, input) &&
            mentions(single.offset, input))
          lengths.insert(input);
  return lengths;
}

/// Whether the kernel has put the array of `access` after one of narrower elements, in dynamic
/// shared memory. That layout is its own, and no caller's to keep aligned.
bool followsNarrowerArray(const KernelRun &run, const Access &access) {
  return access.buffer->kind == Buffer::Kind::DynamicShared &&
         llvm::any_of(termsOf(access.offset), [&](Term start) {
           return !start.atom.has(trait::Varying) && start.coefficient % alignmentOf(access) != 0 &&
                  llvm::any_of(run.accesses, [&](const Access &other) {
                    return other.buffer == access.buffer && other.bytes < access.bytes &&
                           coefficientOf(other.offset, factorsOf(start.atom).front()) !=
                               coefficientOf(access.offset, factorsOf(start.atom).front());
                  });
         });
}

/// The usual scenarios, and one with a single row if the caller picks how many rows of whole warps
/// a block has: no such count is less natural than another.
std::vector<Scenario> scenariosFor(CheckContext &context, const LaunchView &view) {
  constexpr int64_t Warp = 32;
  if (view.isStandIn() && (axesUsedBy(*view.launch.run) & trait::thread(1)) != 0 &&
      !view.scenarios().empty())
    if (std::optional<Scenario> withRows = withMadeUpBlock(context, view))
      return {std::move(*withRows)};
  std::vector<Scenario> scenarios(view.scenarios().begin(), view.scenarios().end());
  const Expr rows = view.launch.block[1].value;
  if (scenarios.empty() || !scenarios.front().inputs.contains(rows) ||
      !exactQuotient(view.launch.block[0].value, Warp))
    return scenarios;
  Assignment inputs = scenarios.front().inputs;
  inputs[rows] = 1;
  scenarios.emplace_back(inputs);
  return scenarios;
}

/// A test of an address's low bits cannot be read, and may be what keeps the access aligned.
bool mayBeTested(const Launch &launch, const Access &access) {
  return testsDivisibility(access.guard, trait::Unknown) ||
         testsDivisibility(launch.condition, trait::Unknown) ||
         llvm::any_of(conjunctsOf(access.guard), [](Expr part) {
           return part.has(trait::Unknown) && !part.has(trait::Varying);
         });
}

/// Whether the host takes a remainder of a size that has since been replaced, as padding does.
bool mayBePadded(const Launch &launch, const Access &access) {
  const ExprSet inputs = inputsIn(access.offset);
  return launch.tailUses && llvm::any_of(*launch.tailUses, [&](const Derivation *step) {
           const Symbol *tested = step && step->kind == Derivation::Kind::Remainder && step->left
                                      ? step->left->value.symbol()
                                      : nullptr;
           return tested && !tested->name.empty() && llvm::any_of(inputs, [&](Expr input) {
                    return input.symbol() != tested && input.symbol()->name == tested->name;
                  });
         });
}

/// An input that sizes nothing in view, such as a pitch, is the caller's to keep aligned.
Scenario withRoundStrides(const LaunchView &view, const Access &access, const Scenario &scenario) {
  constexpr int64_t Round = 1024;
  ExprSet sizes = view.isStandIn() ? ExprSet() : view.shapingInputs();
  sizes.set_union(lengthsWithTail(*view.launch.run, access));
  for (const Access &any : view.launch.run->accesses)
    if (any.buffer->bytes.exists())
      sizes.set_union(inputsIn(any.buffer->bytes));
  Assignment values = scenario.inputs;
  for (const Expr input : inputsIn(access.offset))
    if (!sizes.contains(input) && !input.symbol()->extent && values.contains(input))
      values[input] = Round;
  return Scenario(values);
}

Finding describe(const Target &target, const Launch &launch, const Access &access,
                 const Assignment &values) {
  const bool faults = target.vendor == Target::Vendor::Nvidia;
  const int64_t byte = valueAt(access.offset, values).value_or(0);
  Finding finding = findingAt(*access.site, launch);
  finding.severity = faults ? Severity::Error : Severity::Warning;
  finding.confidence = access.offset.has(trait::Input) ? Confidence::Likely : Confidence::Proven;
  finding.witness = witnessOf(launch, access.offset, values);
  finding.message = formatv("an access of {0} bytes to '{1}' is not aligned", access.bytes,
                            nameIn(launch, *access.buffer));
  finding.explanation = formatv("{0}it starts at byte {1}, which is no multiple of {2}; {3}",
                                withClause(finding.witness), byte, alignmentOf(access),
                                faults ? "the device faults on that"
                                       : "that is undefined, and faults on NVIDIA devices");
  finding.advice = "test the offset before taking the vector path, or round it up";
  finding.witness.insert(finding.witness.end(),
                         {{"byte", byte}, {"alignment", alignmentOf(access)}});
  finding.experiment = experimentOf(launch, values, access.site, access.buffer);
  return finding;
}

std::optional<Finding> checkAccess(CheckContext &context, const LaunchView &view,
                                   const Access &access) {
  const bool isOwnLayout = followsNarrowerArray(*view.launch.run, access);
  const Expr isOff = !equal(access.offset % alignmentOf(access), 0);
  if (isOff.is(0) || access.offset.has(trait::Unreadable) || mayBeTested(view.launch, access) ||
      mayBePadded(view.launch, access) || view.doubts(access.offset) ||
      (view.isStandIn() && !llvm::set_is_subset(inputsIn(access.offset), view.shapingInputs()) &&
       !isOwnLayout && lengthsWithTail(*view.launch.run, access).empty()))
    return std::nullopt;
  const Expr question = view.isThread() && readableGuard(access.guard) && isOff;
  for (const Scenario &scenario : scenariosFor(context, view))
    if (const Solution thread = context.solver.solve(scenario(question))) {
      Finding finding =
          describe(context.program.target, view.launch, access, scenario.with(thread.values));
      if (!isOwnLayout && !context.solver.solve(withRoundStrides(view, access, scenario)(question)))
        finding.severity = Severity::Note;
      return finding;
    }
  return std::nullopt;
}

/// Where `array` starts if the static shared variables lie in the order of their declarations, as
/// nvcc puts them.
std::optional<int64_t> startOf(const KernelRun &run, const Buffer &array) {
  std::vector<const Buffer *> declared;
  llvm::copy_if(run.sharedArrays, std::back_inserter(declared), [&](const Buffer *one) {
    return one->kind == Buffer::Kind::Shared && *one->site->place <= *array.site->place;
  });
  llvm::sort(declared, [](auto *a, auto *b) { return *a->site->place < *b->site->place; });
  uint64_t end = 0;
  for (const Buffer *one : declared) {
    if (one->alignment == 0 || *one->site->place < *run.place ||
        one->site->place->file != run.place->file)
      return std::nullopt;
    end = llvm::alignTo(end, one->alignment);
    if (one == &array)
      return end;
    end += one->bytes.constantPart();
  }
  return std::nullopt;
}

/// The offset is aligned, but the array need not be.
std::optional<Finding> checkDeclaration(const Launch &launch, const Access &access) {
  const Buffer &array = *access.buffer;
  const std::optional<int64_t> start =
      array.kind == Buffer::Kind::Shared && array.alignment < alignmentOf(access)
          ? startOf(*launch.run, array)
          : std::nullopt;
  if (!start || *start % alignmentOf(access) == 0)
    return std::nullopt;
  Finding finding = findingAt(*access.site, launch);
  finding.severity = Severity::Warning;
  finding.confidence = Confidence::Likely;
  finding.message =
      formatv("an access of {0} bytes to '{1}' is not aligned", access.bytes, array.name);
  finding.explanation =
      formatv("after the shared variables before it, the array can start at byte {0}", *start);
  finding.advice = formatv("declare it with __align__({0})", alignmentOf(access));
  finding.witness = {{"byte", *start}, {"alignment", alignmentOf(access)}};
  finding.notes.push_back({*array.site->place, formatv("'{0}' is declared here", array.name)});
  return finding;
}

} // namespace

void checkMisalignedAccess(CheckContext &context) {
  std::set<Place> faultyKernels;
  for (const LaunchView *view : context.kernelRuns()) {
    if (llvm::any_of(view->launch.run->accesses, [&](const Access &access) {
          return access.offset.has(trait::Unreadable) && isWide(access) &&
                 followsNarrowerArray(*view->launch.run, access);
        }))
      view = &context.forAnyUnknowns(*view);
    const KernelRun &run = *view->launch.run;
    llvm::DenseSet<std::pair<const Buffer *, Expr>> asked;
    for (const Access &access : run.accesses) {
      if (!isWide(access) || faultyKernels.contains(*run.place))
        continue;
      const bool isAtMultiple = exactQuotient(access.offset, alignmentOf(access)).has_value();
      if (!asked.insert({access.buffer, isAtMultiple ? Expr(alignmentOf(access)) : access.offset})
               .second)
        continue;
      if (std::optional<Finding> finding = isAtMultiple ? checkDeclaration(view->launch, access)
                                                        : checkAccess(context, *view, access)) {
        if (finding->severity != Severity::Note)
          faultyKernels.insert(*run.place);
        context.report("misaligned-access", std::move(*finding));
      }
    }
  }
}

} // namespace dcu
