#include "checks/support/ElementCounts.h"

#include "analysis/model/ExprWalk.h"
#include "analysis/obligations/witness/LostSizes.h"
#include "analysis/solver/Polynomial.h"

namespace dcu {
namespace {

using End = Transfer::End;

/// Whether `count` is a tensor's, or a kernel takes that many elements of the buffer, or another
/// transfer the bytes of that many.
bool countsElements(const Timeline &timeline, const End &end, Expr count) {
  if (end.buffer->isTensor && llvm::all_of(factorsOf(count), [](Expr factor) {
        return factor.symbol() && factor.symbol()->extent;
      }))
    return true;
  return !count.isConstant() && llvm::any_of(timeline.events, [&](const HostEvent &other) {
    if (const Transfer *transfer = other.transfer)
      return transfer->bytes.value == count * end.elementBytes &&
             (transfer->destination.buffer == end.buffer || transfer->source.buffer == end.buffer ||
              (end.holdsNumbers && unitOf(transfer->bytes.derivation)));
    const KernelRun *run = other.launch ? other.launch->run : nullptr;
    return run && llvm::any_of(run->boundTests, [&](const BoundTest &test) {
             return test.end == count && llvm::any_of(run->accesses, [&](const Access &access) {
                      return access.buffer == end.buffer &&
                             access.offset == test.position * end.elementBytes;
                    });
           });
  });
}

/// Another function copies the bytes of so many elements of a buffer that it names alike.
bool isCountedElsewhere(const Program &program, const End &end, Expr count) {
  if (count.traits() != trait::Input || end.buffer->name.empty())
    return false;
  const std::string bytes = toString(count * end.elementBytes);
  const auto isNamesake = [&](const End &other) {
    return other.buffer && other.buffer != end.buffer && other.buffer->name == end.buffer->name &&
           other.elementBytes == end.elementBytes;
  };
  return llvm::any_of(inputsIn(count), [](Expr size) { return size.symbol()->isState; }) &&
         llvm::any_of(program.timelines, [&](const Timeline &timeline) {
           return llvm::any_of(timeline.events, [&](const HostEvent &event) {
             const Transfer *other = event.transfer;
             return other && (isNamesake(other->destination) || isNamesake(other->source)) &&
                    toString(other->bytes.value) == bytes;
           });
         });
}

/// `count` is a field, which some function multiplies by the size of such an element.
bool isScaledElsewhere(const Program &program, const End &end, Expr count) {
  const Symbol *symbol = count.symbol();
  if (!end.holdsNumbers || !symbol || (fieldOf(count) == symbol->name && !symbol->isState))
    return false;
  const llvm::StringRef field = fieldOf(count);
  const auto scalesField = [&](const Derivation *bytes) {
    const Derivation *unit = unitOf(bytes);
    return unit && unit->value.is(end.elementBytes) && anyStep(bytes, [&](const Derivation &step) {
             return step.value * unit->value == bytes->value &&
                    (step.name == field || (step.value.symbol() && fieldOf(step.value) == field));
           });
  };
  return llvm::any_of(program.timelines, [&](const Timeline &timeline) {
    return llvm::any_of(timeline.events, [&](const HostEvent &event) {
      return scalesField(event.transfer ? event.transfer->bytes.derivation : event.request);
    });
  });
}

/// Whether a launch has `factor` blocks or threads, bounds its threads by it, or steps over so many
/// elements of `bytes` each.
bool isCountInLaunch(const Launch &launch, Expr factor, int64_t bytes) {
  const auto isSide = [&](const Quantity &side) { return side.value == factor; };
  if (llvm::any_of(llvm::concat<const Quantity>(launch.grid, launch.block), isSide))
    return true;
  const auto isStride = [&](const Access &access) {
    const Expr rows = factor.symbol() ? coefficientOf(access.offset, factor) : 0;
    return access.bytes == bytes && rows.has(trait::Varying) && exactQuotient(rows, bytes);
  };
  return launch.run &&
         (llvm::any_of(launch.run->accesses, isStride) ||
          llvm::any_of(launch.run->boundTests, [&](const BoundTest &test) {
            return variablesOf(test.end).contains(factor) &&
                   llvm::any_of(launch.run->accesses, [&](const Access &access) {
                     return access.bytes > 1 &&
                            access.offset.has(test.position.traits() & trait::Position);
                   });
          }));
}

bool isScaledIn(const Derivation *bytes, Expr factor) {
  const Derivation *unit = unitOf(bytes);
  return unit && !unit->value.is(1) && variablesOf(bytes->value).contains(factor);
}

/// No factor of `count` can hold the size of an element, as each is a count somewhere else.
bool isMadeOfCounts(const Timeline &timeline, const End &end, Expr count) {
  if (!end.holdsNumbers || count.isConstant() || contentOf(count) % 2 == 0)
    return false;
  return llvm::all_of(variablesOf(count), [&](Expr factor) {
    return llvm::any_of(timeline.events, [&](const HostEvent &event) {
      if (event.launch)
        return isCountInLaunch(*event.launch, factor, end.elementBytes);
      return isScaledIn(event.transfer ? event.transfer->bytes.derivation : event.request, factor);
    });
  });
}

} // namespace

bool isCountOfElements(const Program &program, const Timeline &timeline, const End &end,
                       Expr count) {
  return countsElements(timeline, end, count) || isCountedElsewhere(program, end, count) ||
         isScaledElsewhere(program, end, count) || isMadeOfCounts(timeline, end, count);
}

} // namespace dcu
