#include "checks/support/ShortAllocation.h"

#include "analysis/solver/Polynomial.h"
#include "checks/support/Evidence.h"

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

/// Then the accesses and the copies are judged against the size themselves.
bool isUsedInView(const Timeline &timeline, const Buffer *buffer) {
  return llvm::any_of(timeline.events, [&](const HostEvent &event) {
    if (event.transfer)
      return event.transfer->destination.buffer == buffer &&
             event.transfer->bytes.value != buffer->bytes;
    return event.launch && event.launch->run &&
           llvm::any_of(event.launch->run->accesses, [&](const Access &access) {
             return access.buffer == buffer && buffer->hasReadableSize() &&
                    !access.offset.has(trait::Unreadable);
           });
  });
}

} // namespace

std::vector<Finding> shortAllocations(const CheckContext &context) {
  std::vector<Finding> findings;
  for (const Timeline &timeline : context.program.timelines)
    for (const HostEvent &event : timeline.events) {
      const Derivation *unit = unitOf(event.request);
      if (!unit || !isOfSmallerType(event, *unit) || isUsedInView(timeline, event.buffer))
        continue;
      Finding &finding = findings.emplace_back(findingAt(*event.site));
      finding.message = "the allocation is for elements of a smaller type than the pointer's";
      finding.explanation = llvm::formatv("it counts {0} bytes for each, and an element has {1}",
                                          unit->value.constantPart(), event.buffer->elementBytes);
      finding.advice = "take the size from this buffer's own count and element type";
      finding.witness = {{"element_bytes", event.buffer->elementBytes}};
    }
  return findings;
}

} // namespace dcu
