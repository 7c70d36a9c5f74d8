#include "checks/support/ShortAllocation.h"

#include "analysis/obligations/witness/LostSizes.h"
#include "analysis/solver/Polynomial.h"
#include "checks/support/Evidence.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

/// A struct may be allocated by the count of its numbers, and anything by a count of bytes.
bool isOfSmallerType(const HostEvent &event, const Derivation &unit) {
  const int64_t bytes = unit.value.constant().value_or(0);
  const Expr count = event.buffer->bytes / unit.value;
  return bytes > 1 && bytes < event.buffer->elementBytes &&
         !(event.isForStructs && event.buffer->elementBytes % bytes == 0) &&
         (count.isConstant()
              ? count.constantPart() * bytes % event.buffer->elementBytes != 0 || event.isForStructs
              : contentOf(count) == 1);
}

/// The size is a count: other memory is made for so many elements, or a kernel is given a buffer
/// that ends inside one.
bool lacksUnit(const Timeline &timeline, const HostEvent &event) {
  const Buffer &buffer = *event.buffer;
  if (buffer.elementBytes <= 1 || hasSizeOf(event.request))
    return false;
  const auto isForSoMany = [&](const Derivation *bytes) {
    const Derivation *unit = unitOf(bytes);
    return unit && !unit->value.is(1) &&
           inTermsOf(buffer.bytes, bytes->value) == buffer.bytes * unit->value;
  };
  return llvm::any_of(timeline.events, [&](const HostEvent &other) {
    if (const std::optional<int64_t> bytes = buffer.bytes.constant())
      return *bytes > buffer.elementBytes && *bytes % buffer.elementBytes != 0 && other.launch &&
             llvm::is_contained(
                 llvm::map_range(other.launch->arguments, std::mem_fn(&Argument::buffer)), &buffer);
    return isForSoMany(other.transfer ? other.transfer->bytes.derivation : other.request);
  });
}

/// Then the copies are judged against the size themselves, and so are the accesses that have no
/// size of their own in them.
bool isUsedInView(const CheckContext &context, const Timeline &timeline, const Buffer *buffer) {
  const auto isJudged = [&](const Launch &launch, const Access &access) {
    return access.buffer == buffer && buffer->hasReadableSize() &&
           !access.offset.has(trait::Unreadable) &&
           (buffer->bytes.isConstant() ||
            llvm::set_is_subset(inputsIn(access.offset + access.guard + launch.grid[0].value),
                                inputsIn(buffer->bytes)));
  };
  const auto overruns = [&](const Overrun &overrun) { return overrun.access->buffer == buffer; };
  return llvm::any_of(
             context.obligations.launches(),
             [&](const auto &judged) { return llvm::any_of(judged.overruns, overruns); }) ||
         llvm::any_of(timeline.events, [&](const HostEvent &event) {
           if (event.transfer)
             return event.transfer->destination.buffer == buffer &&
                    event.transfer->bytes.value != buffer->bytes;
           return event.launch && event.launch->run &&
                  llvm::any_of(event.launch->run->accesses, [&](const Access &access) {
                    return isJudged(*event.launch, access);
                  });
         });
}

} // namespace

std::vector<Finding> shortAllocations(const CheckContext &context) {
  std::vector<Finding> findings;
  for (const Timeline &timeline : context.program.timelines)
    for (const HostEvent &event : timeline.events) {
      const Derivation *unit = unitOf(event.request);
      if (!event.request ||
          !(unit ? isOfSmallerType(event, *unit)
                 : isScaledInPart(event.request, event.buffer->elementBytes) ||
                       lacksUnit(timeline, event)) ||
          isUsedInView(context, timeline, event.buffer))
        continue;
      Finding &finding = findings.emplace_back(findingAt(*event.site));
      finding.message = unit ? "the allocation is for elements of a smaller type than the pointer's"
                             : "the size is a count of elements, not of bytes";
      finding.explanation =
          llvm::formatv("it counts {0} bytes for each, and an element has {1}",
                        unit ? unit->value.constantPart() : 1, event.buffer->elementBytes);
      finding.advice = "take the size from this buffer's own count and element type";
      finding.witness = {{"element_bytes", event.buffer->elementBytes}};
    }
  return findings;
}

} // namespace dcu
